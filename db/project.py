"""A project: a folder and its database, and the way to read and write it."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import OperationalError

from db import postgres
from db.grouping import Group
from matsci.errors import UserError

T = TypeVar("T")

DATABASE = "project.db"
_LOG_BYTES = 8_000_000
_BATCH = 500
_WRITTEN_TOGETHER = 1000
_WAIT_SECONDS = 60


class Project:
    """The database is SQLite, in the folder, unless the project is `shared` through PostgreSQL."""

    def __init__(self, folder: Path, url: URL | None = None) -> None:
        self.folder = folder.resolve()
        self.database = self.folder / DATABASE
        self.models = self.folder / "models"
        self.cache = self.folder / "cache"
        self.backups = self.folder / "backups"
        self.uploads = self.folder / "uploads"
        self.exports = self.folder / "exports"
        self.shared = url is not None
        self.engine = postgres.engine(url) if url else _sqlite_engine(self.database)
        # Threads queue here, which is fairer and quicker than SQLite's sleep and retry.
        self._writer = threading.Lock()
        self.write_together = Group(self.write).run

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent snapshot."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql(postgres.BEGIN_READ if self.shared else "BEGIN")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, which holds the write lock from its start."""
        with self._writer, self.engine.connect() as connection:
            if self.shared:
                connection.exec_driver_sql(postgres.BEGIN_WRITE)
            else:
                self._checkpoint_if_due(connection)
                _begin_writing(connection)
            yield connection
            connection.commit()

    def output(self, name: str | Path) -> Path:
        """Where to write a file that is named absolutely, or from the project's folder."""
        path = self.folder / name
        own = (str(self.database), str(self.folder / postgres.URL_FILE))
        if str(path.resolve()).startswith(own):
            raise UserError(f"{path} is the name of the project's database. Choose another.")
        return path

    def close(self) -> None:
        self.engine.dispose()

    def _checkpoint_if_due(self, connection: Connection) -> None:
        # SQLite before 3.51.3 can corrupt a database when a checkpoint races another and a write.
        # So none is automatic, and ours runs while we hold the write lock.
        log = self.database.with_name(f"{DATABASE}-wal")
        if log.exists() and log.stat().st_size > _LOG_BYTES:
            _begin_writing(connection)
            with self.engine.connect() as other:
                other.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")
            connection.rollback()


def batches(items: Iterable[T], size: int = _BATCH) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def write_batches(project: Project, items: Iterable[T]) -> Iterator[tuple[Connection, list[T]]]:
    """A short transaction for each batch, with a pause in which curators' saves get their turn."""
    for batch in batches(items, _WRITTEN_TOGETHER):
        with project.write() as connection:
            yield connection, batch
        time.sleep(0.002)


def is_busy(error: OperationalError) -> bool:
    """Whether another connection to a SQLite database stood in the way."""
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


def _begin_writing(connection: Connection) -> None:
    # Left to itself, SQLite soon looks only every 100 ms, and misses a busy writer's pauses.
    driver: Any = connection.connection.driver_connection
    deadline = time.monotonic() + _WAIT_SECONDS
    driver.execute("PRAGMA busy_timeout=3")
    try:
        while not driver.in_transaction:
            try:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            except OperationalError as error:
                if not is_busy(error) or time.monotonic() > deadline:
                    raise
    finally:
        driver.execute(f"PRAGMA busy_timeout={_WAIT_SECONDS * 1000}")


def _sqlite_engine(database: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(database)),
        connect_args={"timeout": _WAIT_SECONDS, "isolation_level": None},
        pool_size=20,
        max_overflow=-1,
    )
    event.listen(engine, "connect", _configure)
    return engine


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    for pragma in (
        "journal_mode=WAL",
        "foreign_keys=ON",
        "synchronous=FULL",
        "wal_autocheckpoint=0",
        f"journal_size_limit={_LOG_BYTES}",
    ):
        connection.execute(f"PRAGMA {pragma}")
