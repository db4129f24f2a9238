"""Import files or a public data set. A file is stored whole or not at all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from db import imports, schemas
from db.imports import ImportReport
from db.intake import Intake
from db.project import Project
from db.requests import Ingest
from matsci.documents import Coverage, Document
from matsci.errors import UserError
from matsci.formats.collector import collector_slowed
from matsci.formats.reading import FileResult
from matsci.formats.spool import in_lots, spooled
from matsci.preparation import with_sentences
from matsci.progress import Progress, portion
from matsci.respelling import respellings
from matsci.schema import Schema, check_schema, types_used
from matsci.schema_history import Renames
from workers.files import read_files

_READING, _SPLITTING = 0.3, 0.5
"""How much of a file's time has passed when each of these steps ends."""


def run(project: Project, request: Ingest, progress: Progress) -> ImportReport:
    history = schemas.load(project)
    name = request.name or request.dataset or ", ".join(Path(path).name for path in request.paths)
    import_id = imports.begin(project, name, request.curator, history.version)
    report = ImportReport()
    try:
        with collector_slowed():
            intake = Intake(project, import_id, report)
            schema = _take_files(project, request, history.schema, intake, report, progress)
            amendments = intake.close(schema.coverage)
        added = history.schema.missing(schema.coverage)
        report.types_added = sorted(added.spans) + sorted(added.relations)
        report.notes = +intake.notes
        progress(1.0, "Finishing")
        if report.documents or report.labelled or report.suggested or report.types_added:
            imports.finish(project, import_id, schema, amendments, report)
    finally:
        imports.discard(project, import_id)
    return report


def files_of(project: Project, request: Ingest, progress: Progress) -> Iterator[FileResult]:
    if not request.dataset:
        return read_files(project, request.paths, request.format, request.columns, progress)
    from matsci.datasets import DATASETS, read_dataset

    local_copy = project.folder / request.paths[0] if request.paths else None
    return read_dataset(DATASETS[request.dataset], local_copy, project.cache, progress)


def _take_files(
    project: Project,
    request: Ingest,
    schema: Schema,
    intake: Intake,
    report: ImportReport,
    progress: Progress,
) -> Schema:
    """Pass every good file to the intake, and return the schema that they need."""
    may_add = request.add_types or not schema.spans
    done, unseen = 0.0, set(request.types)

    def reading(fraction: float, message: str) -> None:
        progress(done + (fraction - done) * _READING, message)

    for file in files_of(project, request, reading):
        step, done = portion(progress, done, file.fraction), file.fraction
        step(_READING, f"Reading {file.name}")
        if file.error or file.skipped:
            report.refused += [file.error] if file.error else []
            report.skipped += [f"{file.name}: {file.skipped}"] if file.skipped else []
            continue
        try:
            documents, used = _prepared(file, request, portion(step, _READING, _SPLITTING))
            declared = None if request.mode == "text" or request.types else file.schema
            respelt = respellings(schema.coverage, used, (declared or Schema()).coverage)
            if respelt != Renames():
                documents = spooled(_renamed(document, respelt) for document in documents)
                used, declared = respelt.cover(used), None
            schema = _with_types(schema, used, declared, may_add)
        except UserError as error:
            report.refused.append(f"{file.name}: {error}")
            continue
        report.files += 1
        intake.notes.update(file.notes)
        for old, new in (*respelt.spans.items(), *respelt.relations.items()):
            intake.notes[f'files in which "{old}" was read as "{new}"'] += 1
        unseen -= _types_in(file.documents) if unseen else set()
        storing = portion(step, _SPLITTING, 1.0)
        for lot in _watched(documents, storing, f"Storing {file.name}"):
            for document in lot:
                intake.add(document, file.name)
    if unseen and report.files:
        intake.notes[f"mapped types that no file uses ({', '.join(sorted(unseen))})"] = len(unseen)
    return schema


def _types_in(documents: Sequence[Document]) -> frozenset[str]:
    used = types_used(each.labels for document in documents for each in document.annotations)
    return used.spans | used.relations


def _watched(
    documents: Sequence[Document], progress: Progress, message: str
) -> Iterator[list[Document]]:
    done = 0
    for lot in in_lots(documents):
        progress(done / len(documents), message)
        done += len(lot)
        yield lot


def _prepared(
    file: FileResult, request: Ingest, progress: Progress
) -> tuple[Sequence[Document], Coverage]:
    """All of a file's documents as they will be stored, and the types that they use."""
    spans: set[str] = set()
    relations: set[str] = set()

    def documents() -> Iterator[Document]:
        for lot in _watched(file.documents, progress, f"Splitting {file.name} into sentences"):
            ready = [_prepare(document, request) for document in lot]
            used = types_used(each.labels for document in ready for each in document.annotations)
            spans.update(used.spans)
            relations.update(used.relations)
            yield from ready

    return spooled(documents()), Coverage(frozenset(spans), frozenset(relations))


def _prepare(document: Document, request: Ingest) -> Document:
    if request.mode == "text":
        document = replace(document, annotations=())
    elif request.mode == "suggestions":
        offered = (replace(each, suggested=True) for each in document.annotations)
        document = replace(document, annotations=tuple(offered))
    if request.types:
        document = _renamed(document, Renames(request.types, request.types))
    if request.split:
        document = replace(document, split=request.split)
    return with_sentences(document)


def _renamed(document: Document, renames: Renames) -> Document:
    renamed = (replace(each, labels=renames.apply(each.labels)) for each in document.annotations)
    return replace(document, annotations=tuple(renamed))


def _with_types(schema: Schema, used: Coverage, declared: Schema | None, may_add: bool) -> Schema:
    """The schema that a file needs. Types that it may not add are refused."""
    if may_add and declared:
        schema = schema.merged(declared)
    unknown = schema.missing(used)
    if unknown == Coverage():
        return schema
    if not may_add:
        names = ", ".join(sorted(unknown.spans) + sorted(unknown.relations))
        raise UserError(
            f"the schema has no type {names}. Add it on the Schema page or with --add-types, "
            "or map it to another with --map OLD=NEW."
        )
    schema = schema.extended(used)
    check_schema(schema)
    return schema
