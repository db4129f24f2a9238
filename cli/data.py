"""Bringing text and labels in, and taking labels out."""

import time
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, cast

import typer

from cli.console import Folder, Overwrite, existing, pairs, run, say
from db import imports
from db.gold import STATUSES, Selection
from db.imports import ImportReport
from db.opening import open_project
from db.requests import Export, ImportAs, Ingest, Score, Undo
from matsci.documents import SPLITS, Split
from matsci.errors import UserError, one_of
from matsci.formats.base import Source
from matsci.formats.papers.columns import FIELDS
from matsci.wording import counted

AddTypes = Annotated[bool, typer.Option("--add-types", help="Add unknown types to the schema.")]
Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="A day, inclusive.")]


def import_files(
    folder: Folder,
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or zip archives.")],
    mode: Annotated[ImportAs, typer.Option("--as", help="What the labels count as.")] = "gold",
    split: Annotated[Split | None, typer.Option(help="By default, drawn at random.")] = None,
    format: Annotated[str | None, typer.Option(help="By default, told from the content.")] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=COLUMN", help="Such as text=Abstract.")
    ] = None,
    mapping: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="OLD=NEW", help="Rename a type. OLD= leaves it out."),
    ] = None,
    add_types: AddTypes = False,
) -> None:
    """Import papers, text or labels."""
    project = open_project(folder)
    request = Ingest(
        existing(paths),
        mode,
        split,
        format,
        columns={
            one_of(field, FIELDS, "field"): name
            for field, name in pairs(column, "--column").items()
        },
        types={old: new or None for old, new in pairs(mapping, "--map").items()},
        add_types=add_types,
    )
    _report(run(project, request))


def list_imports(
    folder: Folder,
    undo: Annotated[
        int | None, typer.Option(metavar="NUMBER", min=1, max=2**31, help="Undo this import.")
    ] = None,
) -> None:
    """List the imports, or undo one."""
    project = open_project(folder)
    if undo is not None:
        for what, count in run(project, Undo(undo)).items():
            say(counted(count, what))
        return
    for each in imports.listing(project):
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(each.created_at))
        documents = counted(each.report.documents, "documents")
        labelled = counted(each.report.labelled, "labelled sentences")
        typer.echo(f"{each.id:>4}  {when}  {each.name}: {documents}, {labelled}")


def datasets(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="A project.")] = None,
    name: Annotated[str | None, typer.Argument(help="The data set to import into it.")] = None,
    source: Annotated[
        Path | None, typer.Option("--from", help="A local copy, instead of a download.")
    ] = None,
    add_types: AddTypes = False,
) -> None:
    """List the public data sets, or import one with its published split."""
    from matsci.datasets import DATASETS

    if folder is None:
        for each in DATASETS.values():
            typer.echo(f"{each.name}: {each.description}\n  {each.licence}\n  {each.citation}\n")
        say("Import one with: matsci datasets DIR NAME")
        return
    if name is None:
        raise UserError("Name a project and a data set: matsci datasets DIR NAME")
    paths = existing([source] if source else [])
    request = Ingest(paths, dataset=one_of(name, DATASETS, "data set"), add_types=add_types)
    _report(run(open_project(folder), request))


def add_terms(
    folder: Folder,
    path: Annotated[Path, typer.Argument(help="A term on each line, or a table of term and type.")],
    label: Annotated[str, typer.Option("--type", help="The type of terms that give none.")] = "",
) -> None:
    """Add a term list, whose words are suggested wherever they occur."""
    from db import terms

    project = open_project(folder)
    say(f"Added {terms.add_list(project, Source(path, path.name), label):,} terms.")


def export(
    folder: Folder,
    output: Annotated[Path, typer.Option("--output", "-o", help="The file or folder to write.")],
    format: Annotated[str, typer.Option(help="A format's name. By default, jsonl.")] = "",
    split: Annotated[list[str] | None, typer.Option(help="train, dev or test.")] = None,
    status: Annotated[
        list[str] | None, typer.Option(help="checked (the default), unsure, conflict or suggested.")
    ] = None,
    curator: Annotated[list[str] | None, typer.Option(help="Only this curator's labels.")] = None,
    since: Day = None,
    until: Day = None,
    include_unlabelled: Annotated[
        bool, typer.Option("--include-unlabelled", help="Add documents with no labels.")
    ] = False,
    version: Annotated[
        str, typer.Option(help="A frozen version, instead of the labels as they are now.")
    ] = "",
    overwrite: Overwrite = False,
) -> None:
    """Export the checked labels."""
    from matsci.formats.writing import WRITERS

    if not format and output.suffix.lower() not in ("", ".jsonl", ".zip"):
        raise UserError(f"Say which format {output} is to have, with --format.")
    format = one_of(format or "jsonl", WRITERS, "format")
    project = open_project(folder)
    selection = Selection(
        splits=tuple(cast(Split, one_of(each, SPLITS, "split")) for each in split or ()),
        statuses=tuple(one_of(each, STATUSES, "status") for each in status or ["checked"]),
        curators=tuple(curator or ()),
        since=_seconds(since),
        until=_seconds(until, days_later=1),
        include_unlabelled=include_unlabelled,
    )
    if "suggested" in selection.statuses:
        from db import models, pool  # Slow to import.

        if models.serving(project) and pool.stale_count(project, 1):
            run(project, Score(yields=False))
    report = run(project, Export(format, str(output.absolute()), selection, overwrite, version))
    sizes = {"documents": report.documents, "spans": report.spans, "relations": report.relations}
    say(f"Wrote {', '.join(counted(size, what) for what, size in sizes.items())} to {output}.")
    for what, count in report.notes.items():
        say(counted(count, what))


def _seconds(day: datetime | None, days_later: int = 0) -> float | None:
    """When a day begins. One far in the past or the future stands for no limit."""
    if day is None:
        return None
    day = min(max(day, datetime(1971, 1, 1)), datetime(2999, 1, 1))
    return (day + timedelta(days=days_later)).timestamp()


def _report(report: ImportReport) -> None:
    if report.files:
        say("\n".join(report.lines()))
    if report.refused:
        raise UserError("\n".join(report.refused))
    if not report.files:
        raise UserError("; ".join(["Nothing there could be imported", *report.skipped[:3]]))
