"""Backing a project up, restoring it, moving it to PostgreSQL, and checking it."""

from pathlib import Path
from typing import Annotated

import typer

from cli.console import AsJson, Folder, existing, print_json, run, say
from cli.projects import Database
from db import moving, postgres
from db.backups import Backup
from db.opening import open_project


def backup(folder: Folder) -> None:
    """Back a project up, even while people work on it, and print the archive's path."""
    project = open_project(folder)
    typer.echo(project.backups / run(project, Backup()).name)


def restore(
    folder: Folder,
    archive: Annotated[Path, typer.Argument(metavar="BACKUP", help="A backup's zip archive.")],
    database: Database = None,
) -> None:
    """Restore a backup into a new folder, or over a project, which is then set aside."""
    existing([archive])
    replaced = moving.restore(
        archive, folder, None if database is None else postgres.parse(database)
    )
    say(f"Restored {archive.name} to {folder}. Everybody signs in again; API tokens are revoked.")
    if replaced:
        say(f"The project that was there is now in {replaced}.")


def move(
    folder: Folder,
    database: Annotated[str, typer.Option(metavar="URL", help="An empty PostgreSQL database.")],
) -> None:
    """Move a project from SQLite to PostgreSQL, so that several machines can share it."""
    url = postgres.parse(database)
    old = moving.move(folder, url)
    say(f"Moved {folder} to {postgres.describe(url)}. Its SQLite database is kept in {old}.")
    say("On each other machine, run: matsci init DIR --database URL")


def doctor(folder: Folder, as_json: AsJson = False) -> None:
    """Check the database, models, encoder, GPU, disk and backups."""
    from workers.doctor import examine

    findings = []
    for finding in examine(folder):
        findings.append(finding)
        if not as_json:
            typer.echo(f"{finding.subject:<9} {finding.verdict:<8} {finding.detail}")
    if as_json:
        print_json(findings)
    if any(finding.verdict == "problem" for finding in findings):
        raise typer.Exit(1)
