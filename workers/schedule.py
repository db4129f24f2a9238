"""When training and ranking are due. APScheduler only enqueues; the lanes do the work."""

import time

from apscheduler.schedulers.background import BackgroundScheduler

from db import backups, corpus, guesses, jobs, models, pool, settings, tables, uploads
from db.project import Project
from db.requests import Score, Train

_CHECK_SECONDS = 0.5
_RETRY_SECONDS = 600
# How many changes make a scheduled run worth its time. Fine-tuning learns little from a few.
_SCHEDULED_AFTER = {"quick": 1, "deep": 50}
_UP_TO_DATE: dict[Project, tuple[int, ...]] = {}


def start(project: Project) -> BackgroundScheduler:
    # The default grace of one second would drop a nightly run on a busy or sleeping machine.
    scheduler = BackgroundScheduler(job_defaults={"misfire_grace_time": None})
    followed = {"encoder": settings.load(project).encoder}

    def follow_settings() -> None:
        chosen = settings.load(project)
        if followed["encoder"] != chosen.encoder:  # What failed on the old one may work now.
            followed["encoder"] = chosen.encoder
            due.modify(args=(project, time.time()))
        for recipe, cron in (("quick", chosen.quick_schedule), ("deep", chosen.deep_schedule)):
            if followed.get(recipe, "") == cron:
                continue
            if scheduler.get_job(recipe):
                scheduler.remove_job(recipe)
            if cron:
                trigger = settings.cron_trigger(cron)
                scheduler.add_job(enqueue_scheduled, trigger, (project, recipe), id=recipe)
            followed[recipe] = cron

    scheduler.add_job(follow_settings, "interval", seconds=2)
    due = scheduler.add_job(enqueue_due, "interval", (project, time.time()), seconds=_CHECK_SECONDS)
    scheduler.add_job(uploads.remove_old, "interval", (project,), hours=1)
    scheduler.add_job(backups.enqueue_due, "interval", (project,), minutes=1)
    scheduler.start()
    return scheduler


def enqueue_due(project: Project, since: float) -> None:
    """Queue training after enough corrections, and ranking when the queue is out of date.

    Failures count only `since` the worker started, or the encoder was last changed.
    """
    busy = {job.kind for job in jobs.active(project) if job.lane == "quick"}
    with project.read() as connection:
        train = corpus.until_retrain(connection) == 0 and corpus.has_training_data(connection)
        serving = models.serving_in(connection)
    # Ranking is queued first: under a quick curator, training is always due.
    score = serving is not None and not busy & {"score", "train"} and _is_stale(project)
    if score and not _stopped_lately(project, "score", since):
        jobs.enqueue(project, Score())
    if train and "train" not in busy and not _stopped_lately(project, "train", since):
        jobs.enqueue(project, Train())
    guesses.enqueue_due(project, since)


def enqueue_scheduled(project: Project, recipe: str) -> None:
    same_kind = () if recipe == "quick" else (tables.models.c.recipe == recipe,)
    with project.read() as connection:
        changes = models.changes_since_training(connection, *same_kind)
        due = changes >= _SCHEDULED_AFTER[recipe] and corpus.has_training_data(connection)
    if due:
        jobs.enqueue(project, Train(recipe))


def _is_stale(project: Project) -> bool:
    # Sentences outside the chosen sections are never ranked, and finding that nothing else is
    # left means reading them all. So that finding stands until the queue changes.
    state = pool.queue_state(project)
    if _UP_TO_DATE.get(project) != state and not pool.stale_count(project, 1):
        _UP_TO_DATE[project] = state
    return _UP_TO_DATE.get(project) != state


def _stopped_lately(project: Project, kind: str, since: float) -> bool:
    """A job that failed or was cancelled is not tried again at once."""
    last = next((job for job in jobs.latest(project, (kind,), 5) if job.lane == "quick"), None)
    if last is None or last.status not in ("failed", "cancelled"):
        return False
    return (last.finished_at or 0) > max(since, time.time() - _RETRY_SECONDS)
