"""The tables. Times are seconds since 1970, and JSON is stored as text."""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    select,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _column(name: str, kind: Any, *args: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, *args, **{"nullable": False, **options})


def _reference(name: str, target: str, **options: Any) -> Column[int]:
    return _column(name, Integer, ForeignKey(target, ondelete="CASCADE"), **options)


def _numbered(name: str, *columns: Any, key: str = "id") -> Table:
    # An id is never reused: a save in somebody's outbox may still name a deleted row.
    number = _column(key, Integer, primary_key=True)
    return Table(name, metadata, number, *columns, sqlite_autoincrement=True)


settings = Table(
    "settings", metadata, _column("name", Text, primary_key=True), _column("value", Text)
)

counters = Table(
    "counters", metadata, _column("name", Text, primary_key=True), _column("value", Integer)
)

schemas = _numbered(
    "schemas",
    _column("body", Text),
    _column("renames", Text),
    _column("curator", Text),
    _column("created_at", Double),
)

users = _numbered(
    "users",
    _column("name", Text, unique=True),
    _column("role", Text),
    _column("password_hash", Text, nullable=True),
    _column("disabled", Boolean, default=False),
)

credentials = _numbered(
    "credentials",
    _column("digest", Text, unique=True),
    _reference("user_id", "users.id"),
    _column("kind", Text),
    _column("label", Text, default=""),
    _column("created_at", Double),
    _column("expires_at", Double, nullable=True),
)

imports = _numbered(
    "imports",
    _column("name", Text),
    _column("status", Text, index=True),
    _reference("schema_id", "schemas.id"),
    _column("curator", Text),
    _column("report", Text, nullable=True),
    _column("created_at", Double),
)

documents = _numbered(
    "documents",
    _reference("import_id", "imports.id", index=True),
    _column("name", Text, unique=True),
    _column("digest", Text, unique=True),
    _column("split", Text),
    _column("split_drawn", Boolean),
    _column("title", Text),
    _column("doi", Text),
    _column("source", Text),
    _column("meta", Text),
    _column("sections", Text),
    _column("text", Text),
)

# `state` and `gold` are derived from the revisions. `draw` is a fixed random number from 0 to 1.
# `ranking` is the round of ranking that set `priority` and `reason`.
sentences = _numbered(
    "sentences",
    _reference("document_id", "documents.id"),
    _reference("import_id", "imports.id"),
    _column("start", Integer),
    _column("end", Integer),
    _column("split", Text),
    _column("state", Text),
    _column("gold", Text, nullable=True),
    _column("draw", Double),
    _column("priority", Double, default=0.0),
    _column("ranking", Integer, default=0),
    _column("reason", Text, default=""),
    _column("section", Text),
    _column("text", Text),
    Index(None, "document_id", "start"),
    Index(None, "import_id", "state", "gold"),
    Index(None, "state", "split", "draw"),
    Index(None, "state", "ranking"),
)
Index("ix_sentences_queue", sentences.c.state, sentences.c.split, sentences.c.priority.desc())

# `schema_id` says what the type names mean, and `covers` which types were looked for.
# An import's revisions take both from their import, which knows them only when it ends.
revisions = _numbered(
    "revisions",
    _column("id", Text, unique=True),
    _reference("sentence_id", "sentences.id", index=True),
    _reference("import_id", "imports.id", nullable=True, index=True),
    _column("parent", Text, nullable=True),
    _column("curator", Text),
    _column("origin", Text),
    _column("status", Text),
    _column("settles", Boolean),
    _reference("schema_id", "schemas.id", nullable=True),
    _reference("covers", "schemas.id", nullable=True),
    _column("created_at", Double),
    _column("seconds", Double, nullable=True),
    _column("edits", Integer, nullable=True),
    _column("model_id", Integer, nullable=True),
    _column("reason", Text, nullable=True),
    _column("note", Text),
    _column("unknown", Text, nullable=True),
    _column("labels", Text),
    _column("shown", Text, nullable=True),
    Index(None, "curator", "origin", "status"),
    key="number",
)

models = _numbered(
    "models",
    _column("folder", Text, unique=True),
    _column("recipe", Text),
    _column("encoder", Text),
    _column("tuned_in", Text, nullable=True),
    _column("device", Text),
    _column("seed", Integer),
    _reference("schema_id", "schemas.id"),
    _column("changes", Integer),
    _column("last_revision", Integer),
    _column("sentences", Integer),
    _column("words", Integer),
    _column("seconds", Double),
    _column("dev_sentences", Integer),
    _column("span_f1", Double, nullable=True),
    _column("relation_f1", Double, nullable=True),
    _column("verdict", Text),
    _column("pruned", Boolean, default=False),
    _column("created_at", Double),
)

evaluations = Table(
    "evaluations",
    metadata,
    _reference("model_id", "models.id", primary_key=True),
    _column("split", Text, primary_key=True),
    _column("body", Text),
)

promotions = _numbered(
    "promotions",
    _reference("model_id", "models.id"),
    _column("reason", Text),
    _column("created_at", Double),
)

# A sentence has at most one row from a model, and one from each import.
suggestions = _numbered(
    "suggestions",
    _reference("sentence_id", "sentences.id", index=True),
    _reference("model_id", "models.id", nullable=True),
    _reference("import_id", "imports.id", nullable=True, index=True),
    _reference("schema_id", "schemas.id", nullable=True),
    _column("labels", Text),
)

# A term comes from a revision, or else from a term list.
terms = _numbered(
    "terms",
    _column("first_token", Text, index=True),
    _column("words", Text),
    _column("label", Text),
    _column("wrong", Boolean),
    _reference("schema_id", "schemas.id"),
    _column("revision", Integer, nullable=True),
)

leases = Table(
    "leases",
    metadata,
    _reference("sentence_id", "sentences.id", primary_key=True),
    _column("curator", Text),
    _column("tab", Text),
    _column("expires_at", Double),
)

jobs = _numbered(
    "jobs",
    _column("kind", Text),
    _column("lane", Text),
    _column("request", Text),
    _column("status", Text, index=True),
    _column("foreground", Boolean, default=False),
    _column("attempt", Integer, default=0),
    _column("cancelling", Boolean, default=False),
    _column("progress", Double, default=0.0),
    _column("message", Text, default=""),
    _column("error", Text, nullable=True),
    _column("result", Text, nullable=True),
    _column("created_at", Double),
    _column("started_at", Double, nullable=True),
    _column("heartbeat_at", Double, nullable=True),
    _column("finished_at", Double, nullable=True),
)


def visible(table: Table) -> ColumnElement[bool]:
    """Leaves out the rows of an import that has not finished, or was undone."""
    hidden = select(imports.c.id).where(imports.c.status.in_(("pending", "undone")))
    shown = table.c.import_id.not_in(hidden.correlate(None))
    return shown | table.c.import_id.is_(None) if table.c.import_id.nullable else shown
