"""Trained models, their scores, and which one serves."""

import time
from dataclasses import asdict, dataclass, fields
from itertools import chain
from typing import Any

import msgspec
from sqlalchemy import Connection, delete, func, insert, select, update

from db import settings, sharing
from db.codec import encode
from db.project import Project
from db.tables import evaluations, models, promotions
from matsci.documents import Split
from matsci.errors import UserError
from matsci.scoring import Evaluation

_KEPT = 5
_m = models.c


@dataclass(frozen=True, kw_only=True)
class ModelRecord:
    """`tuned_in` names the model folder that holds this one's fine-tuned encoder.
    `changes` and `last_revision` say how much of the gold it had seen. The F1 scores are on dev."""

    id: int = 0
    folder: str
    recipe: str
    encoder: str
    tuned_in: str | None = None
    device: str
    seed: int
    schema_id: int
    changes: int
    last_revision: int
    sentences: int
    words: int
    seconds: float
    dev_sentences: int = 0
    span_f1: float | None = None
    relation_f1: float | None = None
    verdict: str = ""
    pruned: bool = False
    created_at: float


_SELECT = select(*(_m[field.name] for field in fields(ModelRecord)))
_SERVING = _SELECT.where(
    _m.id
    == select(promotions.c.model_id).order_by(promotions.c.id.desc()).limit(1).scalar_subquery()
)


def add(project: Project, record: ModelRecord, dev: Evaluation | None, serves: bool) -> int:
    sharing.share_model(project, record)
    row = {name: value for name, value in asdict(record).items() if name != "id"}
    with project.write() as connection:
        model = int(connection.execute(insert(models).values(row).returning(_m.id)).scalar_one())
        if dev:
            _store_evaluation(connection, model, "dev", dev)
        if serves:
            _promote(connection, model, record.verdict)
    _prune(project)
    return model


def promote(project: Project, model: int, reason: str) -> None:
    """Make a model serve. Going back to an earlier one is the same step."""
    with project.write() as connection:
        if not connection.scalar(select(_m.id).where(_m.id == model, ~_m.pruned)):
            raise UserError(f"Model {model} is no longer kept. Choose a later one.")
        _promote(connection, model, reason)


def serving(project: Project) -> ModelRecord | None:
    with project.read() as connection:
        return serving_in(connection)


def serving_in(connection: Connection) -> ModelRecord | None:
    row = connection.execute(_SERVING).first()
    return ModelRecord(**row._asdict()) if row else None


def require_serving(project: Project) -> ModelRecord:
    record = serving(project)
    if record is None:
        raise UserError(f"No model has been trained yet. Run: matsci train {project.folder}")
    return record


def listing(project: Project) -> list[ModelRecord]:
    """Every model, newest first."""
    with project.read() as connection:
        rows = connection.execute(_SELECT.order_by(_m.id.desc()))
        return [ModelRecord(**row._asdict()) for row in rows]


def changes_since_training(connection: Connection, *conditions: Any) -> int:
    """How many gold sentences have changed since the last training, whether or not it serves."""
    seen = connection.scalar(select(func.max(_m.changes)).where(*conditions)) or 0
    return settings.count(connection, "changes") - int(seen)


def store_evaluation(project: Project, model: int, split: Split, result: Evaluation) -> None:
    with project.write() as connection:
        _store_evaluation(connection, model, split, result)


def evaluation(project: Project, model: int, split: Split) -> Evaluation | None:
    this = (evaluations.c.model_id == model, evaluations.c.split == split)
    with project.read() as connection:
        body = connection.scalar(select(evaluations.c.body).where(*this))
    return msgspec.json.decode(body, type=Evaluation) if body else None


def _store_evaluation(connection: Connection, model: int, split: Split, result: Evaluation) -> None:
    this = (evaluations.c.model_id == model, evaluations.c.split == split)
    connection.execute(delete(evaluations).where(*this))
    connection.execute(insert(evaluations).values(model_id=model, split=split, body=encode(result)))


def _promote(connection: Connection, model: int, reason: str) -> None:
    row = {"model_id": model, "reason": reason, "created_at": time.time()}
    connection.execute(insert(promotions).values(row))
    settings.bump(connection, "ranking")


def _prune(project: Project) -> None:
    """Keep the latest models, the latest that served, the last one adopted, the last that took
    long to train, and the encoders that these stand on."""
    with project.write() as connection:
        served = select(promotions.c.model_id).order_by(promotions.c.id.desc()).limit(_KEPT)
        newest = select(_m.id).order_by(_m.id.desc()).limit(_KEPT)
        adopted = newest.where(_m.sentences == 0).limit(1)
        slow = newest.where(_m.recipe != "quick").limit(1)
        kept = {
            key for query in (served, newest, adopted, slow) for key in connection.scalars(query)
        }
        old = update(models).where(~_m.pruned, _m.id.not_in(kept)).values(pruned=True)
        released = connection.execute(old.returning(_m.folder, _m.tuned_in)).all()
        needed = connection.execute(select(_m.folder, _m.tuned_in).where(~_m.pruned)).all()
        connection.execute(delete(evaluations).where(evaluations.c.model_id.not_in(kept)))
    for folder in set(chain(*released)) - set(chain(*needed)) - {None}:
        sharing.remove(project, project.models / folder)
