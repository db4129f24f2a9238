"""Looking up sentences."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields

from sqlalchemy import ColumnElement, Connection, bindparam, select

from db.project import batches
from db.tables import sentences, visible
from matsci.annotations import Range
from matsci.documents import Split
from matsci.errors import UserError
from matsci.revisions import State


@dataclass(frozen=True, slots=True)
class StoredSentence:
    id: int
    document_id: int
    import_id: int
    start: int
    end: int
    text: str
    split: Split
    state: State
    gold: str | None
    draw: float
    priority: float
    reason: str
    section: str

    @property
    def bounds(self) -> Range:
        return self.start, self.end


SELECT = select(*(sentences.c[field.name] for field in fields(StoredSentence)))
LIVE = sentences.c.state != "retired"
_BY_ID = SELECT.where(sentences.c.id == bindparam("id"), visible(sentences))


def get(connection: Connection, sentence: int) -> StoredSentence:
    row = connection.execute(_BY_ID, {"id": sentence}).first()
    if row is None:
        raise UserError(f"Sentence {sentence} is not in this project. Was its import undone?")
    return StoredSentence(*row)


def matching(connection: Connection, *conditions: ColumnElement[bool]) -> list[StoredSentence]:
    """The current sentences that meet the conditions, in reading order."""
    query = SELECT.where(LIVE, *conditions).order_by(sentences.c.document_id, sentences.c.start)
    return [StoredSentence(*row) for row in connection.execute(query)]


def overlapping(connection: Connection, document: int, bounds: Range) -> list[StoredSentence]:
    start, end = bounds
    place = sentences.c
    return matching(connection, place.document_id == document, place.start < end, place.end > start)


def around(
    connection: Connection, sentence: StoredSentence, reach: int
) -> tuple[list[StoredSentence], list[StoredSentence]]:
    """Up to `reach` sentences before this one and after it, in reading order."""
    query = SELECT.where(LIVE, sentences.c.document_id == sentence.document_id).limit(reach)
    before = query.where(sentences.c.start < sentence.start).order_by(sentences.c.start.desc())
    after = query.where(sentences.c.start >= sentence.end).order_by(sentences.c.start)
    return (
        [StoredSentence(*row) for row in connection.execute(before)][::-1],
        [StoredSentence(*row) for row in connection.execute(after)],
    )


def by_document(connection: Connection, ids: Iterable[int]) -> dict[int, list[StoredSentence]]:
    found: dict[int, list[StoredSentence]] = defaultdict(list)
    for batch in batches(ids):
        for sentence in matching(connection, sentences.c.document_id.in_(batch)):
            found[sentence.document_id].append(sentence)
    return found
