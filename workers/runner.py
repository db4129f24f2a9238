"""Running a job: its heartbeat, its progress, and how it ends."""

import importlib
import logging
import os
import threading
import time
from typing import Any, get_type_hints

import msgspec
from sqlalchemy.exc import DBAPIError, OperationalError

from db import jobs, sharing, uploads
from db.jobs import Job, JobStatus
from db.project import Project
from db.requests import Request
from matsci.errors import UserError
from matsci.progress import Progress

_FINISH_TRIES = 10
_log = logging.getLogger(__name__)


class Cancelled(Exception):
    """The job was cancelled, or another worker has taken it over."""


def run_now(project: Project, request: Request, watch: Progress | None = None) -> Any:
    """Run a job in this process, once its lane is free, and return its result."""
    while True:
        with jobs.holding(project, request.lane) as held:
            if held:
                return _run(project, jobs.start_now(project, request), watch)
        if watch:
            watch(0.0, "Waiting for another job to finish")
        time.sleep(0.5)


def run_next(project: Project, lane: str, watch: Progress | None = None) -> Job | None:
    """Run the lane's next job, if it has one, and return how it ended."""
    with jobs.holding(project, lane) as held:
        job = jobs.claim(project, lane) if held else None
        if job is None:
            return None
        try:
            _run(project, job, watch)
        except (UserError, Cancelled, OperationalError, OSError) as error:
            _log.warning("The %s job stopped: %s", job.kind, _cause(error))
        except Exception:
            _log.exception("The %s job failed", job.kind)
    return jobs.get(project, job.id)


def _run(project: Project, job: Job, watch: Progress | None) -> Any:
    # A core is left free. torch's threads spin while they wait for each other, so one that has to
    # share its core with another program slows the job many times over.
    os.environ.setdefault("OMP_NUM_THREADS", str(max((os.cpu_count() or 1) - 1, 1)))
    heart = _Heart(project, job, watch)
    heart.start()
    try:
        result = _work(project, job, heart.report)
    except (Cancelled, KeyboardInterrupt):
        _finish(project, job, "cancelled")
        raise
    except Exception as error:
        _finish(project, job, "failed", error=_cause(error))
        raise
    finally:
        heart.finished.set()
    _finish(project, job, "done", result)
    return result


def _work(project: Project, job: Job, progress: Progress) -> Any:
    # Imported on use, so that only the jobs that need torch load it.
    run = importlib.import_module(f"workers.{job.kind}").run
    request = msgspec.json.decode(job.request, type=get_type_hints(run)["request"])
    lots = uploads.lots_in(project, job.request)
    for lot in lots:
        sharing.fetch(project, lot)
    result = run(project, request, progress)
    for lot in lots:
        if lot.parent == project.exports:
            sharing.share(project, lot)
    return result


def _finish(
    project: Project, job: Job, status: JobStatus, result: Any = None, error: str | None = None
) -> None:
    """A job whose end is not recorded would run again, so this waits out a short failure."""
    for _ in range(_FINISH_TRIES):
        try:
            return jobs.finish(project, job, status, result, error)
        except OperationalError:
            time.sleep(1)
    return jobs.finish(project, job, status, result, error)


def _cause(error: Exception) -> str:
    if isinstance(error, UserError | Cancelled):
        return str(error)
    if isinstance(error, DBAPIError):  # Its own text would quote the statement and its values.
        return f"The project's database could not be used: {error.orig}."
    return f"{type(error).__name__}: {error}"


class _Heart(threading.Thread):
    """Writes the heartbeat and the latest progress, so that the job itself never waits on them."""

    def __init__(self, project: Project, job: Job, watch: Progress | None) -> None:
        super().__init__(daemon=True)
        self.finished = threading.Event()
        self._project, self._job, self._watch = project, job, watch
        self._progress = (0.0, "Starting")
        self._wanted = True

    def report(self, fraction: float, message: str) -> None:
        if not self._wanted:
            raise Cancelled("it was cancelled")
        self._progress = (fraction, message)
        if self._watch:
            self._watch(fraction, message)

    def run(self) -> None:
        while not self.finished.wait(jobs.HEARTBEAT_SECONDS):
            try:
                self._wanted = jobs.beat(self._project, self._job, *self._progress)
            except OperationalError as error:
                _log.warning("A heartbeat could not be written: %s", error.orig)
