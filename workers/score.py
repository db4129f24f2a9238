"""Tag the unlabelled sentences and rank them, the head of the queue first."""

from db import gold, jobs, models, pool, settings, texts
from db.project import Project
from db.requests import Score
from matsci.progress import Progress
from matsci.selection import Ranker
from matsci.worth import Background
from workers.serving import Serving

_HEAD = 160
_SLOW_CHUNK = 8


def run(project: Project, request: Score, progress: Progress) -> int:
    """Returns how many sentences were ranked. The schedule picks up whatever is left."""
    ranking = pool.current_ranking(project)
    serving = Serving(project, models.require_serving(project))
    labelled = gold.snapshot(project, ("train",)).sentences["train"]
    background = Background(labelled, texts.training_texts(project, Ranker.SAMPLE))
    ranker = Ranker(settings.load(project).strategy, background, seed=serving.record.id)
    total, done = pool.stale_count(project), 0
    # A linker that encodes each pair takes seconds a sentence, and must still give way soon.
    size = _SLOW_CHUNK if serving.model.network.linker.own_encoder else Ranker.CHUNK
    chunk = pool.stale_head(project, min(_HEAD, size)) or pool.stalest(project, size)
    while chunk:
        progress(min(done / max(total, 1), 1.0), f"Ranking sentences, {done:,} of {total:,}")
        scored = [
            pool.Scored(key, said.labels, choice.score, choice.reason)
            for key, said, choice in ranker.add(chunk, serving.predict(list(chunk.values())))
        ]
        pool.store(project, serving.record.id, serving.schema_version, ranking, scored)
        done += len(chunk)
        others_wait = request.yields and "quick" in jobs.lanes_with_work(project)
        if others_wait or pool.current_ranking(project) != ranking:
            break
        chunk = pool.stalest(project, size)
    return done
