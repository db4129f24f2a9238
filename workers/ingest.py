"""Import files or a public data set. A file is stored whole or not at all."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from db import imports, schemas
from db.imports import ImportReport
from db.intake import Intake
from db.project import Project
from db.requests import Ingest
from matsci.documents import Coverage, Document
from matsci.errors import UserError
from matsci.formats.reading import FileResult, read_paths
from matsci.preparation import with_sentences
from matsci.schema import Schema, check_schema, types_used
from matsci.schema_history import Renames
from workers.runner import Progress


def run(project: Project, request: Ingest, progress: Progress) -> ImportReport:
    history = schemas.load(project)
    name = request.name or request.dataset or ", ".join(Path(path).name for path in request.paths)
    import_id = imports.begin(project, name, request.curator, history.version)
    report, schema = ImportReport(), history.schema
    intake = Intake(project, import_id, report)
    try:
        for file in files_of(project, request, progress):
            progress(0.9 * file.fraction, f"Reading {file.name}")
            if file.error or file.skipped:
                report.refused += [file.error] if file.error else []
                report.skipped += [f"{file.name}: {file.skipped}"] if file.skipped else []
                continue
            try:
                documents = [_prepare(document, request) for document in file.documents]
                may_add = request.add_types or not history.schema.spans
                schema = _with_types_of(schema, documents, file, request, may_add)
            except UserError as error:
                report.refused.append(f"{file.name}: {error}")
                continue
            report.files += 1
            intake.notes.update(file.notes)
            for document in documents:
                intake.add(document, file.name)
        progress(0.9, "Storing")
        relabelled = intake.close()
        added = history.schema.missing(schema.coverage)
        report.types_added = sorted(added.spans) + sorted(added.relations)
        report.notes = +intake.notes
        if report.documents or report.labelled or report.suggested or report.types_added:
            imports.finish(project, import_id, schema, relabelled, report)
    finally:
        imports.discard(project, import_id)
    return report


def files_of(project: Project, request: Ingest, progress: Progress) -> Iterator[FileResult]:
    paths = [project.folder / path for path in request.paths]
    if request.dataset is None:
        return read_paths(paths, request.format, request.columns)
    from matsci.datasets import DATASETS, read_dataset

    local_copy = paths[0] if paths else None
    return read_dataset(DATASETS[request.dataset], local_copy, project.cache, progress)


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


def _with_types_of(
    schema: Schema, documents: list[Document], file: FileResult, request: Ingest, may_add: bool
) -> Schema:
    """The schema that this file needs. Types that it may not add are refused."""
    used = types_used(each.labels for document in documents for each in document.annotations)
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
