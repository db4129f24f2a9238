"""Imports: rows are written in batches, appear in one last commit, and can be undone."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, bindparam, delete, exists, func, insert, select, update

from db import revisions, schemas, settings, tables
from db.codec import encode
from db.project import Project, batches, write_batches
from db.tables import documents, imports, sentences, suggestions
from db.triage_tables import marks
from matsci.documents import Split
from matsci.errors import UserError
from matsci.schema import Schema
from matsci.schema_history import Renames
from matsci.wording import counted

_r = tables.revisions.c
_s = sentences.c
_LISTED = 50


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
        lines = [counted(self.files, "files read")]
        lines += [counted(count, what) for what, count in counts.items() if count]
        lines += [f"Types added: {', '.join(self.types_added)}"] if self.types_added else []
        lines += [f"Left out: {why}" for why in self.skipped[:_LISTED]]
        if unlisted := self.skipped[_LISTED:]:
            lines.append(counted(len(unlisted), "more files left out"))
        return lines


@dataclass(frozen=True)
class Import:
    id: int
    name: str
    curator: str
    created_at: float
    report: ImportReport


@dataclass(frozen=True)
class Amendments:
    """What an import changes in older documents, worked out before it takes the write lock.

    `states` has sentences with their state and gold, as they followed from the revisions up to
    number `last_revision`. `splits` has documents with the split that they move to.
    """

    states: Sequence[tuple[int, str, str | None]]
    splits: Sequence[tuple[int, Split]]
    last_revision: int


def begin(project: Project, name: str, curator: str, schema: int) -> int:
    """Start an import. Only one runs at a time, so any other that is unfinished has died."""
    discard(project)
    with project.write() as connection:
        return _add(connection, name, curator, schema, "pending")


def finish(
    project: Project,
    import_id: int,
    schema: Schema,
    amendments: Amendments,
    report: ImportReport,
) -> None:
    """Make the import visible, with the types that it adds and its labels on older sentences."""
    with project.write() as connection:
        this = imports.c.id == import_id
        row = connection.execute(select(imports).where(this, imports.c.status == "pending")).first()
        if row is None:
            raise UserError("The import was taken for dead and discarded. Run it again.")
        if _count_labelled(connection, import_id, "retired", older_only=True):
            raise UserError("A sentence was merged or split during the import. Run it again.")
        version = row.schema_id
        retyped = schemas.history(connection).version != version
        if report.types_added:
            if retyped:
                raise UserError("The schema was changed during the import. Run it again.")
            version = schemas.append(connection, schema, curator=row.curator)
        connection.execute(update(imports).where(this).values(status="done", schema_id=version))
        _amend(connection, amendments, retyped)
        if conflicts := _count_labelled(connection, import_id, "conflict"):
            report.notes["sentences with differing labels, to settle on the Review page"] = (
                conflicts
            )
        connection.execute(update(imports).where(this).values(report=encode(report)))
        settings.bump(connection, "changes", report.labelled)
        settings.bump(connection, "ranked")


def undo(project: Project, import_id: int) -> Counter[str]:
    """Take an import out. A document that has been labelled since stays, with those labels."""
    versions = {each.number: each.schema for each in schemas.versions(project)}
    with project.write() as connection:
        this = imports.c.id == import_id
        row = connection.execute(select(imports).where(this, imports.c.status == "done")).first()
        if row is None:
            raise UserError(f"There is no import {import_id} to undo.")
        kept = _keep_worked_on(connection, row)
        connection.execute(update(imports).where(this).values(status="undone"))
        labelled = select(_r.sentence_id).where(_r.import_id == import_id)
        staying = select(_s.id).where(_s.id.in_(labelled), _s.import_id != import_id)
        revisions.refresh(connection, connection.scalars(staying).all())
        report = msgspec.json.decode(row.report, type=ImportReport)
        removed = connection.scalar(select(func.count()).where(documents.c.import_id == import_id))
        types = _take_back_types(connection, row.schema_id, versions) if report.types_added else 0
        settings.bump(connection, "changes", report.labelled)
        settings.bump(connection, "ranked")
    discard(project, import_id)
    outcome = {
        "documents removed": removed or 0,
        "sentences lost the labels that this import gave them": report.labelled,
        "documents kept for the labels given since": kept,
        "types removed from the schema": types,
    }
    return +Counter(outcome)


def discard(project: Project, import_id: int | None = None) -> None:
    """Delete the hidden rows of this import, or of any, if it is unfinished or undone."""
    hidden = select(imports.c.id).where(imports.c.status.in_(("pending", "undone")))
    if import_id:
        hidden = hidden.where(imports.c.id == import_id)
    for key in (_r.number, suggestions.c.id, _s.id, documents.c.id):
        some = select(key).where(key.table.c.import_id.in_(hidden)).limit(50_000)
        while True:
            with project.read() as connection:
                doomed = connection.scalars(some).all()
            if not doomed:
                break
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


def _amend(connection: Connection, amendments: Amendments, retyped: bool) -> None:
    for batch in batches(amendments.states):
        rows = [{"sentence": key, "state": state, "gold": gold} for key, state, gold in batch]
        connection.execute(update(sentences).where(_s.id == bindparam("sentence")), rows)
    if moves := [{"document": key, "split": split} for key, split in amendments.splits]:
        given = update(documents).values(split_drawn=False)
        connection.execute(given.where(documents.c.id == bindparam("document")), moves)
        connection.execute(update(sentences).where(_s.document_id == bindparam("document")), moves)
    stale = {sentence for sentence, _, _ in amendments.states}
    if not retyped:
        saved_since = select(_r.sentence_id).where(_r.number > amendments.last_revision)
        stale.intersection_update(connection.scalars(saved_since))
    revisions.refresh(connection, stale)


def _count_labelled(
    connection: Connection, import_id: int, state: str, older_only: bool = False
) -> int:
    """How many of the sentences that an import labels are in this state."""
    # The addition keeps SQLite on the index of sentences.
    labelled = exists().where(_r.sentence_id == _s.id, _r.import_id + 0 == import_id)
    query = select(func.count()).where(_s.state == state, labelled)
    return connection.scalar(query.where(_s.import_id != import_id) if older_only else query) or 0


def _keep_worked_on(connection: Connection, row: Row[*tuple[Any, ...]]) -> int:
    """Move an import's documents that others have labelled to an import of their own."""
    worked_on = (
        select(_s.document_id)
        .join(tables.revisions)
        .where(_s.import_id == row.id, _r.status != "skipped")
        .where(_r.import_id.is_(None) | (_r.import_id != row.id))
    )
    marked = (
        select(marks.c.document_id)
        .join(documents)
        .where(documents.c.import_id == row.id, ~marks.c.imported, marks.c.label != "")
    )
    if kept := connection.scalars(worked_on.union(marked)).all():
        home = _add(connection, f"Kept from {row.name}", row.curator, row.schema_id, "done")
        report = encode(ImportReport(documents=len(kept)))
        connection.execute(update(imports).where(imports.c.id == home).values(report=report))
        for batch in batches(kept):
            for key in (documents.c.id, _s.document_id):
                connection.execute(update(key.table).where(key.in_(batch)).values(import_id=home))
    return len(kept)


def _take_back_types(connection: Connection, version: int, versions: Mapping[int, Schema]) -> int:
    """Return to the schema before `version`, if nobody has changed it or labelled under it."""
    later = select(imports.c.id).where(imports.c.schema_id >= version, imports.c.status == "done")
    saved = _r.import_id.is_(None) & (_r.schema_id >= version) & (_r.status != "skipped")
    in_use = (
        exists().where(saved)
        | exists().where(_r.import_id.in_(later))
        | exists().where(suggestions.c.import_id.in_(later))
    )
    now = schemas.history(connection).schema
    if now != versions[version] or connection.scalar(select(in_use)):
        return 0
    before = versions[max(number for number in versions if number < version)]
    gone = before.missing(now.coverage)
    renames = Renames(dict.fromkeys(gone.spans), dict.fromkeys(gone.relations))
    schemas.append(connection, before, renames)
    return len(gone.spans) + len(gone.relations)
