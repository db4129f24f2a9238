import pytest

from db import jobs, settings
from db.requests import Train
from tests import projects
from tests.projects import document, save
from tests.serving import wait_for
from workers import schedule


@pytest.fixture
def pool(project):
    projects.add(project, [document(f"d{n}", f"Sample {n} was dried.") for n in range(8)])
    return projects.sentences(project)


def queued(project):
    return [job.kind for job in jobs.active(project)]


def test_the_first_training_waits_for_three_corrections_and_is_queued_once(project, pool):
    for sentence, expected in zip(pool, [[], [], ["train"], ["train"]], strict=False):
        save(project, sentence, [("dried", "Operation")])
        schedule.enqueue_due(project, 0)
        assert queued(project) == expected


def test_a_failed_training_is_not_tried_again_until_the_worker_is_new(project, pool):
    for sentence in pool:
        save(project, sentence, [("dried", "Operation")])
    jobs.enqueue(project, Train())
    job = jobs.claim(project, "quick")
    jobs.finish(project, job, "failed", error="No encoder")
    schedule.enqueue_due(project, 0)
    assert queued(project) == []
    schedule.enqueue_due(project, jobs.get(project, job.id).finished_at + 1)
    assert queued(project) == ["train"]


def test_a_failed_training_is_tried_again_once_the_encoder_is_changed(project, pool):
    for sentence in pool:
        save(project, sentence, [("dried", "Operation")])
    scheduler = schedule.start(project)
    try:
        job = wait_for(lambda: jobs.claim(project, "quick"))
        jobs.finish(project, job, "failed", error="No encoder")
        settings.change(project, encoder="another")
        assert wait_for(lambda: queued(project)) == ["train"]
    finally:
        scheduler.shutdown()


def test_a_schedule_follows_the_settings_and_trains_only_on_something_new(project, pool):
    settings.change(project, quick_schedule="17 3 * * *", deep_schedule="")
    scheduler = schedule.start(project)
    try:
        timed = wait_for(lambda: scheduler.get_job("quick"))
        assert f"{timed.next_run_time:%H:%M}" == "03:17"
        assert scheduler.get_job("deep") is None
        timed.func(*timed.args)
        assert queued(project) == []
        save(project, pool[0], [("dried", "Operation")])
        timed.func(*timed.args)
        assert queued(project) == ["train"]
    finally:
        scheduler.shutdown()
