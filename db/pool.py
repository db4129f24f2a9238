"""The unlabelled sentences, as the scoring job reads and ranks them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update

from db import settings
from db.codec import encode_labels
from db.project import Project, write_batches
from db.queue import in_chosen_sections
from db.sentences import SELECT, StoredSentence
from db.tables import sentences, suggestions, visible
from matsci.annotations import Labels
from matsci.documents import Sentence

_s = sentences.c
_RANK = update(sentences).where(_s.id == bindparam("sentence"))


@dataclass(frozen=True)
class Scored:
    sentence: int
    labels: Labels
    priority: float
    reason: str


def current_ranking(project: Project) -> int:
    with project.read() as connection:
        return settings.count(connection, "ranking")


def queue_state(project: Project) -> tuple[int, ...]:
    """Numbers of which one changes whenever there may be something new to rank."""
    with project.read() as connection:
        newest = connection.scalar(select(func.max(_s.id))) or 0
        return newest, settings.count(connection, "ranking"), settings.count(connection, "ranked")


def stale_count(project: Project, limit: int | None = None) -> int:
    """How many open sentences the serving model has not ranked, counting up to `limit`."""
    with project.read() as connection:
        stale = select(_s.id).where(_stale(connection)).limit(limit).subquery()
        return int(connection.scalar(select(func.count()).select_from(stale)) or 0)


def stale_head(project: Project, count: int) -> dict[int, Sentence]:
    """The stale sentences among those that curators would be given soonest."""
    orders = (
        ("train", _s.priority.desc(), count),
        ("dev", _s.draw, count // 8),
        ("test", _s.draw, count // 8),
    )
    with project.read() as connection:
        ids: list[int] = []
        for split, order, size in orders:
            first = select(_s.id).where(_s.state == "open", _s.split == split, visible(sentences))
            first = first.where(in_chosen_sections(connection)).order_by(order, _s.id)
            ids += connection.scalars(first.limit(size))
        ranking = settings.count(connection, "ranking")
        rows = connection.execute(SELECT.where(_s.id.in_(ids), _s.ranking < ranking))
        return _as_sentences([StoredSentence(*row) for row in rows])


def stalest(project: Project, count: int) -> dict[int, Sentence]:
    with project.read() as connection:
        query = SELECT.where(_stale(connection)).order_by(_s.ranking, _s.id).limit(count)
        return _as_sentences([StoredSentence(*row) for row in connection.execute(query)])


def store(
    project: Project, model: int, schema: int, ranking: int, scored: Sequence[Scored]
) -> None:
    """Replace these sentences' suggestions and their place in the queue."""
    encoded = [(each, encode_labels(each.labels)) for each in scored]
    for connection, batch in write_batches(project, encoded):
        # An import may have been undone while the model was at work.
        ids = select(_s.id).where(_s.id.in_([each.sentence for each, _ in batch]))
        present = set(connection.scalars(ids))
        if not present:
            continue
        older = (suggestions.c.sentence_id.in_(present), suggestions.c.model_id.is_not(None))
        connection.execute(delete(suggestions).where(*older))
        rows = [
            {"sentence_id": e.sentence, "labels": text}
            for e, text in batch
            if e.sentence in present
        ]
        connection.execute(insert(suggestions).values(model_id=model, schema_id=schema), rows)
        ranks = [
            {"sentence": e.sentence, "priority": e.priority, "reason": e.reason} for e, _ in batch
        ]
        connection.execute(_RANK.values(ranking=ranking), ranks)
    with project.write() as connection:
        settings.bump(connection, "ranked")


def _stale(connection: Connection) -> ColumnElement[bool]:
    behind = _s.ranking < settings.count(connection, "ranking")
    return (_s.state == "open") & behind & visible(sentences) & in_chosen_sections(connection)


def _as_sentences(rows: Sequence[StoredSentence]) -> dict[int, Sentence]:
    """The sentences in reading order. Only those that really follow each other are neighbours."""
    found = {}
    ordered = sorted(rows, key=lambda each: (each.document_id, each.start))
    for document, group in groupby(ordered, key=lambda each: each.document_id):
        position, last = 0, None
        for each in group:
            position += 1 if last is not None and each.id == last + 1 else 2
            found[each.id] = Sentence(str(document), position, each.start, each.text)
            last = each.id
    return found
