"""The worker: it keeps the schedule, the predictor and one process per busy lane running."""

import logging
import math
import os
import time
from collections.abc import Collection
from multiprocessing.process import BaseProcess
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy.exc import OperationalError

from db import backups, jobs, locks, models
from db.jobs import Job
from db.opening import open_project
from db.project import Project
from matsci.progress import Progress
from workers import runner, schedule
from workers.processes import give_way, spawn

_PREDICTOR = "predictor"
LANES = (
    *("quick", "deep", "data", "export", "predict", "bulk", "experiment", "pretrain"),
    *("embed", "triage", "survey", "suspects", "results", "backup", _PREDICTOR),
)
_POLL_SECONDS = 0.2
_RETRY_SECONDS = 2.0
_IDLE_SECONDS = 120
_log = logging.getLogger(__name__)


def work(folder: Path, leave: Collection[str] = ()) -> None:
    """Work until stopped, but `leave` some lanes to the workers on other machines.

    A second worker in the same folder stands by until the first ends.
    """
    project = open_project(folder)
    lock = FileLock(project.folder / "locks" / "worker")
    try:
        lock.acquire(timeout=2)
    except Timeout:
        _log.info("Another worker is running in this folder. This one takes over when it ends.")
        lock.acquire(poll_interval=1)
    crew = _Crew(project, leave)
    try:
        while True:
            try:
                _take_a_turn(project, crew)
            except (OperationalError, OSError) as error:
                _wait_out(error)
    finally:
        crew.stop()


def work_once(project: Project, watch: Progress) -> list[Job]:
    """Do everything that is due, in this process, and return the jobs as they ended."""
    started = time.time()
    ended: list[Job] = []
    while True:
        schedule.enqueue_due(project, started)
        if not jobs.active(project):
            backups.enqueue_due(project)  # Last, so that it holds the new model.
        waiting = jobs.active(project)
        if not waiting:
            return ended
        lanes = dict.fromkeys(job.lane for job in reversed(waiting))
        done = [job for lane in lanes if (job := runner.run_next(project, lane, watch))]
        ended += done
        if not done:
            watch(0.0, "Waiting for a job that another process started")
            time.sleep(0.5)


class _Crew:
    """One child process for each lane that has work, and one for the predictor."""

    def __init__(self, project: Project, leave: Collection[str]) -> None:
        self._project, self._leave = project, set(leave)
        self._children: dict[str, tuple[BaseProcess, float]] = {}

    def tend(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            needed = jobs.lanes_with_work(self._project)
            needed |= {_PREDICTOR} if models.serving(self._project) else set()
            for name in filter(self._is_missing, needed - self._leave):
                target = _predict if name == _PREDICTOR else _work_lane
                self._children[name] = (spawn(target, self._project.folder, name), time.monotonic())
            time.sleep(_POLL_SECONDS)

    def stop(self) -> None:
        for child, _ in self._children.values():
            child.terminate()

    def _is_missing(self, name: str) -> bool:
        if name not in self._children:
            return True
        child, started = self._children[name]
        return not child.is_alive() and time.monotonic() > started + _RETRY_SECONDS


def _take_a_turn(project: Project, crew: _Crew) -> None:
    """Only one of a project's workers keeps the schedule, or each would queue the same job."""
    with locks.attempt(project, "schedule") as held:
        if not held:
            crew.tend(_RETRY_SECONDS)
            return
        scheduler = schedule.start(project)
        try:
            crew.tend(math.inf)
        finally:
            scheduler.shutdown(wait=False)


def _work_lane(folder: Path, lane: str) -> None:
    give_way()
    project = open_project(folder)
    last_job = time.monotonic()
    # The quick lane stays, because loading torch again would take longer than its jobs do.
    while lane == "quick" or time.monotonic() - last_job < _IDLE_SECONDS:
        try:
            if lane in jobs.lanes_with_work(project) and runner.run_next(project, lane):
                last_job = time.monotonic()
            else:
                time.sleep(_POLL_SECONDS)
        except (OperationalError, OSError) as error:
            _wait_out(error)


def _predict(folder: Path, _name: str) -> None:
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    from workers import predictor

    predictor.serve(open_project(folder))


def _wait_out(error: Exception) -> None:
    _log.warning("The project cannot be used just now: %s", getattr(error, "orig", error))
    time.sleep(_RETRY_SECONDS)
