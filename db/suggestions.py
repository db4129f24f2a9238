"""Suggested labels, from a model or an import. They are kept apart from what people said."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, func, insert, select

from db import schemas
from db.codec import decode_labels, encode_labels
from db.project import batches
from db.sentences import StoredSentence
from db.tables import imports, models, suggestions, visible
from matsci.annotations import Labels, Range
from matsci.gold import combine

_s = suggestions.c
_SCHEMA = func.coalesce(_s.schema_id, imports.c.schema_id).label("schema_id")
# Imported suggestions come last, and so win: somebody chose to bring them.
_SELECT = (
    select(_s.sentence_id, _s.model_id, _s.import_id, _SCHEMA, _s.labels, models.c.last_revision)
    .select_from(suggestions.outerjoin(models).outerjoin(imports, imports.c.id == _s.import_id))
    .where(_s.sentence_id.in_(bindparam("ids", expanding=True)), visible(suggestions))
    .order_by(func.coalesce(_s.import_id, 0), _s.id)
)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """`last_revision` is the newest revision that its model had seen."""

    labels: Labels = Labels()
    model: int | None = None
    last_revision: int = 0


def latest(connection: Connection, sentence_ids: Iterable[int]) -> dict[int, Suggestion]:
    renames = schemas.history(connection).renames
    return {
        sentence: Suggestion(renames[schema].apply(decode_labels(labels)), model, seen or 0)
        for ids in batches(sentence_ids)
        for sentence, model, _, schema, labels, seen in connection.execute(_SELECT, {"ids": ids})
    }


def carry(
    connection: Connection, old: Sequence[StoredSentence], sentence: int, bounds: Range
) -> None:
    """Give a merged or split sentence the suggestions of the ones that it replaces."""
    rows = connection.execute(_SELECT, {"ids": [each.id for each in old]}).all()
    for source in dict.fromkeys(row[1:4] for row in rows):
        stored = {row.sentence_id: row.labels for row in rows if row[1:4] == source}
        parts = [(each.bounds, decode_labels(stored[each.id])) for each in old if each.id in stored]
        labels = combine(parts).inside(*bounds)
        whole = tuple(
            link
            for link in labels.relations or ()
            if all(
                end.within(*bounds) or not end.overlaps(*bounds) for end in (link.head, link.tail)
            )
        )
        origin = dict(zip(("model_id", "import_id", "schema_id"), source, strict=True))
        carried = {"sentence_id": sentence, "labels": encode_labels(Labels(labels.spans, whole))}
        connection.execute(insert(suggestions), origin | carried)
