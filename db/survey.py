"""Figures that take a pass over all labels: type counts, pace, agreement and rubber-stamping."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median
from typing import Any

from sqlalchemy import Connection, func, select

from db import context, jobs, revisions, schemas, sentences, settings, suggestions, tables
from db.project import Project, batches
from db.requests import Request
from matsci.agreement import Agreement, measure
from matsci.documents import SPLITS, Split
from matsci.revisions import Revision
from matsci.stamping import Stamping, Trial, compare

_s = tables.sentences.c
_r = tables.revisions.c
_BY_HAND = (_r.import_id.is_(None), _r.origin == "editor", _r.status == "done")
_HAD_SUGGESTIONS = _r.model_id.is_not(None) | _r.shown.contains('"start"')
_AIDED = (_r.parent.is_(None) & _HAD_SUGGESTIONS).label("aided")


class Survey(Request, frozen=True):
    @property
    def lane(self) -> str:
        return "survey"


@dataclass(frozen=True)
class Pace:
    """`unchanged` is the share of the sentences shown with suggestions that got no edit."""

    curator: str
    sentences: int
    median_seconds: float | None
    unchanged: float | None
    last_at: float
    by_day: dict[date, int]


@dataclass(frozen=True)
class Findings:
    """`spans` and `relations` count the gold by type and split."""

    edition: str
    created_at: float
    spans: dict[str, dict[Split, int]]
    relations: dict[str, dict[Split, int]]
    pace: list[Pace]
    agreement: list[Agreement]
    stamping: list[Stamping]


def take(project: Project) -> Findings:
    with project.read() as connection:
        spans, relations = _type_counts(connection)
        return Findings(
            edition(connection),
            time.time(),
            spans,
            relations,
            _pace(connection),
            measure(_labelled_twice(connection, SPLITS)),
            compare(list(_trials(connection))),
        )


def agreement(project: Project, splits: Sequence[Split] = SPLITS) -> list[Agreement]:
    with project.read() as connection:
        return measure(_labelled_twice(connection, splits))


def stamping(project: Project) -> list[Stamping]:
    with project.read() as connection:
        return compare(list(_trials(connection)))


def has_more_revisions(project: Project, count: int) -> bool:
    with project.read() as connection:
        return connection.scalar(select(_r.number).offset(count).limit(1)) is not None


def last_taken(project: Project) -> Findings | None:
    """The findings of the latest survey job that finished."""
    done = (job for job in jobs.latest(project, ("survey",), 5) if job.status == "done")
    return next((job.result_as(Findings) for job in done), None)


def is_current(project: Project, findings: Findings) -> bool:
    with project.read() as connection:
        return findings.edition == edition(connection)


def edition(connection: Connection) -> str:
    """This changes whenever any label does."""
    last = connection.scalar(select(func.max(_r.number)))
    return f"{last}.{settings.count(connection, 'changes')}.{schemas.history(connection).version}"


def _type_counts(connection: Connection) -> list[dict[str, dict[Split, int]]]:
    spans: Counter[tuple[str, Split]] = Counter()
    relations: Counter[tuple[str, Split]] = Counter()
    # A first opinion is left out, since a small project's counts would give it away.
    settled = (_s.gold.is_not(None), _s.state != "twice", tables.visible(tables.sentences))
    for rows in batches(connection.execute(select(_s.gold, _s.split, _s.end).where(*settled))):
        gold = revisions.by_id(connection, [row.gold for row in rows])
        for key, split, end in rows:
            labels = gold[key].labels
            spans.update((span.label, split) for span in labels.spans)
            # A relation between two sentences counts in the later one.
            relations.update((e.label, split) for e in labels.relations or () if e.within(0, end))
    schema = schemas.history(connection).schema
    return [
        {kind.name: {split: counts[kind.name, split] for split in SPLITS} for kind in kinds}
        for kinds, counts in ((schema.spans, spans), (schema.relations, relations))
    ]


def _pace(connection: Connection) -> list[Pace]:
    query = select(_r.curator, _r.sentence_id, _r.created_at, _r.seconds, _r.edits, _AIDED)
    firsts: dict[str, dict[int, Any]] = defaultdict(dict)
    for save in connection.execute(query.where(*_BY_HAND).order_by(_r.number)):
        firsts[save.curator].setdefault(save.sentence_id, save)
    found = []
    for curator, by_sentence in sorted(firsts.items()):
        saves = list(by_sentence.values())
        timed = [save.seconds for save in saves if save.seconds]
        edits = [save.edits for save in saves if save.aided]
        found.append(
            Pace(
                curator,
                len(saves),
                median(timed) if timed else None,
                edits.count(0) / len(edits) if edits else None,
                saves[-1].created_at,
                dict(Counter(date.fromtimestamp(save.created_at) for save in saves)),
            )
        )
    return found


def _labelled_twice(
    connection: Connection, splits: Sequence[Split]
) -> Iterator[tuple[str, int, list[Revision]]]:
    """Retired sentences too: the opinions given before a merge or split were independent."""
    repeated = select(_r.sentence_id).group_by(_r.sentence_id).having(func.count() > 1)
    for ids in batches(connection.scalars(repeated).all()):
        wanted = (_s.id.in_(ids), _s.split.in_(splits), tables.visible(tables.sentences))
        history = revisions.histories(connection, ids)
        for key, text, start in connection.execute(select(_s.id, _s.text, _s.start).where(*wanted)):
            yield text, start, history[key]


def _trials(connection: Connection) -> Iterator[Trial]:
    """First saves of dev and test sentences. Their suggestions stay as they were at the time."""
    query = select(_r.id, _r.sentence_id, _r.model_id).join(
        tables.sentences, _s.id == _r.sentence_id
    )
    first_saves = query.where(*_BY_HAND, _r.parent.is_(None), _s.split != "train")
    for rows in batches(connection.execute(first_saves).all()):
        ids = [row.sentence_id for row in rows]
        stored = {each.id: each for each in sentences.matching(connection, _s.id.in_(ids))}
        offered = suggestions.latest(connection, stored)
        saved = revisions.by_id(connection, [row.id for row in rows])
        for key, sentence, model in rows:
            if sentence not in offered:
                continue
            aided = model is not None or not context.is_unaided(connection, stored[sentence])
            # A model's suggestions that came after the editor had opened were not shown.
            if not aided or model is not None or offered[sentence].model is None:
                yield Trial(saved[key].curator, aided, offered[sentence].labels, saved[key].labels)
