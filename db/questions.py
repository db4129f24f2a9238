"""The questions of triage, and the papers or sentences that they are asked of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Select, func, literal, null, select

from db.project import Project, batches
from db.sentences import LIVE
from db.tables import documents, sentences, visible
from db.triage_tables import questions
from matsci.documents import Section, Split
from matsci.errors import UserError
from matsci.triage import Assessment, Question, abstract_of

_d, _s = documents.c, sentences.c
_OPENING_CHARS = 20_000
_SECTIONS = msgspec.json.Decoder(tuple[Section, ...])


@dataclass(frozen=True)
class Asked:
    """A stored question, and how far its classifier has come."""

    id: int
    question: Question
    assessment: Assessment | None
    round: int
    learnt: int
    covered: int

    @property
    def item(self) -> ColumnElement[int]:
        return _d.id if self.question.unit == "document" else _s.id

    def candidates(self, *columns: Any) -> Select[*tuple[Any, ...]]:
        """Columns of everything that the question can be asked of now."""
        if self.question.unit == "document":
            return select(*columns).select_from(documents).where(visible(documents))
        return (
            select(*columns).select_from(documents.join(sentences)).where(LIVE, visible(documents))
        )


@dataclass(frozen=True)
class Item:
    """A paper's abstract, or else a sentence, which has a `start` in its document."""

    id: int
    document_id: int
    name: str
    title: str
    doi: str
    split: Split
    start: int | None
    text: str

    @property
    def reading(self) -> str:
        """What the classifier reads."""
        has_title = self.start is None and self.title and not self.text.startswith(self.title)
        return f"{self.title}. {self.text}" if has_title else self.text


def listing(project: Project) -> list[Asked]:
    with project.read() as connection:
        return list(all_in(connection).values())


def all_in(connection: Connection) -> dict[int, Asked]:
    return {
        key: Asked(
            key,
            msgspec.json.decode(body, type=Question),
            msgspec.json.decode(assessment, type=Assessment) if assessment else None,
            *rest,
        )
        for key, body, assessment, *rest in connection.execute(
            select(questions).order_by(questions.c.id)
        )
    }


def get(project: Project, key: int) -> Asked:
    with project.read() as connection:
        return get_in(connection, key)


def get_in(connection: Connection, key: int) -> Asked:
    if asked := all_in(connection).get(key):
        return asked
    raise UserError("That question is no longer in the project.")


def find(project: Project, name: str) -> Asked | None:
    """The question of this name or, with no name, the project's only one."""
    known = listing(project)
    if not name and len(known) > 1:
        names = ", ".join(each.question.name for each in known)
        raise UserError(f"Say which question with --question. The project has: {names}.")
    wanted = " ".join(name.split()).casefold()
    return next((each for each in known if wanted in ("", each.question.name.casefold())), None)


def items(connection: Connection, asked: Asked, ids: Sequence[int]) -> list[Item]:
    """In the order given. A sentence that has since been merged or split is still found."""
    about = (asked.item, _d.id, _d.name, _d.title, _d.doi, _d.split)
    if asked.question.unit == "document":
        query = select(*about, null(), func.substr(_d.text, 1, _OPENING_CHARS), _d.sections)
    else:
        query = select(*about, _s.start, _s.text, literal("")).join_from(sentences, documents)
    found = {}
    for batch in batches(ids):
        rows = connection.execute(query.where(asked.item.in_(batch), visible(documents)))
        for row in rows:
            item, sections = Item(*row[:-1]), row[-1]
            text = abstract_of(item.text, _SECTIONS.decode(sections)) if sections else item.text
            found[item.id] = replace(item, text=text)
    return [found[key] for key in ids if key in found]


def read_items(project: Project, asked: Asked, ids: Sequence[int] | None = None) -> Iterator[Item]:
    """These items, or all, a few at a time."""
    if ids is None:
        with project.read() as connection:
            ids = connection.scalars(asked.candidates(asked.item).order_by(asked.item)).all()
    for batch in batches(ids):
        with project.read() as connection:
            found = items(connection, asked, batch)
        yield from found
