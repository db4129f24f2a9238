"""Changing the schema under labels that already exist."""

from sqlalchemy import func, select

from db import revisions, schemas, settings, tables
from db.project import Project
from matsci.errors import UserError
from matsci.schema_changes import Change
from matsci.schema_history import Renames

_SENTENCE = tables.revisions.c.sentence_id
_REVISED_TWICE = select(_SENTENCE).group_by(_SENTENCE).having(func.count() > 1)


def apply(project: Project, change: Change, version: int, curator: str) -> None:
    """Store a change that was made to the schema as it stood at `version`."""
    schema, renames = change
    with project.write() as connection:
        if schemas.history(connection).version != version:
            raise UserError("Somebody changed the schema just now. Look at it and try again.")
        schemas.append(connection, schema, renames, curator)
        settings.bump(connection, "ranking")
        if renames == Renames():
            return
        # Two opinions can come to agree, or to differ, under the new names.
        revisions.refresh(connection, list(connection.scalars(_REVISED_TWICE)))
        settings.bump(connection, "changes", settings.current(connection).retrain_every)
