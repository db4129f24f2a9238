"""The worker: it keeps the schedule, the predictor and one process per busy lane running."""

import logging
import os
import time
from multiprocessing.process import BaseProcess
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy.exc import OperationalError

from db import jobs, models
from db.jobs import Job
from db.opening import open_project
from db.project import Project
from workers import runner, schedule
from workers.processes import spawn

_POLL_SECONDS = 0.2
_IDLE_SECONDS = 120
_log = logging.getLogger(__name__)


def work(folder: Path) -> None:
    """Work until stopped. A second worker on the same project stands by until the first ends."""
    project = open_project(folder)
    lock = FileLock(project.folder / "worker.lock")
    try:
        lock.acquire(timeout=2)
    except Timeout:
        _log.info("Another worker is running on this project. This one takes over when it ends.")
        lock.acquire(poll_interval=1)
    scheduler = schedule.start(project)
    children: dict[str, BaseProcess] = {}
    try:
        while True:
            try:
                _start_needed(project, children)
            except OperationalError as error:
                _log.warning("The project cannot be read just now: %s", error.orig)
            time.sleep(_POLL_SECONDS)
    finally:
        scheduler.shutdown(wait=False)
        for child in children.values():
            child.terminate()


def work_once(project: Project, watch: runner.Progress) -> list[Job]:
    """Do everything that is due, in this process, and return the jobs as they ended."""
    started, ended = time.time(), []
    while True:
        schedule.enqueue_due(project, started)
        waiting = jobs.active(project)
        if not waiting:
            return ended
        lanes = dict.fromkeys(job.lane for job in reversed(waiting))
        done = [job for lane in lanes if (job := runner.run_next(project, lane, watch))]
        ended += done
        if not done:
            watch(0.0, "Waiting for a job that another process started")
            time.sleep(0.5)


def _start_needed(project: Project, children: dict[str, BaseProcess]) -> None:
    needed = jobs.lanes_with_work(project) | ({"predictor"} if models.serving(project) else set())
    for name in needed:
        if name not in children or not children[name].is_alive():
            target = _predict if name == "predictor" else _work_lane
            children[name] = spawn(target, project.folder, name)


def _work_lane(folder: Path, lane: str) -> None:
    # Curators come first: a lane runs at low priority, and leaves the web process a core.
    os.environ.setdefault("OMP_NUM_THREADS", str(max((os.cpu_count() or 1) - 1, 1)))
    if hasattr(os, "nice"):
        os.nice(10)
    project = open_project(folder)
    last_job = time.monotonic()
    # The quick lane stays, because loading torch again would take longer than its jobs do.
    while lane == "quick" or time.monotonic() - last_job < _IDLE_SECONDS:
        if runner.run_next(project, lane):
            last_job = time.monotonic()
        else:
            time.sleep(_POLL_SECONDS)


def _predict(folder: Path, _name: str) -> None:
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    from workers import predictor

    predictor.serve(open_project(folder))
