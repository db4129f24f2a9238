"""Sentences that wait for a second curator."""

from sqlalchemy import select

from db import revisions
from db.project import Project
from db.tables import sentences


def follow_share(project: Project) -> None:
    """Stop waiting on those that fall outside the share as it is now set."""
    waiting = select(sentences.c.id).where(sentences.c.state == "twice")
    with project.write() as connection:
        revisions.refresh(connection, list(connection.scalars(waiting)))
