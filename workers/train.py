"""Train on the gold, and let the gate decide whether the new model serves."""

import json
import logging
import secrets
import shutil
import time
from dataclasses import replace

from db import gold, models, settings, texts
from db.models import ModelRecord
from db.pretraining import located
from db.project import Project
from db.requests import Train
from matsci.documents import Sentence
from matsci.errors import UserError
from matsci.gate import Verdict, judge
from matsci.nn.devices import default_encoder, device_name
from matsci.nn.training import train
from matsci.nn.vectors import WordVectors
from matsci.progress import Progress, portion
from matsci.recipes import RECIPES, Recipe
from matsci.scoring import evaluate
from workers.serving import Serving

_TEXTS = 200_000
_log = logging.getLogger(__name__)


def run(project: Project, request: Train, progress: Progress) -> ModelRecord:
    recipe = RECIPES[request.recipe]
    snapshot = gold.snapshot(project, ("train", "dev"))
    sentences, dev = snapshot.sentences["train"], snapshot.sentences["dev"]
    encoder = settings.load(project).encoder or default_encoder()
    name = WordVectors.name if recipe.vectors else encoder
    progress(0.0, f"Loading {name}")
    before = models.serving(project)
    parent = _loaded(project, _parent(project, recipe, name))
    tuned_in = parent.record.tuned_in if parent else None
    checkpoint = project.cache / "checkpoints" / recipe.name
    started = time.monotonic()
    model = train(
        sentences,
        dev,
        recipe=recipe,
        encoder=str(project.models / tuned_in / "encoder")
        if tuned_in
        else located(project, encoder),
        cache=project.cache,
        seed=request.seed,
        start_from=parent.model if parent else None,
        checkpoint=checkpoint,
        progress=portion(progress, 0.0, 0.95),
        vectors=project.folder / request.vectors if request.vectors else None,
        texts=texts.training_texts(project, _TEXTS)
        if recipe.vectors and not request.vectors
        else (),
    )
    folder = f"{time.strftime('%Y%m%d-%H%M%S')}-{recipe.name}-{secrets.token_hex(2)}"
    record = ModelRecord(
        folder=folder,
        recipe=recipe.name,
        encoder=name,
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
    model.save(project.models / folder)
    (project.models / folder / "revisions.json").write_text(json.dumps(snapshot.revisions))
    if not recipe.vectors:
        _settle_encoder(project, encoder)
    record = _gate(project, record, dev, before)
    shutil.rmtree(checkpoint, ignore_errors=True)
    return record


def _parent(project: Project, recipe: Recipe, encoder: str) -> ModelRecord | None:
    """The model to build on: the one that tuned the serving encoder, or else an adopted one.

    It is never just the last round's, so a label that has been corrected leaves no trace.
    """
    known = [each for each in models.listing(project) if each.encoder == encoder]
    adopted = next((each for each in known if not each.sentences and not each.pruned), None)
    serving = models.serving(project)
    tuned_in = serving.tuned_in if serving and serving in known else None
    if recipe.tunes_encoder or tuned_in is None or (adopted and adopted.tuned_in == tuned_in):
        return adopted
    return next((each for each in known if each.folder == tuned_in), adopted)


def _gate(
    project: Project, record: ModelRecord, dev: list[Sentence], before: ModelRecord | None
) -> ModelRecord:
    current = _loaded(project, models.serving(project))
    labels = Serving(project, record).labels(dev)
    verdict = judge(dev, current.labels(dev) if current else None, labels)
    tuned_meanwhile = current and current.record.tuned_in != (before.tuned_in if before else None)
    if tuned_meanwhile and not RECIPES[record.recipe].slow:
        verdict = Verdict(False, "It does not serve: another encoder took over while it trained.")
    scores = evaluate(dev, labels) if dev else None
    record = replace(
        record,
        verdict=verdict.reason,
        dev_sentences=len(dev),
        span_f1=scores.spans.micro.f1 if scores else None,
        relation_f1=scores.relations.micro.f1 if scores and scores.relations else None,
    )
    return replace(record, id=models.add(project, record, scores, verdict.serves))


def _loaded(project: Project, record: ModelRecord | None) -> Serving | None:
    """A model that no longer loads must not stand in the way of its successor."""
    if record is None:
        return None
    try:
        return Serving(project, record)
    except UserError as error:
        _log.warning("Model %d is passed over: %s", record.id, error)
        return None


def _settle_encoder(project: Project, encoder: str) -> None:
    if not settings.load(project).encoder:
        settings.change(project, encoder=encoder)
        _log.info("No encoder was set, so this project now uses %s (%s).", encoder, device_name())
