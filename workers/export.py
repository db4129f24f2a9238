"""Write the project's labels in one of the formats."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from db import corpus, gold, schemas, versions
from db.project import Project
from db.requests import Export
from matsci.documents import Document
from matsci.errors import UserError
from matsci.formats.base import WriteReport
from matsci.formats.collector import collector_slowed
from matsci.formats.writing import write
from matsci.progress import Progress


def run(project: Project, request: Export, progress: Progress) -> WriteReport:
    path = project.output(request.path)
    notes: Counter[str] = Counter()
    total = sum(counts.documents for counts in corpus.by_split(project).values())
    if request.version:
        schema, selected = versions.contents(project, request.version, request.selection)
    else:
        _check_curators(project, request.selection.curators)
        schema = schemas.load(project).schema
        selected = gold.documents(project, request.selection, notes)

    def documents() -> Iterator[Document]:
        for done, document in enumerate(selected):
            if done % 200 == 0:
                progress(min(done / max(total, 1), 1.0), f"Exporting, {done:,} documents so far")
            yield document

    with collector_slowed():
        report = write(request.format, documents(), schema, path, request.overwrite)
    return replace(report, notes=notes + Counter(report.notes))


def _check_curators(project: Project, names: tuple[str, ...]) -> None:
    known = corpus.curators(project) if names else []
    if unknown := [name for name in names if name and name not in known]:
        others = ", ".join(known) or "nobody"
        raise UserError(f'Nobody called "{unknown[0]}" has labelled here. These have: {others}.')
