"""Train on the gold, and let the gate decide whether the new model serves."""

import json
import logging
import secrets
import shutil
import time
from dataclasses import replace

from db import gold, models, settings
from db.models import ModelRecord
from db.project import Project
from db.requests import Train
from matsci.documents import Sentence
from matsci.errors import UserError
from matsci.gate import judge
from matsci.nn.devices import default_encoder, device_name
from matsci.nn.training import train
from matsci.recipes import RECIPES
from matsci.scoring import evaluate
from workers.runner import Progress, portion
from workers.serving import Serving

_log = logging.getLogger(__name__)


def run(project: Project, request: Train, progress: Progress) -> ModelRecord:
    recipe = RECIPES[request.recipe]
    snapshot = gold.snapshot(project, ("train", "dev"))
    sentences, dev = snapshot.sentences["train"], snapshot.sentences["dev"]
    if not sentences:
        raise UserError("No training sentence is labelled yet. Label a few, or import labels.")
    encoder = settings.load(project).encoder or default_encoder()
    progress(0.0, f"Loading {encoder}")
    base = _load_serving(project)
    if base and base.record.encoder != encoder:
        base = None
    # Quick rounds build on the serving model's tuned encoder; fine-tuning starts afresh.
    tuned_in = base.record.tuned_in if base and not recipe.tunes_encoder else None
    checkpoint = project.cache / "checkpoints" / recipe.name
    started = time.monotonic()
    model = train(
        sentences,
        dev,
        recipe=recipe,
        encoder=str(project.models / tuned_in / "encoder") if tuned_in else encoder,
        cache=project.cache,
        seed=request.seed,
        start_from=base.model if base else None,
        checkpoint=checkpoint,
        progress=portion(progress, 0.0, 0.95),
    )
    folder = f"{time.strftime('%Y%m%d-%H%M%S')}-{recipe.name}-{secrets.token_hex(2)}"
    project.models.mkdir(exist_ok=True)
    model.save(project.models / folder)
    (project.models / folder / "revisions.json").write_text(json.dumps(snapshot.revisions))
    shutil.rmtree(checkpoint, ignore_errors=True)
    _settle_encoder(project, encoder)
    record = ModelRecord(
        folder=folder,
        recipe=recipe.name,
        encoder=encoder,
        tuned_in=folder if recipe.tunes_encoder else tuned_in,
        device=device_name(),
        seed=request.seed,
        schema_id=snapshot.schema,
        changes=snapshot.changes,
        last_revision=snapshot.last_revision,
        sentences=len(sentences),
        words=sum(len(sentence.text.split()) for sentence in sentences),
        seconds=time.monotonic() - started,
        created_at=time.time(),
    )
    progress(0.95, "Comparing it with the serving model")
    return _gate(project, record, dev)


def _gate(project: Project, record: ModelRecord, dev: list[Sentence]) -> ModelRecord:
    current = _load_serving(project)
    labels = Serving(project, record).labels(dev)
    verdict = judge(dev, current.labels(dev) if current else None, labels)
    scores = evaluate(dev, labels) if dev else None
    record = replace(
        record,
        verdict=verdict.reason,
        dev_sentences=len(dev),
        span_f1=scores.spans.micro.f1 if scores else None,
        relation_f1=scores.relations.micro.f1 if scores and scores.relations else None,
    )
    return replace(record, id=models.add(project, record, scores, verdict.serves))


def _load_serving(project: Project) -> Serving | None:
    """The serving model. One that no longer loads must not stand in the way of its successor."""
    record = models.serving(project)
    try:
        return Serving(project, record) if record else None
    except (UserError, OSError) as error:
        _log.warning("The serving model cannot be loaded, so training starts afresh: %s", error)
        return None


def _settle_encoder(project: Project, encoder: str) -> None:
    if not settings.load(project).encoder:
        settings.change(project, encoder=encoder)
        _log.info("No encoder was set, so this project now uses %s (%s).", encoder, device_name())
