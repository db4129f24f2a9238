"""Imports: rows are written in batches, appear in one last commit, and can be undone."""

import time
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

import msgspec
from sqlalchemy import Connection, Select, delete, func, insert, select, update

from db import revisions, schemas, settings, tables
from db.codec import encode
from db.project import Project, write_batches
from db.tables import documents, imports, sentences, suggestions
from matsci.errors import UserError
from matsci.schema import Schema


@dataclass
class ImportReport:
    """`refused` has one line for each file of which nothing was stored."""

    files: int = 0
    documents: int = 0
    duplicates: int = 0
    sentences: int = 0
    labelled: int = 0
    suggested: int = 0
    types_added: list[str] = field(default_factory=list)
    notes: dict[str, int] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        """The report in words, without the refusals."""
        counts = {
            "new documents": self.documents,
            "new sentences": self.sentences,
            "sentences labelled": self.labelled,
            "sentences given suggestions": self.suggested,
            "duplicate documents, whose text is stored once": self.duplicates,
            **self.notes,
        }
        lines = [f"{self.files:,} files read"]
        lines += [f"{count:,} {what}" for what, count in counts.items() if count]
        lines += [f"Types added: {', '.join(self.types_added)}"] if self.types_added else []
        return lines + [f"Left out: {why}" for why in self.skipped]


@dataclass(frozen=True)
class Import:
    id: int
    name: str
    curator: str
    created_at: float
    report: ImportReport


def begin(project: Project, name: str, curator: str, schema: int) -> int:
    """Start an import. Only one runs at a time, so any other that is unfinished has died."""
    discard(project)
    with project.write() as connection:
        return _add(connection, name, curator, schema, "pending")


def finish(
    project: Project,
    import_id: int,
    schema: Schema,
    relabelled: Collection[int],
    report: ImportReport,
) -> None:
    """Make the import visible, with the types that it adds and its labels on older sentences."""
    with project.write() as connection:
        this = imports.c.id == import_id
        row = connection.execute(select(imports).where(this, imports.c.status == "pending")).first()
        if row is None:
            raise UserError("The import was taken for dead and discarded. Run it again.")
        version = row.schema_id
        if report.types_added:
            if schemas.history(connection).version != version:
                raise UserError("The schema was changed during the import. Run it again.")
            version = schemas.append(connection, schema, curator=row.curator)
        connection.execute(update(imports).where(this).values(status="done", schema_id=version))
        revisions.refresh(connection, relabelled)
        clashes = (sentences.c.id.in_(_labelled_by(import_id)), sentences.c.state == "conflict")
        if conflicts := connection.scalar(select(func.count()).where(*clashes)):
            report.notes["sentences now have differing labels, to settle on the Review page"] = conflicts
        connection.execute(update(imports).where(this).values(report=encode(report)))
        settings.bump(connection, "changes", report.labelled)
        settings.bump(connection, "ranked")


def undo(project: Project, import_id: int) -> Counter[str]:
    """Take an import out. A document that has been labelled since stays, with those labels."""
    said = tables.revisions.c
    with project.write() as connection:
        this = imports.c.id == import_id
        row = connection.execute(select(imports).where(this, imports.c.status == "done")).first()
        if row is None:
            raise UserError(f"There is no import {import_id} to undo.")
        worked_on = (
            select(sentences.c.document_id)
            .join(tables.revisions)
            .where(sentences.c.import_id == import_id, said.status != "skipped")
            .where(said.import_id.is_(None) | (said.import_id != import_id))
        )
        kept = set(connection.scalars(worked_on))
        if kept:
            home = _add(connection, f"Kept from {row.name}", row.curator, row.schema_id, "done")
            for table, column in ((documents, documents.c.id), (sentences, sentences.c.document_id)):
                moved = update(table).where(table.c.import_id == import_id, column.in_(worked_on))
                connection.execute(moved.values(import_id=home))
            report = encode(ImportReport(documents=len(kept)))
            connection.execute(update(imports).where(imports.c.id == home).values(report=report))
        connection.execute(update(imports).where(this).values(status="undone"))
        labelled = _labelled_by(import_id)
        staying = select(sentences.c.id).where(
            sentences.c.id.in_(labelled), sentences.c.import_id != import_id
        )
        revisions.refresh(connection, list(connection.scalars(staying)))
        lost = connection.scalar(select(func.count()).select_from(labelled.subquery())) or 0
        removed = connection.scalar(select(func.count()).where(documents.c.import_id == import_id))
        settings.bump(connection, "changes", lost)
        settings.bump(connection, "ranked")
    discard(project, import_id)
    outcome = {
        "documents removed": removed or 0,
        "sentences lost the labels that this import gave them": lost,
        "documents kept, because they have been labelled since": len(kept),
    }
    return +Counter(outcome)


def discard(project: Project, import_id: int | None = None) -> None:
    """Delete the hidden rows of this import, or of any, if it is unfinished or undone."""
    hidden = select(imports.c.id).where(imports.c.status.in_(("pending", "undone")))
    if import_id:
        hidden = hidden.where(imports.c.id == import_id)
    for key in (tables.revisions.c.number, suggestions.c.id, sentences.c.id, documents.c.id):
        with project.read() as connection:
            doomed = list(connection.scalars(select(key).where(key.table.c.import_id.in_(hidden))))
        for connection, batch in write_batches(project, doomed):
            connection.execute(delete(key.table).where(key.in_(batch)))
    with project.write() as connection:
        connection.execute(delete(imports).where(imports.c.id.in_(hidden)))


def listing(project: Project) -> list[Import]:
    query = select(imports).where(imports.c.status == "done").order_by(imports.c.id.desc())
    with project.read() as connection:
        return [
            Import(
                row.id,
                row.name,
                row.curator,
                row.created_at,
                msgspec.json.decode(row.report, type=ImportReport),
            )
            for row in connection.execute(query)
        ]


def _add(connection: Connection, name: str, curator: str, schema: int, status: str) -> int:
    row = {"name": name, "curator": curator, "schema_id": schema, "status": status}
    statement = insert(imports).values(**row, created_at=time.time()).returning(imports.c.id)
    return int(connection.execute(statement).scalar_one())


def _labelled_by(import_id: int) -> Select[int]:
    said = tables.revisions.c
    return select(said.sentence_id).where(said.import_id == import_id).distinct()
