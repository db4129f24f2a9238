"""Export the serving model, with its encoder, schema and card."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from db import models
from db.models import ModelRecord
from db.packages import Package
from db.project import Project
from matsci.documents import SPLITS
from matsci.errors import UserError
from matsci.model_card import CARD_FILE, SCHEMA_FILE, Origin, model_card
from matsci.progress import Progress
from matsci.schemas import dump_schema
from workers.serving import Serving


def run(project: Project, request: Package, progress: Progress) -> ModelRecord:
    target = project.folder / request.path
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise UserError(f"{target} already exists. Choose another name.")
    record = models.require_serving(project)
    progress(0.1, "Loading the model")
    serving = Serving(project, record)
    progress(0.5, "Writing the model")
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".matsci-partial-", dir=target.parent) as stage:
        folder = written = Path(stage, target.name.removesuffix(".zip") or "model")
        serving.model.save_standalone(folder)
        (folder / SCHEMA_FILE).write_text(dump_schema(serving.schema), encoding="utf-8")
        (folder / CARD_FILE).write_text(_card(project, serving, folder.name), encoding="utf-8")
        if target.suffix == ".zip":
            progress(0.7, "Packing the model")
            written = Path(shutil.make_archive(str(folder), "zip", stage, folder.name))
        written.replace(target)
    return record


def _card(project: Project, serving: Serving, name: str) -> str:
    record = serving.record
    # An encoder's folder would say where its owner keeps their files.
    is_folder = record.encoder.startswith(".") or Path(record.encoder).is_absolute()
    encoder = Path(record.encoder).name if is_folder else record.encoder
    origin = Origin(record.recipe, encoder, record.seed, record.sentences, record.created_at)
    scores = {s: found for s in SPLITS if (found := models.evaluation(project, record.id, s))}
    return model_card(name, origin, serving.schema, scores)
