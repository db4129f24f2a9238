"""Read files as an import would, and store nothing."""

from collections import Counter
from contextlib import suppress

from db.project import Project
from db.requests import FilePreview, Ingest, Preview
from matsci.errors import UserError
from matsci.formats.base import Source
from matsci.formats.collector import collector_slowed
from matsci.formats.papers.tables import columns_of
from matsci.formats.reading import FileResult
from matsci.progress import Progress
from workers.ingest import files_of

_EXCERPT = 300


def run(project: Project, request: Preview, progress: Progress) -> list[FilePreview]:
    previews = []
    reading = Ingest(paths=request.paths, columns=request.columns)
    with collector_slowed():
        for file in files_of(project, reading, progress):
            progress(file.fraction, f"Reading {file.name}")
            previews.append(_preview(file))
    return previews


def _preview(file: FileResult) -> FilePreview:
    spans: Counter[str] = Counter()
    relations: Counter[str] = Counter()
    for document in file.documents:
        for annotation in document.annotations:
            spans.update([span.label for span in annotation.labels.spans])
            relations.update([link.label for link in annotation.labels.relations or ()])
    return FilePreview(
        name=file.name,
        format=file.format,
        documents=len(file.documents),
        spans=spans,
        relations=relations,
        excerpt=file.documents[0].text[:_EXCERPT] if file.documents else "",
        notes=file.notes,
        error=file.error,
        skipped=file.skipped,
        columns=_columns(file),
    )


def _columns(file: FileResult) -> tuple[str, ...]:
    if file.path and file.format in ("csv", "tsv", "excel"):
        with suppress(UserError):  # The file's own error names the cause.
            return tuple(columns_of(Source(file.path, file.name)))
    return ()
