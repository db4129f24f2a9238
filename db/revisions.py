"""The append-only record of what curators said, and the state that sentences derive from it."""

import secrets
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, bindparam, func, insert, select, update

from db import schemas, settings
from db.codec import decode_labels, encode, encode_labels
from db.project import batches
from db.tables import imports, revisions, sentences
from matsci.annotations import Range
from matsci.documents import Coverage
from matsci.revisions import Outcome, Revision, resolve
from matsci.schema_history import SchemaHistory

_r = revisions.c
_SELECT = (
    select(
        *(_r.id, _r.sentence_id, _r.curator, _r.status, _r.labels, _r.origin, _r.parent),
        *(_r.settles, _r.unknown, _r.note, _r.import_id, _r.created_at),
        func.coalesce(_r.schema_id, imports.c.schema_id),
        func.coalesce(_r.covers, imports.c.schema_id),
    )
    .select_from(revisions.outerjoin(imports))
    .order_by(_r.number)
)
_BY_ID = _SELECT.where(_r.id.in_(bindparam("ids", expanding=True)))
# An unfinished import sees its own revisions on its own sentences, which nobody else can reach.
_BY_SENTENCE = _SELECT.join(sentences, sentences.c.id == _r.sentence_id).where(
    _r.sentence_id.in_(bindparam("ids", expanding=True)),
    _r.import_id.is_(None) | (imports.c.status == "done") | (_r.import_id == sentences.c.import_id),
)
_STATES = select(sentences.c.id, sentences.c.state, sentences.c.gold, sentences.c.draw).where(
    sentences.c.id.in_(bindparam("ids", expanding=True))
)
_SET_STATE = update(sentences).where(sentences.c.id == bindparam("sentence"))
_INSERT = insert(revisions)


def new_id() -> str:
    return secrets.token_hex(12)


def row_of(revision: Revision, schema: int | None) -> dict[str, Any]:
    """The row for a revision whose type names are those of this schema version."""
    return {
        "id": revision.id,
        "sentence_id": revision.sentence,
        "import_id": revision.import_id,
        "parent": revision.parent,
        "curator": revision.curator,
        "origin": revision.origin,
        "status": revision.status,
        "settles": revision.settles,
        "schema_id": schema,
        "covers": revision.covers or schema,
        "created_at": revision.created_at or time.time(),
        "note": revision.note,
        "unknown": encode(revision.unknown) if revision.unknown else None,
        "labels": encode_labels(revision.labels),
    }


def append(connection: Connection, revision: Revision, **details: Any) -> int:
    """Store a revision in today's type names, bring its sentence up to date, and number it."""
    row = row_of(revision, schemas.history(connection).version) | details
    (number,) = connection.execute(_INSERT, row).inserted_primary_key or (0,)
    refresh(connection, [revision.sentence])
    return int(number)


def by_id(connection: Connection, ids: Iterable[str]) -> dict[str, Revision]:
    return {revision.id: revision for revision in _load(connection, _BY_ID, ids)}


def histories(connection: Connection, sentence_ids: Iterable[int]) -> dict[int, list[Revision]]:
    """Each sentence's revisions, oldest first."""
    found: dict[int, list[Revision]] = defaultdict(list)
    for revision in _load(connection, _BY_SENTENCE, sentence_ids):
        found[revision.sentence].append(revision)
    return found


def outcome(connection: Connection, sentence: int) -> Outcome:
    return resolve(histories(connection, [sentence])[sentence])


def refresh(connection: Connection, sentence_ids: Collection[int]) -> None:
    """Derive these sentences' state and gold again, and count the gold that changed."""
    twice_share = settings.current(connection).twice_share
    for ids in batches(sentence_ids):
        history = histories(connection, ids)
        changed, changes = [], 0
        for sentence, state, gold, draw in connection.execute(_STATES, {"ids": ids}).all():
            now = resolve(history[sentence], wants_two=lottery(draw, 1) < twice_share)
            now_gold = now.gold.id if now.gold else None
            derived = "open" if state == "aside" else state
            if state != "retired" and (now.state, now_gold) != (derived, gold):
                changed.append({"sentence": sentence, "state": now.state, "gold": now_gold})
                changes += now_gold != gold
        if changed:
            connection.execute(_SET_STATE, changed)
            settings.bump(connection, "changes", changes)


def lottery(draw: float, number: int) -> float:
    """A further random number from a sentence's draw, independent of the draw's order."""
    return draw * 10_000**number % 1


def _load(connection: Connection, statement: Any, ids: Iterable[Any]) -> Iterator[Revision]:
    history = schemas.history(connection)
    for batch in batches(ids):
        for row in connection.execute(statement, {"ids": batch}).all():
            yield _revision(row, history)


def _revision(row: Row[*tuple[Any, ...]], history: SchemaHistory) -> Revision:
    key, sentence, curator, status, stored, origin, parent, settles, unknown, *rest = row
    note, import_id, created_at, schema, covers = rest
    labels = history.renames[schema].apply(decode_labels(stored))
    coverage = history.coverage[covers]
    return Revision(
        id=key,
        sentence=sentence,
        curator=curator,
        status=status,
        labels=labels,
        origin=origin,
        parent=parent,
        settles=settles,
        unknown=msgspec.json.decode(unknown, type=tuple[Range, ...]) if unknown else (),
        covers=covers,
        coverage=Coverage(coverage.spans) if labels.relations is None else coverage,
        note=note,
        import_id=import_id,
        created_at=created_at,
    )
