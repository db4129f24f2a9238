"""A project's unlabelled text, as a whole."""

from sqlalchemy import select

from db.project import Project
from db.tables import sentences, visible

_s = sentences.c


def training_texts(project: Project, count: int) -> list[str]:
    """A random draw of the training split's open sentences."""
    query = select(_s.text).where(_s.state == "open", _s.split == "train", visible(sentences))
    with project.read() as connection:
        return list(connection.scalars(query.order_by(_s.draw).limit(count)))
