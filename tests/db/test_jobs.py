from concurrent.futures import ThreadPoolExecutor

from db import jobs
from db.requests import Score, Train


def kill_worker(project):
    with jobs.holding(project, "quick"):
        pass


def test_the_same_waiting_job_is_queued_once(project):
    assert jobs.enqueue(project, Train()) == jobs.enqueue(project, Train())
    assert len(jobs.active(project)) == 1


def test_of_many_workers_one_gets_the_job(project):
    jobs.enqueue(project, Train())
    with ThreadPoolExecutor(8) as threads:
        claimed = list(threads.map(lambda _: jobs.claim(project, "quick"), range(8)))
    assert sum(job is not None for job in claimed) == 1


def test_fine_tuning_does_not_hold_up_quick_training(project):
    for request in (Train("deep"), Train(), Score()):
        jobs.enqueue(project, request)
    assert jobs.claim(project, "deep").kind == "train"
    assert jobs.claim(project, "quick").kind == "train"
    assert jobs.claim(project, "quick") is None


def test_a_dead_workers_job_is_taken_up_and_its_late_result_ignored(project):
    jobs.enqueue(project, Train())
    first = jobs.claim(project, "quick")
    kill_worker(project)
    second = jobs.claim(project, "quick")
    assert (second.id, second.attempt) == (first.id, 2)
    assert not jobs.beat(project, first, 0.5, "Still here")
    jobs.finish(project, first, "done")
    assert jobs.get(project, first.id).status == "running"


def test_cancelling_stops_a_waiting_job_and_tells_a_running_one(project):
    running, waiting = jobs.enqueue(project, Train()), jobs.enqueue(project, Score())
    job = jobs.claim(project, "quick")
    assert jobs.beat(project, job, 0.1, "Training")
    jobs.cancel(project, running)
    jobs.cancel(project, waiting)
    assert not jobs.beat(project, job, 0.2, "Training")
    assert jobs.get(project, waiting).status == "cancelled"
