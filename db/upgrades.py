"""The version of a database's format, and the migrations that lead to it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import OperationalError

from db import postgres
from db.project import Project
from matsci.errors import UserError

MIGRATIONS = Path(__file__).parent / "migrations"
# Each migration's file name starts with its revision, so a current project opens without Alembic.
VERSIONS = sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))
_VERSION = "SELECT version_num FROM alembic_version"


def version_of(project: Project) -> str | None:
    """None for an empty PostgreSQL database. One that this program cannot open is refused."""
    version = _in_postgres(project) if project.shared else _in_sqlite(project.database)
    if version is not None and version not in VERSIONS:
        raise UserError(
            f"{project.folder} is from a newer MatSci Curator, and is left as it is. "
            "Upgrade to open it."
        )
    return version


@contextmanager
def migrated(project: Project, version: str = "head") -> Iterator[Connection]:
    """One transaction, which begins by bringing the database up to this version."""
    from alembic import command, config

    alembic = config.Config()
    alembic.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with project.engine.connect() as connection:
        if project.shared:
            connection.exec_driver_sql(postgres.BEGIN_WRITE)
        else:
            # SQLite alters a table by dropping it, which would delete every row that refers to it.
            connection.detach()
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        alembic.attributes["connection"] = connection
        command.upgrade(alembic, version)
        yield connection
        connection.commit()


def _in_sqlite(database: Path) -> str:
    # A bare connection, which sets nothing in a file that may not be ours to change.
    try:
        with closing(sqlite3.connect(database, timeout=60)) as connection:
            return str(connection.execute(_VERSION).fetchone()[0])
    except sqlite3.DatabaseError as error:
        remedy = "Check that its disk has room. If the file is damaged, use: matsci restore"
        raise UserError(f"{database} cannot be read ({error}). {remedy}") from None


def _in_postgres(project: Project) -> str | None:
    where = postgres.describe(project.engine.url)
    try:
        with project.read() as connection:
            tables = set(inspect(connection).get_table_names())
            if {"alembic_version", "sentences", "revisions"} <= tables:
                return str(connection.exec_driver_sql(_VERSION).scalar_one())
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar_one()
    except OperationalError as error:
        raise UserError(f"Cannot reach {where}: {str(error.orig).splitlines()[0]}") from None
    if tables:
        raise UserError(f"There are other tables in {where}. Give the project an empty one.")
    if encoding != "UTF8":
        remedy = "createdb --encoding UTF8 --template template0 NAME"
        raise UserError(f"The encoding of {where} is {encoding}. Create one with: {remedy}")
    return None
