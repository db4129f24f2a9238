"""Which sentences a curator gets next, and the leases that keep two curators apart."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    delete,
    exists,
    func,
    insert,
    or_,
    select,
    true,
)

from db import settings
from db.project import Project
from db.sentences import LIVE, SELECT, StoredSentence
from db.tables import documents, leases, revisions, sentences, visible

# An open tab renews its leases every few seconds, and a hidden one once a minute.
LEASE_SECONDS = 300
# A curator's own tab that has gone quiet is probably closed, and soon gives way to their others.
_QUIET_SECONDS = 10
_LEAST_SHARE = 6
_s = sentences.c

_FIRST = "Next in order, as no model has ranked the sentences yet"
_DRAWN = "Drawn at random to measure the model"
_SECOND = "A second, independent opinion"
# Each group is read best first, through an index.
_GROUPS: dict[str, tuple[Select[*tuple[Any, ...]], str]] = {
    "train": (
        SELECT.where(_s.state == "open", _s.split == "train").order_by(_s.priority.desc(), _s.id),
        "",
    ),
    "dev": (SELECT.where(_s.state == "open", _s.split == "dev").order_by(_s.draw), _DRAWN),
    "test": (SELECT.where(_s.state == "open", _s.split == "test").order_by(_s.draw), _DRAWN),
    "twice": (
        SELECT.where(_s.state == "twice").order_by(_s.split, _s.priority.desc(), _s.id),
        _SECOND,
    ),
}
# Of ten turns, one goes to dev and one to test. A turn whose group is empty goes to the next group.
_TURNS = ("train", "train", "twice", "train", "dev", "train", "train", "twice", "train", "test")


@dataclass(frozen=True)
class Ask:
    """What one tab wants: `count` sentences, starting with those that it has fetched `ahead`.

    It keeps its hold on those it would `exclude`, which are open or on their way to be saved.
    With a `document`, that paper is read in order from `after`. `skipped` offers again what the
    curator has skipped. A tab that `shares` leaves half of a short queue to others, and takes
    over from the same curator's quiet tabs.
    """

    tab: str
    count: int
    ahead: Sequence[int] = ()
    exclude: Sequence[int] = ()
    review: bool = False
    document: int | None = None
    after: int = 0
    skipped: bool = False
    shares: bool = False


@dataclass(frozen=True)
class Waiting:
    document: str
    start: int
    end: int
    text: str
    score: float
    reason: str


def take(project: Project, curator: str, ask: Ask) -> list[StoredSentence]:
    """Lease the next sentences to a tab, in order. Its other leases end."""
    with project.write() as connection:
        expiry = time.time() + LEASE_SECONDS
        gives_way = (leases.c.tab == ask.tab) | (leases.c.expires_at < expiry - _QUIET_SECONDS)
        own = (leases.c.curator == curator) & (gives_way if ask.shares else leases.c.tab == ask.tab)
        connection.execute(delete(leases).where(own | (leases.c.expires_at < time.time())))
        free = ~exists().where(leases.c.sentence_id == _s.id) & visible(sentences)
        held = set(connection.scalars(select(_s.id).where(_s.id.in_(ask.exclude), free)))
        wanted = _wanted(connection, curator, ask) & free & _s.id.not_in(ask.exclude)
        if ask.document is None:
            chosen = _from_queue(connection, curator, ask, wanted)
        else:
            chosen = _fetch(connection, SELECT.where(wanted).order_by(_s.start).limit(ask.count))
        held.update(sentence.id for sentence in chosen)
        if held:
            lease = {"curator": curator, "tab": ask.tab, "expires_at": expiry}
            connection.execute(insert(leases), [{"sentence_id": each, **lease} for each in held])
    return chosen


def top(project: Project, count: int) -> list[Waiting]:
    """The ranked training sentences, best first. Nothing is leased."""
    with project.read() as connection:
        query = _GROUPS["train"][0].where(visible(sentences), in_chosen_sections(connection))
        named = query.add_columns(documents.c.name).join(documents).limit(count)
        found = [(StoredSentence(*row[:-1]), row[-1]) for row in connection.execute(named)]
    return [
        Waiting(name, each.start, each.end, each.text, each.priority, each.reason or _FIRST)
        for each, name in found
    ]


def in_chosen_sections(connection: Connection) -> ColumnElement[bool]:
    """Sentences whose section's title holds a chosen word. Text with no sections always does."""
    chosen = settings.current(connection).sections
    titles = (_s.section.icontains(word, autoescape=True) for word in chosen)
    return or_(_s.section == "", *titles) if chosen else true()


def _from_queue(
    connection: Connection, curator: str, ask: Ask, wanted: ColumnElement[bool]
) -> list[StoredSentence]:
    found = _fetch(connection, SELECT.where(wanted, _s.id.in_(ask.ahead)))
    found.sort(key=lambda sentence: ask.ahead.index(sentence.id))
    if len(found) < ask.count:
        wanted &= _s.id.not_in(ask.ahead)
        more = ask.count * (2 if ask.shares else 1) - len(found)
        if ask.review:
            found += _fetch(connection, SELECT.where(wanted).order_by(_s.id).limit(more))
        else:
            turn = _turns_taken(connection, curator) + len(found) + len(ask.exclude)
            found += _interleave(connection, wanted, turn, more)
        if ask.shares:
            del found[max(len(found) // 2, _LEAST_SHARE) :]
    return [each if ask.review else _explained(each) for each in found[: ask.count]]


def _wanted(connection: Connection, curator: str, ask: Ask) -> ColumnElement[bool]:
    if ask.review:
        return _s.state.in_(("conflict", "unsure"))
    if ask.document is not None:
        return LIVE & (_s.document_id == ask.document) & (_s.start >= ask.after)
    # Adding an empty string keeps the planner on the sentence's few revisions, not the curator's.
    said = exists().where(revisions.c.sentence_id == _s.id, revisions.c.curator + "" == curator)
    is_skip = revisions.c.status == "skipped"
    has_read = (_s.state == "twice") & ~is_skip
    passed = said.where(has_read if ask.skipped else has_read | is_skip)
    return (_s.state + "").in_(("open", "twice")) & ~passed & in_chosen_sections(connection)


def _turns_taken(connection: Connection, curator: str) -> int:
    own = (revisions.c.curator == curator) & (revisions.c.origin == "editor")
    return int(connection.scalar(select(func.count()).select_from(revisions).where(own)) or 0)


def _interleave(
    connection: Connection, wanted: ColumnElement[bool], turn: int, count: int
) -> Iterator[StoredSentence]:
    waiting: dict[str, list[StoredSentence]] = {}
    for step in range(turn, turn + count):
        for group in (_TURNS[step % len(_TURNS)], *_GROUPS):
            if group not in waiting:
                waiting[group] = _fetch(connection, _GROUPS[group][0].where(wanted).limit(count))
            if waiting[group]:
                yield waiting[group].pop(0)
                break


def _explained(sentence: StoredSentence) -> StoredSentence:
    group = "twice" if sentence.state == "twice" else sentence.split
    return replace(sentence, reason=_GROUPS[group][1] or sentence.reason or _FIRST)


def _fetch(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[StoredSentence]:
    return [StoredSentence(*row) for row in connection.execute(query)]
