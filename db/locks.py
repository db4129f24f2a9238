"""Locks that last exactly as long as the process that holds them, on whichever machine it runs."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout
from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError

from db.project import Project


@contextmanager
def attempt(project: Project, name: str) -> Iterator[bool]:
    """Hold the lock if nobody else does, and say whether that is so. It never waits."""
    with (_in_database if project.shared else _in_folder)(project, name) as held:
        yield held


@contextmanager
def _in_folder(project: Project, name: str) -> Iterator[bool]:
    lock = FileLock(project.folder / "locks" / name)
    with suppress(Timeout):
        lock.acquire(blocking=False)
    try:
        yield lock.is_locked
    finally:
        lock.release()


@contextmanager
def _in_database(project: Project, name: str) -> Iterator[bool]:
    key = zlib.crc32(name.encode())
    with project.engine.connect() as connection:
        held = bool(connection.scalar(select(func.pg_try_advisory_lock(key))))
        try:
            yield held
        finally:
            if held:
                with suppress(OperationalError):  # A lost connection has let go already.
                    connection.execute(select(func.pg_advisory_unlock(key)))
