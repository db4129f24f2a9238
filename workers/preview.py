"""Read files as an import would, and store nothing."""

from collections import Counter

from db.project import Project
from db.requests import FilePreview, Ingest, Preview
from matsci.formats.reading import FileResult
from workers.ingest import files_of
from workers.runner import Progress

_EXCERPT = 300


def run(project: Project, request: Preview, progress: Progress) -> list[FilePreview]:
    previews = []
    reading = Ingest(paths=request.paths, columns=request.columns)
    for file in files_of(project, reading, progress):
        progress(file.fraction, f"Reading {file.name}")
        previews.append(_preview(file))
    return previews


def _preview(file: FileResult) -> FilePreview:
    labelled = [each.labels for document in file.documents for each in document.annotations]
    return FilePreview(
        name=file.name,
        format=file.format or "",
        documents=len(file.documents),
        spans=Counter(span.label for labels in labelled for span in labels.spans),
        relations=Counter(link.label for labels in labelled for link in labels.relations or ()),
        excerpt=file.documents[0].text[:_EXCERPT] if file.documents else "",
        notes=file.notes,
        error=file.error,
        skipped=file.skipped,
    )
