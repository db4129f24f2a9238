"""A project's own text, labelled or not."""

from sqlalchemy import select

from db.project import Project
from db.sentences import LIVE
from db.tables import sentences, visible


def training_texts(project: Project, count: int) -> list[str]:
    """A random draw of the training split's sentences."""
    query = select(sentences.c.text).where(LIVE, visible(sentences), sentences.c.split == "train")
    with project.read() as connection:
        return list(connection.scalars(query.order_by(sentences.c.draw).limit(count)))
