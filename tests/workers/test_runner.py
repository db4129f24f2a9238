import threading
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import update

from db import jobs, tables
from db.backups import Backup
from workers import backup
from workers.runner import run_next


def test_a_job_is_not_taken_from_a_worker_that_is_merely_silent(project, monkeypatch):
    running, may_end = threading.Event(), threading.Event()

    def run(project, request: Backup, progress):
        running.set()
        may_end.wait()

    monkeypatch.setattr(backup, "run", run)
    jobs.enqueue(project, Backup())
    with ThreadPoolExecutor() as threads:
        first = threads.submit(run_next, project, "backup")
        running.wait()
        with project.write() as connection:
            connection.execute(update(tables.jobs).values(heartbeat_at=0))
        second = run_next(project, "backup")
        may_end.set()
    assert second is None
    assert (first.result().status, first.result().attempt) == ("done", 1)


def test_a_job_that_keeps_killing_its_worker_fails_in_the_end(project):
    number = jobs.enqueue(project, Backup())
    for _ in range(11):
        with jobs.holding(project, "backup"):
            jobs.claim(project, "backup")
    job = jobs.get(project, number)
    assert (job.status, job.attempt) == ("failed", 10)
