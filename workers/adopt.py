"""Start a project from another project's serving model."""

import shutil
import time
from dataclasses import replace
from pathlib import Path

from db import models, schemas, settings, sharing
from db.models import ModelRecord
from db.opening import open_project
from db.project import Project
from db.requests import Adopt
from matsci.errors import UserError
from matsci.progress import Progress
from matsci.schema import Schema


def run(project: Project, request: Adopt, progress: Progress) -> ModelRecord:
    source = open_project(Path(request.source))
    theirs = models.require_serving(source)
    if any(record.folder == theirs.folder for record in models.listing(project)):
        raise UserError("This project has already taken that model.")
    encoder = settings.load(project).encoder or theirs.encoder
    if encoder != theirs.encoder:
        raise UserError(
            f"That model uses {theirs.encoder}. Set this project's encoder to the same."
        )
    if schemas.load(project).schema == Schema():
        schemas.add_types(project, schemas.load(source).schema)
    progress(0.2, "Copying the model")
    sharing.fetch_model(source, theirs)
    for folder in {theirs.folder, theirs.tuned_in or theirs.folder}:
        shutil.copytree(source.models / folder, project.models / folder, dirs_exist_ok=True)
    settings.change(project, encoder=encoder)
    record = ModelRecord(
        folder=theirs.folder,
        recipe=theirs.recipe,
        encoder=encoder,
        tuned_in=theirs.tuned_in,
        device=theirs.device,
        seed=theirs.seed,
        schema_id=schemas.load(project).version,
        changes=0,
        last_revision=0,
        sentences=0,
        words=0,
        seconds=0.0,
        verdict=f'Taken from the project "{source.folder.name}".',
        created_at=time.time(),
    )
    return replace(record, id=models.add(project, record, None, serves=True))
