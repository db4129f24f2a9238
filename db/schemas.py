"""The schema's versions."""

import time

import msgspec
from sqlalchemy import Connection, func, insert, select

from db.codec import encode
from db.project import Project
from db.tables import schemas
from matsci.errors import UserError
from matsci.schema import Schema, check_schema
from matsci.schema_history import Renames, SchemaHistory

_LATEST = select(func.max(schemas.c.id))


def load(project: Project) -> SchemaHistory:
    with project.read() as connection:
        return history(connection)


def history(connection: Connection) -> SchemaHistory:
    # Versions are only ever appended, so each connection keeps what it has read.
    known: SchemaHistory | None = connection.info.get("schemas")
    if known is None or known.version != connection.scalar(_LATEST):
        known = connection.info["schemas"] = SchemaHistory(
            [
                (
                    row.id,
                    msgspec.json.decode(row.body, type=Schema),
                    msgspec.json.decode(row.renames, type=Renames),
                )
                for row in connection.execute(select(schemas).order_by(schemas.c.id))
            ]
        )
    return known


def change(project: Project, schema: Schema, version: int, curator: str = "") -> None:
    """Replace the schema, which the caller read at `version`, with one that keeps every type."""
    with project.write() as connection:
        before = history(connection)
        if before.version != version:
            raise UserError("Somebody changed the schema just now. Look at it and try again.")
        lost = schema.missing(before.schema.coverage)
        if names := sorted(lost.spans | lost.relations):
            raise UserError(f"The new schema lacks {', '.join(names)}. Retire or rename them first.")
        append(connection, schema, curator=curator)


def append(
    connection: Connection, schema: Schema, renames: Renames | None = None, curator: str = ""
) -> int:
    check_schema(schema)
    row = {"body": encode(schema), "renames": encode(renames or Renames()), "curator": curator}
    statement = insert(schemas).values(**row, created_at=time.time()).returning(schemas.c.id)
    return int(connection.execute(statement).scalar_one())
