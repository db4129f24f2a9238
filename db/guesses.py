"""A classifier's guesses: when they are due, and the order in which curators then see items."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from db import jobs, marks, off_topic, questions, triage_tables
from db.codec import encode
from db.project import Project
from db.questions import Asked, Item
from db.requests import Request
from db.tables import documents, imports
from db.triage_tables import guesses, kept_out
from matsci.triage import Assessment

_RETRAIN_AFTER = {"quick": 10, "tuned": 100}
_RETRY_SECONDS = 600
_HEAD = 200
_AT_WORK_SECONDS = 180
_g, _m, _q = guesses.c, triage_tables.marks.c, triage_tables.questions.c


class Classify(Request, frozen=True):
    """Train a question's classifier, and guess every item that has no mark.

    One that the schedule asked for ends early when newer marks call for another training.
    """

    question: int
    scheduled: bool = False

    @property
    def lane(self) -> str:
        return "triage"


@dataclass(frozen=True)
class Guess:
    item: int
    label: str
    confidence: float
    keeps_out: bool


def enqueue_due(project: Project, started: float) -> None:
    """Queue a classifier that has enough new marks, or new text, unless it has just failed."""
    with project.read() as connection:
        due = [
            asked.id
            for asked in questions.all_in(connection).values()
            if _wants_training(connection, asked)
            or (asked.assessment and asked.covered < _newest_import(connection))
        ]
    for last in jobs.latest(project, ("classify",), 1) if due else ():
        is_recent = (last.finished_at or 0) > max(started, time.time() - _RETRY_SECONDS)
        if last.active or (last.status != "done" and is_recent):
            return
    for key in due:
        jobs.enqueue(project, Classify(key, scheduled=True))


def wants_training(project: Project, asked: Asked) -> bool:
    with project.read() as connection:
        return _wants_training(connection, asked)


def begin_round(project: Project, asked: Asked, assessment: Assessment, learnt: int) -> Asked:
    """Record a new classifier. The same one again keeps its round, and so its guesses."""
    if (assessment, learnt) == (asked.assessment, asked.learnt):
        return asked
    values = {"assessment": encode(assessment), "learnt": learnt, "round": asked.round + 1}
    with project.write() as connection:
        connection.execute(update(_q.id.table).where(_unchanged(asked)).values(**values, covered=0))
    return replace(asked, assessment=assessment, learnt=learnt, round=asked.round + 1)


def stale(project: Project, asked: Asked) -> tuple[list[int], int]:
    """The items that this round has not guessed, the most urgent first, and the newest import."""
    own = _g.question_id == asked.id
    behind = func.coalesce(_g.round, 0)
    waiting = asked.candidates(asked.item).outerjoin(guesses, own & (_g.item == asked.item))
    waiting = waiting.where(behind < asked.round, ~_is_marked(asked)).order_by(behind, asked.item)
    head = select(_g.item).where(own, ~_g.keeps_out, _g.round < asked.round).order_by(_g.confidence)
    with project.read() as connection:
        ids = [*connection.scalars(head.limit(_HEAD)), *connection.scalars(waiting)]
        return list(dict.fromkeys(ids)), _newest_import(connection)


def store(project: Project, asked: Asked, guessed: Sequence[Guess]) -> bool:
    """False says that the question has been changed meanwhile, and nothing was stored."""
    ids = [each.item for each in guessed]
    with project.write() as connection:
        if not connection.scalar(select(_q.id).where(_unchanged(asked))):
            return False
        # Meanwhile a curator may have marked an item, or undone its import.
        left = asked.candidates(asked.item, documents.c.id).where(~_is_marked(asked))
        papers = dict(connection.execute(left.where(asked.item.in_(ids))).all())
        connection.execute(delete(guesses).where(_g.question_id == asked.id, _g.item.in_(ids)))
        rows = [vars(g) | {"document_id": papers[g.item]} for g in guessed if g.item in papers]
        if rows:
            connection.execute(
                insert(guesses).values(question_id=asked.id, round=asked.round), rows
            )
        if asked.question.off_topic:
            off_topic.settle(connection, papers.values())
    return True


def end_round(project: Project, asked: Asked, covered: int) -> None:
    with project.write() as connection:
        connection.execute(update(_q.id.table).where(_unchanged(asked)).values(covered=covered))


def all_of(project: Project, asked: Asked) -> dict[int, Guess]:
    query = select(_g.item, _g.label, _g.confidence, _g.keeps_out).where(_g.question_id == asked.id)
    with project.read() as connection:
        return {row.item: Guess(*row) for row in connection.execute(query.order_by(_g.item))}


def next_items(
    project: Project,
    asked: Asked,
    curator: str,
    count: int,
    exclude: Collection[int] = (),
    only_kept_out: bool = False,
) -> list[Item]:
    """What to mark next: the least certain guesses, or a random draw until there are any."""
    free = asked.candidates(asked.item).where(asked.item.not_in(exclude))
    is_free = exists(free.where(asked.item == _g.item))
    guessed = select(_g.item).where(_g.question_id == asked.id, is_free).order_by(_g.confidence)
    is_out = exists().where(kept_out.c.document_id == _g.document_id, kept_out.c.by_classifier)
    # Digests put papers in an order that has nothing to do with their subject.
    drawn = free.where(~_is_marked(asked)).order_by(documents.c.digest)
    groups = [guessed.where(~_g.keeps_out), guessed.where(_g.keeps_out), drawn]
    with project.read() as connection:
        team = _at_work(connection, asked, curator)
        found: dict[int, None] = {}
        for group in [guessed.where(_g.keeps_out, is_out)] if only_kept_out else groups:
            if len(found) < count:
                found |= dict.fromkeys(connection.scalars(group.limit(2 * count * len(team))))
        # Curators who work at the same time each start with a share of their own.
        ids = sorted(found, key=lambda item: team[item % len(team)] != curator)
        return questions.items(connection, asked, ids[:count])


def _at_work(connection: Connection, asked: Asked, curator: str) -> list[str]:
    recent = select(_m.curator, _m.created_at, _m.imported).where(_m.question_id == asked.id)
    rows = connection.execute(recent.order_by(_m.number.desc()).limit(100))
    since = time.time() - _AT_WORK_SECONDS
    return sorted({curator, *(name for name, at, imported in rows if at > since and not imported)})


def _wants_training(connection: Connection, asked: Asked) -> bool:
    wanted = _RETRAIN_AFTER[asked.question.method]
    newer = select(_m.number).where(_m.question_id == asked.id, _m.number > asked.learnt)
    if len(connection.scalars(newer.limit(wanted)).all()) < wanted:
        return False
    return len(marks.counts_in(connection, asked).keys() - {""}) > 1


def _newest_import(connection: Connection) -> int:
    return connection.scalar(select(func.max(imports.c.id)).where(imports.c.status == "done")) or 0


def _is_marked(asked: Asked) -> ColumnElement[bool]:
    return exists().where(_m.question_id == asked.id, _m.item == asked.item)


def _unchanged(asked: Asked) -> ColumnElement[bool]:
    return (_q.id == asked.id) & (_q.body == encode(asked.question))
