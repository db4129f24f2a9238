"""Tag files with the serving model, into one file."""

from collections.abc import Iterator

from db import models, schemas
from db.project import Project
from db.requests import Predict, PredictReport
from matsci.bulk.files import tag_files
from matsci.documents import Document
from matsci.errors import UserError
from matsci.formats.writing import write
from matsci.progress import Progress
from workers.files import read_files
from workers.serving import Serving


def run(project: Project, request: Predict, progress: Progress) -> PredictReport:
    path = project.output(request.output)
    serving = Serving(project, models.require_serving(project))
    refused: list[str] = []

    def documents() -> Iterator[Document]:
        files = read_files(project, request.paths, request.format)
        tagged = tag_files(files, serving.labels, refused, lambda done: progress(done, "Tagging"))
        first = next(tagged, None)
        if first is None:
            raise UserError(refused[0] if refused else "Those paths hold no text to tag.")
        yield first
        yield from tagged

    schema = schemas.load(project).schema
    written = write("jsonl", documents(), schema, path, request.overwrite)
    return PredictReport(written.documents, written.spans, written.relations, refused)
