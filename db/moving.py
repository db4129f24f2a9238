"""Restoring a backup, and moving a project to PostgreSQL. What they replace is set aside."""

import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from sqlalchemy import URL, Connection
from sqlalchemy.exc import DatabaseError, OperationalError

from db import health, models, postgres, sharing, upgrades
from db.copying import copy_rows
from db.opening import is_project, open_project
from db.project import DATABASE, Project, is_busy
from matsci.errors import UserError

_DATABASE_FILES = (DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm")
_WEIGHTS = ("models", "encoders")


def restore(archive: Path, folder: Path, url: URL | None = None) -> Path | None:
    """Put a backup in place. Returns the folder that now holds the project it replaced, if any."""
    if postgres.remembered(folder) or (url and is_project(folder)):
        raise UserError(
            "With PostgreSQL, restore into a new folder and an empty database: "
            "matsci restore NEW_DIR BACKUP --database URL"
        )
    with _made(folder), TemporaryDirectory(prefix=".restoring-", dir=folder) as name:
        scratch = Path(name)
        _unpack(archive, scratch)
        if url:
            move(scratch, url)
        if is_project(folder):
            # A damaged database cannot say whether it is in use.
            with suppress(DatabaseError), _alone(folder):
                pass
        replaced = _set_aside(folder, "before-restore", (*_DATABASE_FILES, *_WEIGHTS))
        for part in (*_WEIGHTS, DATABASE, postgres.URL_FILE):
            if (scratch / part).exists():
                (scratch / part).rename(folder / part)
    return replaced


def move(folder: Path, url: URL) -> Path | None:
    """Move a project from SQLite, whole or not at all. Returns where its old database now lies."""
    with closing(open_project(folder)) as project:
        if project.shared:
            raise UserError(f"{folder} is in PostgreSQL already.")
        kept = [each for each in models.listing(project) if not each.pruned]
    with closing(Project(folder, url)) as shared, _alone(folder) as source:
        if upgrades.version_of(shared):
            raise UserError(f"There is already a project in {postgres.describe(url)}.")
        with upgrades.migrated(shared) as target:
            copy_rows(source, target)
            for lot in {lot for each in kept for lot in sharing.model_folders(shared, each)}:
                sharing.store(target, shared, lot)
        postgres.remember(folder, url)
    return _set_aside(folder, "before-move", _DATABASE_FILES)


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """A folder that is made here goes again if nothing came to be in it."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        yield
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _unpack(archive: Path, scratch: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as packed:
            weights = [name for name in packed.namelist() if name.split("/")[0] in _WEIGHTS]
            packed.extractall(scratch, [DATABASE, *weights])
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError):
        raise UserError(f"{archive} is not a whole backup. Nothing was changed.") from None
    (scratch / DATABASE).chmod(0o600)
    try:
        with closing(open_project(scratch)) as project:
            problems = health.database_problems(project)
    except UserError as error:
        problems = [str(error).replace(str(scratch.resolve()), "it")]
    if problems:
        raise UserError(f"{archive} cannot be restored, and nothing was changed: {problems[0]}")


@contextmanager
def _alone(folder: Path) -> Iterator[Connection]:
    """The only connection to a SQLite database. Nobody else can open one until it closes."""
    with closing(Project(folder)) as project, project.engine.connect() as connection:
        connection.exec_driver_sql("PRAGMA busy_timeout=1000")
        connection.exec_driver_sql("PRAGMA locking_mode=EXCLUSIVE")
        try:
            connection.exec_driver_sql("BEGIN EXCLUSIVE")
        except OperationalError as error:
            if not is_busy(error):
                raise
            raise UserError(f"{folder} is in use. Stop its server and worker first.") from None
        yield connection


def _set_aside(folder: Path, reason: str, names: tuple[str, ...]) -> Path | None:
    present = [folder / name for name in names if (folder / name).exists()]
    if not present:
        return None
    (folder / "backups").mkdir(exist_ok=True, mode=0o700)
    aside = Path(mkdtemp(prefix=time.strftime(f"%Y-%m-%d-{reason}-"), dir=folder / "backups"))
    for path in present:
        path.rename(aside / path.name)
    return aside
