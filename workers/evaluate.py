"""Score the serving model on one split."""

from db import gold, models
from db.project import Project
from db.requests import Evaluate
from matsci.errors import UserError
from matsci.progress import Progress
from matsci.scoring import Evaluation, evaluate
from workers.serving import Serving


def run(project: Project, request: Evaluate, progress: Progress) -> Evaluation:
    record = models.require_serving(project)
    sentences = gold.snapshot(project, (request.split,)).sentences[request.split]
    if not sentences:
        raise UserError(
            f"No {request.split} sentence is labelled yet, so there is nothing to score."
        )
    progress(0.1, f"Tagging {len(sentences):,} {request.split} sentences")
    result = evaluate(sentences, Serving(project, record).labels(sentences))
    models.store_evaluation(project, record.id, request.split, result)
    return result
