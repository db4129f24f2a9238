"""Creating a project, and opening one at the current format version."""

import os
import secrets
from functools import cache
from pathlib import Path

from sqlalchemy import URL

from db import accounts, backups, postgres, schemas, settings, upgrades
from db.project import DATABASE, Project
from matsci.errors import UserError
from matsci.schema import Schema, check_schema

LOOPBACK = ("127.0.0.1", "localhost", "::1")
# The variables in which `serve` tells the app its project, and the other names that it answers to.
SERVED = "MATSCI_PROJECT"
SERVED_NAMES = "MATSCI_HOST_NAMES"


def is_project(folder: Path) -> bool:
    return (folder / DATABASE).is_file() or (folder / postgres.URL_FILE).is_file()


def create_project(
    folder: Path, schema: Schema | None = None, encoder: str = "", url: URL | None = None
) -> Project:
    """A new project, in SQLite or else in the empty PostgreSQL database at this URL."""
    schema = schema or Schema()
    check_schema(schema)
    project = Project(folder, url)
    if url and upgrades.version_of(project):
        raise UserError(
            f"There is already a project in {postgres.describe(url)}. "
            "To work on it from this folder, give neither a schema nor an encoder."
        )
    _make_folder(folder)
    if url is None:
        project.database.touch(mode=0o600, exist_ok=False)
    try:
        with upgrades.migrated(project) as connection:
            schemas.append(connection, schema)
            accounts.add_owner(connection)
            settings.store(connection, project_id=secrets.token_hex(8), encoder=encoder)
    except BaseException:
        project.database.unlink(missing_ok=True)  # Or the folder would pass for a damaged project.
        raise
    if url:
        postgres.remember(folder, url)
    return project


def join_project(folder: Path, url: URL) -> bool:
    """If this database holds a project, make a folder from which this machine can work on it."""
    project = Project(folder, url)
    exists = upgrades.version_of(project) is not None
    project.close()
    if exists:
        _make_folder(folder)
        postgres.remember(folder, url)
    return exists


def open_project(folder: Path) -> Project:
    if not is_project(folder):
        raise UserError(f"{folder} is not a project. Create one with: matsci init {folder}")
    project = Project(folder, postgres.remembered(folder))
    version = upgrades.version_of(project)
    if version is None:
        raise UserError(f"There is no project in {postgres.describe(project.engine.url)}.")
    if version != upgrades.VERSIONS[-1]:
        backups.write(project, "before-upgrade")
        with upgrades.migrated(project):
            pass
    return project


@cache
def served_project() -> Project:
    """The project that this web process serves."""
    if SERVED not in os.environ:
        raise SystemExit("Start the app with `matsci serve DIR`, or try it with `matsci demo`.")
    return open_project(Path(os.environ[SERVED]))


def _make_folder(folder: Path) -> None:
    if is_project(folder):
        raise UserError(f"{folder} is already a project. Open it with: matsci serve {folder}")
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
