"""How much correcting the suggestions have needed."""

from sqlalchemy import func, select

from db.project import Project
from db.tables import revisions, sentences

_POINTS = 40
_LEAST_STEP = 5


def edits_over_time(project: Project) -> list[tuple[int, float]]:
    """Sentences corrected so far, and the mean number of edits in the latest stretch of them.

    Only first saves of training sentences count: some others are shown without suggestions.
    """
    said = revisions.c
    first_saves = (
        select(said.edits, func.row_number().over(order_by=said.number).label("place"))
        .join(sentences)
        .where(said.import_id.is_(None), said.origin == "editor", said.status == "done")
        .where(said.parent.is_(None), sentences.c.split == "train")
        .subquery()
    )
    with project.read() as connection:
        total = connection.scalar(select(func.count()).select_from(first_saves)) or 0
        stretch = ((first_saves.c.place - 1) // max(total // _POINTS, _LEAST_STEP)).label("stretch")
        query = select(stretch, func.max(first_saves.c.place), func.avg(first_saves.c.edits))
        rows = connection.execute(query.group_by("stretch").order_by("stretch"))
        return [(int(done), float(mean)) for _, done, mean in rows]
