"""The tables. Times are seconds since 1970, and JSON is stored as text."""

from typing import Any

from sqlalchemy import (
    BigInteger,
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
# SQLite numbers rows only for a column of the very type INTEGER, which has 64 bits there.
ID = BigInteger().with_variant(Integer, "sqlite")


def column(name: str, kind: Any, *args: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, *args, **{"nullable": False, **options})


def reference(name: str, target: str, **options: Any) -> Column[int]:
    return column(name, ID, ForeignKey(target, ondelete="CASCADE"), **options)


def numbered(name: str, *columns: Any, key: str = "id") -> Table:
    # An id is never reused: a save in somebody's outbox may still name a deleted row.
    number = column(key, ID, primary_key=True)
    return Table(name, metadata, number, *columns, sqlite_autoincrement=True)


settings = Table(
    "settings", metadata, column("name", Text, primary_key=True), column("value", Text)
)

counters = Table(
    "counters", metadata, column("name", Text, primary_key=True), column("value", Integer)
)

schemas = numbered(
    "schemas",
    column("body", Text),
    column("renames", Text),
    column("curator", Text),
    column("created_at", Double),
)

users = numbered(
    "users",
    column("name", Text, unique=True),
    column("role", Text),
    column("password_hash", Text, nullable=True),
    column("disabled", Boolean, default=False),
)

credentials = numbered(
    "credentials",
    column("digest", Text, unique=True),
    reference("user_id", "users.id"),
    column("kind", Text),
    column("label", Text, default=""),
    column("created_at", Double),
    column("expires_at", Double, nullable=True),
)

imports = numbered(
    "imports",
    column("name", Text),
    column("status", Text, index=True),
    reference("schema_id", "schemas.id"),
    column("curator", Text),
    column("report", Text, nullable=True),
    column("created_at", Double),
)

documents = numbered(
    "documents",
    reference("import_id", "imports.id"),
    column("name", Text, unique=True),
    column("digest", Text, unique=True),
    column("split", Text),
    column("split_drawn", Boolean),
    column("title", Text),
    column("doi", Text),
    column("source", Text),
    column("meta", Text),
    column("sections", Text),
    column("text", Text),
    Index(None, "import_id", "split"),
)

# `state` and `gold` are derived from the revisions. `draw` is a fixed random number from 0 to 1.
# `ranking` is the round of ranking that set `priority` and `reason`.
sentences = numbered(
    "sentences",
    reference("document_id", "documents.id"),
    reference("import_id", "imports.id"),
    column("start", Integer),
    column("end", Integer),
    column("split", Text),
    column("state", Text),
    column("gold", Text, nullable=True),
    column("draw", Double),
    column("priority", Double, default=0.0),
    column("ranking", Integer, default=0),
    column("reason", Text, default=""),
    column("section", Text),
    column("text", Text),
    Index(None, "document_id", "start"),
    Index(None, "import_id"),
    Index(None, "state", "ranking"),
)
Index("ix_sentences_queue", sentences.c.state, sentences.c.split, sentences.c.priority.desc())
# Each random key dirties a page of its own, so only the splits that are drawn from are indexed.
_DRAWN = (sentences.c.split == "dev") | (sentences.c.split == "test")
Index(
    "ix_sentences_drawn",
    *(sentences.c.state, sentences.c.split, sentences.c.draw),
    sqlite_where=_DRAWN,
    postgresql_where=_DRAWN,
)

# How many sentences there are of each sort, so that counting costs the same at any size.
# Triggers on `sentences` keep it, and nothing else writes to it.
tallies = Table(
    "tallies",
    metadata,
    column("import_id", ID, primary_key=True),
    column("split", Text, primary_key=True),
    column("state", Text, primary_key=True),
    column("has_gold", Boolean, primary_key=True),
    column("sentences", Integer),
)

# `schema_id` says what the type names mean, and `covers` which types were looked for.
# An import's revisions take both from their import, which knows them only when it ends.
revisions = numbered(
    "revisions",
    column("id", Text, unique=True),
    reference("sentence_id", "sentences.id", index=True),
    reference("import_id", "imports.id", nullable=True, index=True),
    column("parent", Text, nullable=True),
    column("curator", Text),
    column("origin", Text),
    column("status", Text),
    column("settles", Boolean),
    reference("schema_id", "schemas.id", nullable=True),
    reference("covers", "schemas.id", nullable=True),
    column("created_at", Double),
    column("seconds", Double, nullable=True),
    column("edits", Integer, nullable=True),
    column("model_id", ID, nullable=True),
    column("reason", Text, nullable=True),
    column("note", Text),
    column("unknown", Text, nullable=True),
    column("labels", Text),
    column("shown", Text, nullable=True),
    Index(None, "curator", "origin", "status"),
    key="number",
)

models = numbered(
    "models",
    column("folder", Text, unique=True),
    column("recipe", Text),
    column("encoder", Text),
    column("tuned_in", Text, nullable=True),
    column("device", Text),
    column("seed", Integer),
    reference("schema_id", "schemas.id"),
    column("changes", Integer),
    column("last_revision", ID),
    column("sentences", Integer),
    column("words", Integer),
    column("seconds", Double),
    column("dev_sentences", Integer),
    column("span_f1", Double, nullable=True),
    column("relation_f1", Double, nullable=True),
    column("verdict", Text),
    column("pruned", Boolean, default=False),
    column("created_at", Double),
)

evaluations = Table(
    "evaluations",
    metadata,
    reference("model_id", "models.id", primary_key=True),
    column("split", Text, primary_key=True),
    column("body", Text),
)

promotions = numbered(
    "promotions",
    reference("model_id", "models.id"),
    column("reason", Text),
    column("created_at", Double),
)

# A sentence has at most one row from a model, and one from each import.
suggestions = numbered(
    "suggestions",
    reference("sentence_id", "sentences.id", index=True),
    reference("model_id", "models.id", nullable=True),
    reference("import_id", "imports.id", nullable=True, index=True),
    reference("schema_id", "schemas.id", nullable=True),
    column("labels", Text),
)

# A term comes from a revision, or else from a term list.
terms = numbered(
    "terms",
    column("first_token", Text, index=True),
    column("words", Text),
    column("label", Text),
    column("wrong", Boolean),
    reference("schema_id", "schemas.id"),
    column("revision", ID, nullable=True),
)

leases = Table(
    "leases",
    metadata,
    reference("sentence_id", "sentences.id", primary_key=True),
    column("curator", Text),
    column("tab", Text),
    column("expires_at", Double),
)

jobs = numbered(
    "jobs",
    column("kind", Text),
    column("lane", Text),
    column("request", Text),
    column("status", Text, index=True),
    column("foreground", Boolean, default=False),
    column("attempt", Integer, default=0),
    column("cancelling", Boolean, default=False),
    column("progress", Double, default=0.0),
    column("message", Text, default=""),
    column("error", Text, nullable=True),
    column("result", Text, nullable=True),
    column("created_at", Double),
    column("started_at", Double, nullable=True),
    column("heartbeat_at", Double, nullable=True),
    column("finished_at", Double, nullable=True),
)


def visible(table: Table) -> ColumnElement[bool]:
    """Leaves out the rows of an import that has not finished, or was undone."""
    hidden = select(imports.c.id).where(imports.c.status.in_(("pending", "undone")))
    shown = table.c.import_id.not_in(hidden.correlate(None))
    return shown | table.c.import_id.is_(None) if table.c.import_id.nullable else shown
