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
from matsci.formats.reading import FileResult, read_paths
from matsci.formats.spool import in_lots, spooled
from matsci.preparation import with_sentences
from matsci.progress import Progress, portion
from matsci.schema import Schema, check_schema, types_used
from matsci.schema_history import Renames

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
    paths = [project.folder / path for path in request.paths]
    if request.dataset:
        from matsci.datasets import DATASETS, read_dataset

        local_copy = paths[0] if paths else None
        yield from read_dataset(DATASETS[request.dataset], local_copy, project.cache, progress)
        return
    # The folder that holds uploaded files is ours, and means nothing to the user.
    uploaded = len(paths) == 1 and paths[0].is_relative_to(project.uploads)
    ours = f"{paths[0].name}/" if uploaded else ""

    def watch(fraction: float, name: str) -> None:
        progress(fraction, f"Reading {name.removeprefix(ours)}")

    for file in read_paths(paths, request.format, request.columns, watch):
        error = file.error and file.error.removeprefix(ours)
        yield replace(file, name=file.name.removeprefix(ours), error=error)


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
    done = 0.0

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
            schema = _with_types(schema, used, file, request, may_add)
        except UserError as error:
            report.refused.append(f"{file.name}: {error}")
            continue
        report.files += 1
        intake.notes.update(file.notes)
        storing = portion(step, _SPLITTING, 1.0)
        for lot in _watched(documents, storing, f"Storing {file.name}"):
            for document in lot:
                intake.add(document, file.name)
    return schema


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
    annotations = () if request.mode == "text" else document.annotations
    if request.mode == "suggestions" or request.types:
        renames = Renames(request.types, request.types)
        annotations = tuple(
            replace(
                each,
                labels=renames.apply(each.labels),
                suggested=each.suggested or request.mode == "suggestions",
            )
            for each in annotations
        )
    split = request.split or document.split
    if annotations is not document.annotations or split != document.split:
        document = replace(document, annotations=annotations, split=split)
    return with_sentences(document)


def _with_types(
    schema: Schema, used: Coverage, file: FileResult, request: Ingest, may_add: bool
) -> Schema:
    """The schema that this file needs. Types that it may not add are refused."""
    if may_add and file.schema and request.mode != "text" and not request.types:
        schema = schema.merged(file.schema)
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
