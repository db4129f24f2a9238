"""Start a project from another project's serving model."""

import shutil
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from db import models, schemas, settings, sharing
from db.models import ModelRecord
from db.opening import open_project
from db.project import Project
from db.requests import Adopt
from matsci.errors import UserError
from matsci.nn.encoders import shared_encoder
from matsci.nn.model import Model
from matsci.progress import Progress
from matsci.recipes import RECIPES
from matsci.schema import Schema
from workers.serving import Serving


def run(project: Project, request: Adopt, progress: Progress) -> ModelRecord:
    with closing(open_project(Path(request.source))) as source:
        theirs = models.require_serving(source)
        if any(record.folder == theirs.folder for record in models.listing(project)):
            raise UserError("This project has already taken that model.")
        encoder = _encoder_here(project, source, theirs)
        progress(0.2, "Copying the model")
        serving = Serving(source, theirs)
    _copy(project, source, theirs, serving.model, encoder)
    if schemas.load(project).schema == Schema():
        schemas.add_types(project, serving.schema)
    if not RECIPES[theirs.recipe].vectors:
        settings.change(project, encoder=encoder)
    history = schemas.load(project)
    verdict = f'Taken from the project "{source.folder.name}".'
    if history.schema.coverage.spans.isdisjoint(serving.model.network.inventory.spans):
        verdict += " It knows none of this project's types, so it suggests nothing until trained."
    record = ModelRecord(
        folder=theirs.folder,
        recipe=theirs.recipe,
        encoder=encoder,
        tuned_in=theirs.folder if theirs.tuned_in else None,
        device=theirs.device,
        seed=theirs.seed,
        schema_id=history.version,
        changes=0,
        last_revision=0,
        sentences=0,
        words=0,
        seconds=0.0,
        verdict=verdict,
        created_at=time.time(),
    )
    return replace(record, id=models.add(project, record, None, serves=True))


def _encoder_here(project: Project, source: Project, theirs: ModelRecord) -> str:
    """What this project is to call the model's encoder."""
    name, own = theirs.encoder, settings.load(project).encoder
    if sharing.is_inside(name):
        name += f"-{settings.load(source).project_id}"  # Every project numbers its own from 1.
    if own not in ("", name) and not RECIPES[theirs.recipe].vectors:
        raise UserError(
            f"That model uses {theirs.encoder}, and this project {own}. "
            "Clear this project's encoder in Settings, and try again."
        )
    return name


def _copy(
    project: Project, source: Project, theirs: ModelRecord, model: Model, encoder: str
) -> None:
    """Save the model under its types' present names, with all that it needs from `source`."""
    if sharing.is_inside(encoder):
        copy = project.folder / encoder
        shutil.copytree(source.folder / theirs.encoder, copy, dirs_exist_ok=True)
        if not theirs.tuned_in:
            model = replace(model, encoder=shared_encoder(str(copy)))
    folder = project.models / theirs.folder
    shutil.rmtree(folder, ignore_errors=True)  # An earlier attempt may have been killed.
    if theirs.tuned_in:
        model.save_standalone(folder)
    else:
        model.save(folder)
    shutil.copy(source.models / theirs.folder / "revisions.json", folder)
