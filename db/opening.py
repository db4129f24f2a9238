"""Creating a project, and opening one at the current format version."""

import os
import secrets
import sqlite3
import time
from contextlib import closing
from functools import cache
from pathlib import Path

from db import accounts, schemas, settings
from db.project import DATABASE, Project
from matsci.errors import UserError
from matsci.schema import Schema, check_schema

SERVED = "MATSCI_PROJECT"
_MIGRATIONS = Path(__file__).parent / "migrations"
# Each migration's file name starts with its revision, so a current project opens without Alembic.
VERSIONS = sorted(path.name[:4] for path in (_MIGRATIONS / "versions").glob("[0-9]*.py"))


def is_project(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


def create_project(folder: Path, schema: Schema | None = None, encoder: str = "") -> Project:
    if is_project(folder):
        raise UserError(f"{folder} is already a project. Open it with: matsci serve {folder}")
    schema = schema or Schema()
    check_schema(schema)
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    project = Project(folder)
    project.database.touch(mode=0o600)
    _migrate(project)
    with project.write() as connection:
        schemas.append(connection, schema)
        accounts.add_owner(connection)
        settings.store(connection, project_id=secrets.token_hex(8), encoder=encoder)
    return project


def open_project(folder: Path) -> Project:
    if not is_project(folder):
        raise UserError(f"{folder} is not a project. Create one with: matsci init {folder}")
    version = format_version(folder / DATABASE)
    project = Project(folder)
    if version != VERSIONS[-1]:
        copy_database(project, project.backups / f"before-upgrade-{time.time():.0f}.db")
        _migrate(project)
    return project


@cache
def served_project() -> Project:
    """The project that this web process serves."""
    if SERVED not in os.environ:
        raise SystemExit("Start the app with `matsci serve DIR`, or try it with `matsci demo`.")
    return open_project(Path(os.environ[SERVED]))


def format_version(database: Path) -> str:
    """The version of a project's database. One that this program cannot open is refused."""
    try:
        with closing(sqlite3.connect(database, timeout=60)) as connection:
            (version,) = connection.execute("SELECT version_num FROM alembic_version").fetchone()
    except sqlite3.DatabaseError as error:
        raise UserError(f"{database} cannot be read ({error}). Restore a backup.") from None
    if version not in VERSIONS:
        raise UserError(f"{database} is from a newer MatSci Curator. Upgrade to open it.")
    return str(version)


def copy_database(project: Project, target: Path) -> None:
    """A consistent copy, taken while others go on writing."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with project.engine.connect() as connection:
        connection.exec_driver_sql("VACUUM INTO ?", (str(target),))


def _migrate(project: Project) -> None:
    from alembic import command, config

    alembic = config.Config()
    alembic.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    with project.write() as connection:
        alembic.attributes["connection"] = connection
        command.upgrade(alembic, "head")
