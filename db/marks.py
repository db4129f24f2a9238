"""The classes that curators give to papers and sentences, and the questions that they answer."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, func, insert, select, update

from db import off_topic, questions
from db.codec import encode
from db.project import Project, write_batches
from db.questions import Asked, Item
from db.tables import documents, visible
from db.triage_tables import guesses, kept_out, marks
from db.triage_tables import questions as question_rows
from matsci.errors import UserError
from matsci.triage import Question, checked

_m, _g = marks.c, guesses.c


@dataclass(frozen=True)
class Mark:
    """The sender makes up the `id`, so sending twice is harmless. No `label` means "unsure"."""

    id: str
    question: int
    item: int
    label: str


@dataclass(frozen=True)
class Marked:
    item: Item
    label: str
    curator: str


def ask(project: Project, question: Question, key: int | None = None) -> int:
    """Add a question, or change the one with this key. Its classifier then starts afresh."""
    question = checked(question)
    with project.write() as connection:
        known = questions.all_in(connection)
        names = {each.question.name.casefold() for each in known.values() if each.id != key}
        if question.name.casefold() in names:
            raise UserError(f'There is already a question called "{question.name}".')
        if key is None:
            added = insert(question_rows).values(body=encode(question))
            return int(connection.execute(added.returning(question_rows.c.id)).scalar_one())
        if question == questions.get_in(connection, key).question:
            return key
        _check_change(connection, known[key], question)
        fresh = {"body": encode(question), "assessment": None, "learnt": 0, "covered": 0}
        connection.execute(update(question_rows).where(question_rows.c.id == key).values(fresh))
        connection.execute(
            update(guesses).where(_g.question_id == key, _g.keeps_out).values(keeps_out=False)
        )
        marked = select(_m.document_id).where(_m.question_id == key)
        papers = connection.scalars(select(kept_out.c.document_id).union(marked)).all()
    for connection, batch in write_batches(project, papers):
        off_topic.settle(connection, batch)
    return key


def save(
    project: Project, curator: str, sent: Sequence[Mark], imported: bool = False
) -> list[str | None]:
    """Store marks in order. Each gets None, or the reason why it can never be stored."""
    errors: list[str | None] = []
    for connection, batch in write_batches(project, sent):
        known = questions.all_in(connection)
        stored = set(connection.scalars(select(_m.id).where(_m.id.in_([m.id for m in batch]))))
        refusals: dict[str, str] = {}
        for key in {mark.question for mark in batch}:
            new = {m.id: m for m in batch if m.question == key and m.id not in stored}
            refusals |= _store(connection, known.get(key), list(new.values()), curator, imported)
        errors += [refusals.get(mark.id) for mark in batch]
    return errors


def labels(project: Project, asked: Asked) -> tuple[dict[int, str], int]:
    """The class of each item that has one, and the number of the latest mark."""
    own = _m.question_id == asked.id
    with project.read() as connection:
        query = select(_m.item, _m.label).where(own, _m.current, _m.label != "").order_by(_m.item)
        found = dict(connection.execute(query).all())
        return found, connection.scalar(select(func.max(_m.number)).where(own)) or 0


def counts(project: Project, asked: Asked) -> dict[str, int]:
    with project.read() as connection:
        return counts_in(connection, asked)


def counts_in(connection: Connection, asked: Asked) -> dict[str, int]:
    query = select(_m.label, func.count()).where(_m.question_id == asked.id, _m.current)
    return dict(connection.execute(query.group_by(_m.label)).all())


def latest(
    project: Project, asked: Asked, words: str = "", count: int | None = None
) -> list[Marked]:
    """The newest marks, on papers whose name, title or DOI holds the words."""
    query = select(_m.item, _m.label, _m.curator).join(documents).order_by(_m.number.desc())
    query = query.where(_m.question_id == asked.id, _m.current, visible(documents))
    if words:
        name, title, doi = (
            documents.c[each].icontains(words, autoescape=True) for each in ("name", "title", "doi")
        )
        query = query.where(name | title | doi)
    with project.read() as connection:
        said = {item: rest for item, *rest in connection.execute(query.limit(count))}
        return [
            Marked(item, *said[item.id]) for item in questions.items(connection, asked, [*said])
        ]


def _check_change(connection: Connection, asked: Asked, new: Question) -> None:
    if new.unit != asked.question.unit:
        raise UserError("A question stays about papers, or about sentences. Add another instead.")
    for label, count in counts_in(connection, asked).items():
        if label and label not in new.classes:
            raise UserError(f'The class "{label}" has {count:,} marks, so it must stay.')


def _store(
    connection: Connection, asked: Asked | None, new: Sequence[Mark], curator: str, imported: bool
) -> dict[str, str]:
    """Store marks of one question, and return the reason for each that is refused, by its id."""
    if asked is None:
        return {mark.id: "Its question is not in this project." for mark in new}
    found = questions.items(connection, asked, [mark.item for mark in new])
    papers = {item.id: item.document_id for item in found}
    refusals = {m.id: "Its paper is no longer in the project." for m in new if m.item not in papers}
    allowed = ("", *asked.question.classes)
    refusals |= {m.id: f'"{m.label}" is no longer a class.' for m in new if m.label not in allowed}
    last = {mark.item: mark for mark in new if mark.id not in refusals}
    if last:
        earlier = update(marks).where(_m.question_id == asked.id, _m.item.in_(last))
        connection.execute(earlier.values(current=False))
        connection.execute(delete(guesses).where(_g.question_id == asked.id, _g.item.in_(last)))
        shared = {"curator": curator, "imported": imported, "created_at": time.time()}
        rows = [
            {"id": m.id, "item": m.item, "label": m.label, "document_id": papers[m.item]}
            | {"question_id": asked.id, "current": last[m.item] is m, **shared}
            for m in new
            if m.id not in refusals
        ]
        connection.execute(insert(marks), rows)
        off_topic.settle(connection, {papers[item] for item in last})
    return refusals
