"""Tag a literature into a folder of parts, here or on a Dask cluster."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from db import models
from db.packages import Package
from db.project import Project
from db.requests import Bulk, PredictReport
from matsci.bulk.cluster import tag_on_cluster
from matsci.bulk.parts import tag_part
from matsci.bulk.plan import File, Part, model_folder, plan, workspace
from matsci.errors import UserError
from matsci.formats.walking import listed
from matsci.progress import Progress, portion
from workers import package


def run(project: Project, request: Bulk, progress: Progress) -> PredictReport:
    output = project.folder / request.output
    is_taken = output.is_file() or any(output.glob("*"))
    if is_taken and not workspace(output).exists():
        raise UserError(f"{output} already holds something else. Choose another folder.")
    found = listed([project.folder / path for path in request.paths])
    wanted = [each for each in found if not each.skipped and not each.path.is_relative_to(output)]
    files = [File.of(each) for each in wanted if not each.error]
    refused = [f"{each.name}: {each.error}" for each in wanted if each.error]
    if not files:
        raise UserError(refused[0] if refused else "Those paths hold no text to tag.")
    notes = list(_begin(project, output, portion(progress, 0.0, 0.01)))
    parts = plan(output, request.output_format, files)
    due = [part for part in parts if part.outcome() is None]
    if len(due) < len(parts):
        notes.append(f"{len(parts) - len(due):,} of {len(parts):,} parts were already done.")
    if request.scheduler:
        counts = tag_on_cluster(request.scheduler, due, request.format)
    else:
        counts = _tag_here(due, request.format)
    for done in counts:
        progress(done / len(due), f"Tagging, {done:,} of {len(due):,} parts")
    shutil.rmtree(workspace(output) / "partial", ignore_errors=True)
    outcomes = [outcome for part in parts if (outcome := part.outcome())]
    return PredictReport(
        sum(each.documents for each in outcomes),
        sum(each.spans for each in outcomes),
        sum(each.relations for each in outcomes),
        refused + [line for each in outcomes for line in each.refused],
        notes,
    )


def _tag_here(parts: Sequence[Part], format: str | None) -> Iterator[int]:
    for done, part in enumerate(parts):
        yield done
        tag_part(part, format)


def _begin(project: Project, output: Path, progress: Progress) -> Iterator[str]:
    """Give a new output the serving model. One that was begun keeps its own, and says so."""
    serving, named = models.require_serving(project), workspace(output) / "model.txt"
    if not model_folder(output).exists():
        workspace(output).mkdir(parents=True, exist_ok=True)
        named.write_text(serving.folder)
        package.run(project, Package(str(model_folder(output))), progress)
    elif named.read_text() != serving.folder:
        yield "This folder keeps the model that it was begun with. For the latest, use a new one."
