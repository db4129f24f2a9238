"""Tag the unlabelled sentences and rank them, the head of the queue first."""

from db import gold, jobs, models, pool, settings
from db.project import Project
from db.requests import Score
from matsci.selection import rank
from workers.runner import Progress
from workers.serving import Serving

_HEAD = 160
_CHUNK = 1000


def run(project: Project, request: Score, progress: Progress) -> int:
    """Returns how many sentences were ranked. The schedule picks up whatever is left."""
    ranking = pool.current_ranking(project)
    serving = Serving(project, models.require_serving(project))
    strategy = settings.load(project).strategy
    labelled = gold.snapshot(project, ("train",)).sentences["train"]
    total, done = pool.stale_count(project), 0
    chunk = pool.stale_head(project, _HEAD) or pool.stalest(project, _CHUNK)
    while chunk:
        progress(min(done / max(total, 1), 1.0), f"Ranking sentences, {done:,} of {total:,}")
        sentences = list(chunk.values())
        predictions = serving.predict(sentences)
        choices = rank(strategy, sentences, predictions, labelled, seed=serving.record.id + done)
        scored = [
            pool.Scored(key, prediction.labels, choice.score, choice.reason)
            for key, prediction, choice in zip(chunk, predictions, choices, strict=True)
        ]
        pool.store(project, serving.record.id, serving.schema_version, ranking, scored)
        done += len(chunk)
        others_wait = request.yields and "quick" in jobs.lanes_with_work(project)
        if others_wait or pool.current_ranking(project) != ranking:
            break
        chunk = pool.stalest(project, _CHUNK)
    return done
