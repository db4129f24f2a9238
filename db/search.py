"""Finding sentences by their words and their labels.

There is no text index. The database sifts a million sentences in under half a second, whereas a
trigram index took 21 s to build and three quarters of the table's space.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import ColumnElement, Connection, exists, func, or_, select

from db import revisions, schemas, sentences, tables
from db.codec import encode
from db.project import Project, batches
from db.sentences import StoredSentence
from matsci.annotations import Labels, Range
from matsci.errors import UserError
from matsci.patterns import Pattern, like_patterns
from matsci.revisions import Revision, State, is_blind, resolve
from matsci.schema import types_used

STATES: dict[State, str] = {
    "open": "Not checked",
    "twice": "Awaits a second opinion",
    "done": "Checked",
    "unsure": "Flagged",
    "junk": "Junk",
    "conflict": "In conflict",
    "aside": "Off-topic paper",
}

_STEP = 1200
_s = tables.sentences.c
_r = tables.revisions.c
_d = tables.documents.c
# The empty string here and below keeps the planner on one pass through the sentences, in order.
_STATE = _s.state + ""


@dataclass(frozen=True)
class Query:
    """Every part must hold. `paper` is part of a name, title or DOI."""

    pattern: Pattern
    span_type: str | None = None
    relation_type: str | None = None
    curator: str | None = None
    states: tuple[State, ...] = ()
    paper: str = ""
    has_gold: bool = False


@dataclass(frozen=True)
class Hit:
    """`labels` are those of the gold, or else of the latest opinion that the viewer may see."""

    sentence: StoredSentence
    document: str
    matches: list[Range]
    labels: Labels
    curators: list[str]


def find(project: Project, query: Query, viewer: str, limit: int) -> list[int]:
    """The ids of the first sentences that match, in the order of their import."""
    with project.read() as connection:
        return list(islice(matching(connection, query, viewer), limit))


def hits(project: Project, ids: Sequence[int], pattern: Pattern, viewer: str) -> list[Hit]:
    with project.read() as connection:
        return [hit for batch in batches(ids) for hit in _hits(connection, batch, pattern, viewer)]


def matching(connection: Connection, query: Query, viewer: str) -> Iterator[int]:
    sifted = select(_s.id, _s.text, _s.state).where(*_conditions(connection, query))
    last = 0
    while True:
        rows = connection.execute(sifted.where(_s.id > last).order_by(_s.id).limit(_STEP)).all()
        found = {key: state for key, text, state in rows if query.pattern.matches(text)}
        if query.span_type or query.relation_type:
            yield from _with_types(connection, found, query, viewer)
        else:
            yield from found
        if len(rows) < _STEP:
            return
        last = rows[-1].id


def named(connection: Connection, ids: Sequence[int]) -> list[tuple[StoredSentence, str]]:
    """These sentences in the order of their ids, each with its document's name."""
    query = sentences.SELECT.add_columns(_d.name).join(tables.documents).where(_s.id.in_(ids))
    rows = connection.execute(query.where(tables.visible(tables.sentences)).order_by(_s.id))
    return [(StoredSentence(*row[:-1]), row[-1]) for row in rows]


def _conditions(connection: Connection, query: Query) -> Iterator[ColumnElement[bool]]:
    """What the database sifts by, cheapest first. It lets through more than matches."""
    if query.has_gold:
        yield _s.gold.is_not(None)
    elif query.span_type or query.relation_type:
        yield _s.gold.is_not(None) | _STATE.in_(("conflict", "unsure"))
    elif query.curator is not None:
        yield _s.gold.is_not(None) | (_s.state != "open")
    if query.states:
        yield _STATE.in_(query.states)
    if query.paper:
        about = (
            each.icontains(query.paper, autoescape=True) for each in (_d.name, _d.title, _d.doi)
        )
        yield (_s.document_id + 0).in_(select(_d.id).where(or_(*about)))
    for word in sorted(set(query.pattern.words), key=len, reverse=True):
        yield from _holds(connection, word, query.pattern.match_case)
    yield sentences.LIVE & tables.visible(tables.sentences)
    said = exists().where(_r.sentence_id == _s.id)
    if query.curator is not None:
        yield said.where(_r.curator + "" == query.curator, _r.status != "skipped")
    for kind, layer in ((query.span_type, "spans"), (query.relation_type, "relations")):
        if kind:
            stored = (f'"label":{encode(name)}' for name in _old_names(connection, kind, layer))
            yield said.where(or_(*(_r.labels.contains(each, autoescape=True) for each in stored)))


def _holds(connection: Connection, word: str, match_case: bool) -> Iterator[ColumnElement[bool]]:
    # SQLite's LIKE ignores case by itself, and takes twice as long on lowered text.
    like = _s.text.like if connection.dialect.name == "sqlite" else _s.text.ilike
    any_spelling, spellings = like_patterns(word)
    yield like(any_spelling, escape="\\")
    if spellings != [any_spelling]:
        yield or_(*(like(spelling, escape="\\") for spelling in spellings))
    if match_case and (runs := re.findall("[A-Za-z]+", word)):
        yield func.replace(_s.text, max(runs, key=len), "") != _s.text


def _old_names(connection: Connection, kind: str, layer: str) -> set[str]:
    """Every name under which labels of this type have been stored."""
    history = schemas.history(connection)
    known = getattr(history.schema.coverage, layer)
    if kind not in known:
        raise UserError(f'The schema has no type "{kind}". It has: {", ".join(sorted(known))}.')
    renames = (getattr(each, layer) for each in history.renames.values())
    return {kind} | {old for names in renames for old, new in names.items() if new == kind}


def _with_types(
    connection: Connection, found: Mapping[int, State], query: Query, viewer: str
) -> Iterator[int]:
    for ids in batches(found, 200):
        history = revisions.histories(connection, ids)
        for key in ids:
            used = types_used(each.labels for each in _opinions(found[key], history[key], viewer))
            has_span = query.span_type in {None, *used.spans}
            if has_span and query.relation_type in {None, *used.relations}:
                yield key


def _hits(connection: Connection, ids: Sequence[int], pattern: Pattern, viewer: str) -> list[Hit]:
    history = revisions.histories(connection, ids)
    found = []
    for sentence, document in named(connection, ids):
        opinions = _opinions(sentence.state, history[sentence.id], viewer)
        shown = [each for each in opinions if each.id == sentence.gold] or opinions
        labels = shown[-1].labels if shown else Labels()
        matches = pattern.find(sentence.text, sentence.start)
        found.append(Hit(sentence, document, matches, labels, [each.curator for each in opinions]))
    return found


def _opinions(state: State, history: Sequence[Revision], viewer: str) -> Sequence[Revision]:
    opinions = resolve(history).opinions
    return () if is_blind(state, opinions, viewer) else opinions
