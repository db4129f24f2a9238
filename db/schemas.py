"""The schema's versions."""

import time
from dataclasses import dataclass

import msgspec
from sqlalchemy import Connection, func, insert, select

from db.codec import encode
from db.project import Project
from db.tables import schemas
from matsci.schema import Schema, check_schema
from matsci.schema_history import Renames, SchemaHistory

_LATEST = select(func.max(schemas.c.id))


@dataclass(frozen=True)
class Version:
    number: int
    schema: Schema
    renames: Renames
    curator: str
    created_at: float


def load(project: Project) -> SchemaHistory:
    with project.read() as connection:
        return history(connection)


def history(connection: Connection) -> SchemaHistory:
    # Versions are only ever appended, so each connection keeps what it has read, and looks for a
    # newer one once in each transaction.
    known: SchemaHistory | None
    known, checked_in = connection.info.get("schemas", (None, None))
    is_checked = checked_in is connection.get_transaction()
    if known is None or (not is_checked and known.version != connection.scalar(_LATEST)):
        known = SchemaHistory([(v.number, v.schema, v.renames) for v in _versions(connection)])
    connection.info["schemas"] = (known, connection.get_transaction())
    return known


def add_types(project: Project, other: Schema, curator: str = "") -> None:
    """Add the types of another schema that this project lacks."""
    with project.write() as connection:
        before = history(connection).schema
        if before.merged(other) != before:
            append(connection, before.merged(other), curator=curator)


def versions(project: Project) -> list[Version]:
    """Every version, oldest first."""
    with project.read() as connection:
        return _versions(connection)


def append(
    connection: Connection, schema: Schema, renames: Renames | None = None, curator: str = ""
) -> int:
    check_schema(schema)
    connection.info.pop("schemas", None)
    row = {"body": encode(schema), "renames": encode(renames or Renames()), "curator": curator}
    statement = insert(schemas).values(**row, created_at=time.time()).returning(schemas.c.id)
    return int(connection.execute(statement).scalar_one())


def _versions(connection: Connection) -> list[Version]:
    return [
        Version(
            row.id,
            msgspec.json.decode(row.body, type=Schema),
            msgspec.json.decode(row.renames, type=Renames),
            row.curator,
            row.created_at,
        )
        for row in connection.execute(select(schemas).order_by(schemas.c.id))
    ]
