"""Creating a project, and saying what it holds."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cli.console import AsJson, Folder, print_json, say
from db import corpus, models, postgres, settings
from db.opening import create_project, join_project, open_project

Encoder = Annotated[str, typer.Option(metavar="NAME|FOLDER", help="A Hugging Face name or folder.")]
Database = Annotated[
    str | None, typer.Option(metavar="URL", help="Such as postgresql://USER@HOST/NAME.")
]


def init(
    folder: Folder,
    schema: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="A built-in schema, or a schema file.")
    ] = None,
    encoder: Encoder = "",
    database: Database = None,
) -> None:
    """Create a project, or join the one that a PostgreSQL database already holds."""
    from matsci.schemas import load_schema

    url = None if database is None else postgres.parse(database)
    if url and not schema and not encoder and join_project(folder, url):
        say(f"Joined the project in {postgres.describe(url)}. Next: matsci worker {folder}")
        return
    create_project(folder, load_schema(schema) if schema else None, located(encoder), url)
    say(f"Created {folder}. Next: matsci serve {folder}")


def located(encoder: str) -> str:
    """An encoder's folder must be found again from wherever the worker runs."""
    return str(Path(encoder).resolve()) if encoder and Path(encoder).is_dir() else encoder


def status(folder: Folder, as_json: AsJson = False) -> None:
    """Count the documents, sentences and labels, and name the serving model."""
    project = open_project(folder)
    progress, splits = corpus.progress(project), corpus.by_split(project)
    serving = models.serving(project)
    summary = {
        "documents": sum(counts.documents for counts in splits.values()),
        "sentences": progress.sentences,
        "labelled": progress.labelled,
        "flagged": progress.flagged,
        "conflicts": progress.conflicts,
        "junk": progress.junk,
        "encoder": settings.load(project).encoder or None,
    }
    if as_json:
        print_json(summary | {"splits": splits, "model": serving and asdict(serving)})
        return
    for name, value in summary.items():
        typer.echo(f"{name:<10} {'not chosen yet' if value is None else value}")
    for split, counts in splits.items():
        typer.echo(f"{split:<10} {counts.labelled} of {counts.sentences} sentences labelled")
    typer.echo(f"{'model':<10} {f'{serving.id} ({serving.recipe})' if serving else 'none yet'}")
