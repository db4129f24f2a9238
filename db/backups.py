"""Backups. Each is a zip archive of the database, as SQLite, and of the serving model."""

import os
import shutil
import time
import zipfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import msgspec
from sqlalchemy import Connection, delete, func, select, update

from db import jobs, settings, sharing, tables, upgrades
from db.copying import copy_rows
from db.project import DATABASE, Project
from db.requests import Request
from db.triage_tables import marks
from db.versions import versions

Reason = Literal["manual", "scheduled", "before-upgrade"]

_UNFINISHED = ".unfinished-"
_RETRY_SECONDS = 3600
_LAST = select(tables.settings.c.value).where(tables.settings.c.name == "last_backup")
# These only ever grow, so together they tell whether any work has been done since.
_LABELS = (tables.revisions.c.number, marks.c.number)
_WORK = (*_LABELS, tables.imports.c.id, tables.schemas.c.id, versions.c.id)
_m = tables.models.c


class Backup(Request, frozen=True):
    reason: Reason = "manual"

    @property
    def lane(self) -> str:
        return "backup"


@dataclass(frozen=True)
class Archive:
    name: str
    size: int
    created_at: float


class _Mark(msgspec.Struct):
    at: float = 0.0
    work: list[int] = []


def take(project: Project, reason: Reason) -> Archive:
    """Back up while others go on working. Only scheduled backups are ever removed."""
    for leftover in project.backups.glob(f"{_UNFINISHED}*"):
        shutil.rmtree(leftover, ignore_errors=True)
    with project.read() as connection:
        mark = _Mark(time.time(), _work_done(connection))
    archive = write(project, reason)
    with project.write() as connection:
        settings.store(connection, last_backup=mark)
    scheduled = [each for each in listing(project) if each.name.endswith("-scheduled.zip")]
    for old in scheduled[max(settings.load(project).backups_kept, 1) :]:
        (project.backups / old.name).unlink()
    return archive


def write(project: Project, reason: Reason) -> Archive:
    """Write the archive, and nothing to the database, which may be of an older version."""
    project.backups.mkdir(exist_ok=True, mode=0o700)
    with TemporaryDirectory(prefix=_UNFINISHED, dir=project.backups) as scratch:
        with closing(Project(Path(scratch))) as copy:
            _copy_database(project, copy)
            serving = _leave_out_the_rest(copy)
        packed = Path(scratch) / "backup.zip"
        packed.touch(mode=0o600)
        with packed.open("wb") as file:
            with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
                archive.write(copy.database, DATABASE, zipfile.ZIP_DEFLATED, compresslevel=1)
                for folder in sharing.model_folders(project, serving) if serving else ():
                    sharing.fetch(project, folder)
                    for path in folder.rglob("*"):
                        archive.write(path, path.relative_to(project.folder))
            file.flush()
            os.fsync(file.fileno())
        while (target := project.backups / time.strftime(f"%Y-%m-%d-%H%M%S-{reason}.zip")).exists():
            time.sleep(0.2)
        return _described(packed.rename(target))


def listing(project: Project) -> list[Archive]:
    """The backups on this machine, newest first."""
    found = map(_described, project.backups.glob("*.zip"))
    return sorted(found, key=lambda each: (each.created_at, each.name), reverse=True)


def last_taken(project: Project) -> float | None:
    """When the last backup began, on whichever machine."""
    with project.read() as connection:
        return _last_mark(connection).at or None


def enqueue_due(project: Project) -> None:
    """Backups go by age and not by the clock, because a laptop is shut at night."""
    with project.read() as connection:
        hours, last = settings.current(connection).backup_hours, _last_mark(connection)
        work = _work_done(connection)
    has_labels = any(work[: len(_LABELS)])
    if not hours or not has_labels or work == last.work or time.time() < last.at + hours * 3600:
        return
    for job in jobs.latest(project, ("backup",), 1):
        stopped = job.status != "done" and job.created_at > time.time() - _RETRY_SECONDS
        if job.active or stopped:
            return
    jobs.enqueue(project, Backup("scheduled"))


def _copy_database(project: Project, copy: Project) -> None:
    if not project.shared:
        with project.engine.connect() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(copy.database),))
        return
    version = upgrades.version_of(project) or "head"
    with project.read() as source, upgrades.migrated(copy, version) as target:
        copy_rows(source, target)


def _leave_out_the_rest(copy: Project) -> sharing.StoredModel | None:
    """Drop what must not come back to life, and return the one model that stays."""
    promoted = select(tables.promotions.c.model_id).order_by(tables.promotions.c.id.desc())
    with copy.write() as connection:
        for table in (tables.credentials, tables.leases, tables.jobs):
            connection.execute(delete(table))
        serving = connection.scalar(promoted.limit(1))
        connection.execute(update(tables.models).where(_m.id != serving).values(pruned=True))
        places = select(_m.folder, _m.tuned_in, _m.encoder).where(_m.id == serving)
        return connection.execute(places).first()


def _work_done(connection: Connection) -> list[int]:
    return [connection.scalar(select(func.max(key))) or 0 for key in _WORK]


def _last_mark(connection: Connection) -> _Mark:
    return msgspec.json.decode(connection.scalar(_LAST) or "{}", type=_Mark)


def _described(path: Path) -> Archive:
    facts = path.stat()
    return Archive(path.name, facts.st_size, facts.st_mtime)
