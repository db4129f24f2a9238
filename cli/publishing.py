"""Frozen versions of the dataset, and putting the text back into one that came without it."""

import time
from pathlib import Path
from typing import Annotated, cast

import typer

from cli.console import AsJson, Folder, Overwrite, existing, print_json, run, say
from db import versions
from db.accounts import OWNER
from db.opening import open_project
from db.versions import Freeze
from matsci.documents import SPLITS, Split
from matsci.errors import UserError, one_of


def freeze(
    folder: Folder,
    name: Annotated[str, typer.Argument(help="Such as v1.0.")],
    note: Annotated[str, typer.Option(help="A description, for the dataset card.")] = "",
    licence: Annotated[str, typer.Option("--licence", "--license", help="The labels'.")] = "",
    split: Annotated[list[str] | None, typer.Option(help="By default, all.")] = None,
) -> None:
    """Freeze the checked labels as a named version, which always exports the same."""
    splits = tuple(cast(Split, one_of(each, SPLITS, "split")) for each in split or ())
    version = run(open_project(folder), Freeze(name, note, licence, splits, OWNER))
    say(f"Froze {version.sentences:,} sentences in {version.documents:,} documents as {name}.")
    say(f"Export it: matsci export {folder} --version {name} -o {name}.jsonl")
    say(f"Its card:  matsci versions {folder} {name} > README.md")


def list_versions(
    folder: Folder,
    name: Annotated[str | None, typer.Argument(help="Print this version's dataset card.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the frozen versions, or print one's dataset card."""
    project = open_project(folder)
    if name and as_json:
        print_json({"name": name, "card": versions.card(project, name)})
    elif name:
        typer.echo(versions.card(project, name), nl=False)
    elif as_json:
        print_json(versions.listing(project))
    else:
        for each in versions.listing(project):
            day = time.strftime("%Y-%m-%d", time.localtime(each.created_at))
            typer.echo(f"{each.name}  {day}  {each.sentences:,} sentences  {each.checksum}")


def add_text(
    labels: Annotated[Path, typer.Argument(help="An export in the no-text format.")],
    papers: Annotated[list[Path], typer.Argument(help="Your copies: files, folders or archives.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The JSONL file to write.")],
    overwrite: Overwrite = False,
) -> None:
    """Put the text back into a no-text export, from your own copies of the papers."""
    from matsci.formats.base import Source
    from matsci.formats.reading import read_paths
    from matsci.formats.textless import with_text
    from matsci.formats.writing import write
    from matsci.schema import Schema

    existing([labels, *papers])
    missing: list[str] = []
    copies = (document for file in read_paths(papers) for document in file.documents)
    documents = with_text(Source(labels, labels.name), copies, missing)
    report = write("jsonl", documents, Schema(), output, overwrite)
    say(f"Wrote {report.documents:,} documents to {output}.")
    if missing:
        raise UserError(
            f"No paper has the very text of {len(missing):,} more: {', '.join(missing[:10])}"
        )
