"""The job queue. Each lane runs one job at a time, so a long job holds up only its own kind.

Whoever runs a job holds its lane's lock. So a job is taken up again as soon as its worker has
died, and never because its worker is merely slow or another machine's clock is wrong.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any, Literal

import msgspec
from sqlalchemy import ColumnElement, Connection, delete, insert, select, true, update

from db import locks
from db.codec import encode
from db.project import Project
from db.requests import Request
from db.tables import jobs

JobStatus = Literal["queued", "running", "done", "failed", "cancelled"]

HEARTBEAT_SECONDS = 1.0
_SILENT_SECONDS = 3.0
_ATTEMPTS = 10
_KEPT = 500
_j = jobs.c


@dataclass(frozen=True)
class Job:
    id: int
    kind: str
    lane: str
    request: str
    status: JobStatus
    attempt: int
    progress: float
    message: str
    error: str | None
    result: str | None
    created_at: float
    started_at: float | None
    finished_at: float | None

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def seconds_left(self) -> float | None:
        if self.status != "running" or self.started_at is None or self.progress < 0.03:
            return None
        return (time.time() - self.started_at) * (1 - self.progress) / self.progress

    def result_as(self, kind: Any) -> Any:
        return msgspec.json.decode(self.result or "null", type=kind)


_COLUMNS = [_j[field.name] for field in fields(Job)]
_SELECT = select(*_COLUMNS)


def enqueue(project: Project, request: Request) -> int:
    """Queue a job, unless the very same one is already waiting."""
    with project.write() as connection:
        same = select(_j.id).where(_j.status == "queued", _j.request == encode(request))
        return connection.scalar(same) or _insert(connection, request, status="queued").id


@contextmanager
def holding(project: Project, lane: str) -> Iterator[bool]:
    """Hold the lane if it is free, and say so. Any job still running in it has then died."""
    with locks.attempt(project, f"lane-{lane}") as held:
        if held:
            _clear_dead(project, lane)
        yield held


def claim(project: Project, lane: str) -> Job | None:
    """Start the oldest waiting job in a lane that the caller holds, unless one is running."""
    in_lane = select(_j.id).where(_j.lane == lane).correlate(None)
    oldest = in_lane.where(_j.status == "queued").order_by(_j.id).limit(1).scalar_subquery()
    started = update(jobs).values(**_starting(), attempt=_j.attempt + 1).returning(*_COLUMNS)
    is_free = ~in_lane.where(_j.status == "running").exists()
    with project.write() as connection:
        row = connection.execute(started.where(_j.id == oldest, is_free)).first()
    return Job(*row) if row else None


def start_now(project: Project, request: Request) -> Job:
    """Start a job in a lane that the caller holds. Nobody else will take it up."""
    with project.write() as connection:
        return _insert(connection, request, **_starting(), attempt=1, foreground=True)


def beat(project: Project, job: Job, progress: float, message: str) -> bool:
    """Record that the job lives. False says stop: it was cancelled, or given to another worker."""
    values = {"heartbeat_at": time.time(), "progress": progress, "message": message}
    statement = update(jobs).where(_held(job)).values(values).returning(_j.cancelling)
    with project.write() as connection:
        return connection.scalar(statement) is False


def finish(
    project: Project, job: Job, status: JobStatus, result: Any = None, error: str | None = None
) -> None:
    values = {"status": status, "result": encode(result), "error": error}
    with project.write() as connection:
        connection.execute(update(jobs).where(_held(job)).values(**values, finished_at=time.time()))
        connection.execute(delete(jobs).where(_j.id < job.id - _KEPT, _j.finished_at.is_not(None)))


def cancel(project: Project, job: int) -> None:
    with project.write() as connection:
        this = update(jobs).where(_j.id == job)
        connection.execute(this.where(_j.status == "running").values(cancelling=True))
        connection.execute(
            this.where(_j.status == "queued").values(status="cancelled", finished_at=time.time())
        )


def get(project: Project, job: int) -> Job | None:
    return next(iter(_find(project, _j.id == job)), None)


def active(project: Project) -> list[Job]:
    return _find(project, _j.status.in_(("queued", "running")))


def latest(project: Project, kinds: tuple[str, ...], count: int) -> list[Job]:
    """The newest jobs of these kinds, or of any if none is named."""
    return _find(project, _j.kind.in_(kinds) if kinds else true(), count)


def lanes_with_work(project: Project) -> set[str]:
    """The lanes with a job that waits, or with one that has gone silent and may have died."""
    silent = (_j.status == "running") & (_j.heartbeat_at < time.time() - _SILENT_SECONDS)
    with project.read() as connection:
        return set(connection.scalars(select(_j.lane).where((_j.status == "queued") | silent)))


def _find(project: Project, condition: ColumnElement[bool], count: int | None = None) -> list[Job]:
    with project.read() as connection:
        rows = connection.execute(_SELECT.where(condition).order_by(_j.id.desc()).limit(count))
        return [Job(*row) for row in rows]


def _insert(connection: Connection, request: Request, **values: Any) -> Job:
    described = {"kind": request.kind, "lane": request.lane, "request": encode(request)}
    statement = insert(jobs).values(**described, **values, created_at=time.time())
    return Job(*connection.execute(statement.returning(*_COLUMNS)).one())


def _starting() -> dict[str, Any]:
    now = time.time()
    return {"status": "running", "started_at": now, "heartbeat_at": now, "progress": 0.0}


def _held(job: Job) -> ColumnElement[bool]:
    return (_j.id == job.id) & (_j.attempt == job.attempt) & (_j.status == "running")


def _clear_dead(project: Project, lane: str) -> None:
    dead = update(jobs).where(_j.lane == lane, _j.status == "running")
    ended = {"finished_at": time.time()}
    with project.write() as connection:
        connection.execute(dead.where(_j.cancelling).values(status="cancelled", **ended))
        connection.execute(
            dead.where(_j.foreground | (_j.attempt >= _ATTEMPTS)).values(
                status="failed", error="The process running it stopped before it finished.", **ended
            )
        )
        connection.execute(dead.values(status="queued"))
