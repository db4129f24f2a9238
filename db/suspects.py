"""The latest list of suspect labels, and what reviewers have made of it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import (
    Connection,
    Double,
    Integer,
    Table,
    Text,
    delete,
    exists,
    func,
    insert,
    select,
)

from db import fixes, gold, revisions, schemas, search, settings, survey, tables
from db.accounts import Curator
from db.project import Project
from db.requests import Request
from db.sentences import StoredSentence
from db.tables import column, metadata, numbered, reference
from matsci.annotations import Labels, Range
from matsci.documents import SPLITS, Sentence
from matsci.errors import UserError
from matsci.fixes import Fix, find_edits
from matsci.suspects.ranking import Suspect

_KEPT = 5000

# Only the latest inquiry is kept. `edition` says which labels it looked at.
inquiries = numbered(
    "inquiries",
    column("edition", Text),
    column("sentences", Integer),
    column("note", Text),
    column("created_at", Double),
)

# Ids rise as scores fall. A suspect counts while its `revision` is still its sentence's gold.
# An empty `label` stands for a missing span.
suspects = numbered(
    "suspects",
    reference("sentence_id", "sentences.id", index=True),
    column("revision", Text),
    column("start", Integer),
    column("end", Integer),
    column("label", Text),
    column("better", Text, nullable=True),
    column("score", Double),
    column("reason", Text),
)

# Labels that a reviewer has found right. They are not listed again.
acquittals = Table(
    "acquittals",
    metadata,
    reference("sentence_id", "sentences.id", primary_key=True),
    column("start", Integer, primary_key=True),
    column("end", Integer, primary_key=True),
    column("label", Text, primary_key=True),
)

_s = tables.sentences.c
_u = suspects.c
_ACQUITTED = exists().where(*(each == _u[each.name] for each in acquittals.c))
# Each sentence's worst suspect. Its others follow once that one has been acquitted.
_WORST = (
    select(func.min(_u.id).label("id"))
    .join(tables.sentences, _s.id == _u.sentence_id)
    .where(_s.gold == _u.revision, _s.state != "twice", tables.visible(tables.sentences))
    .where(~_ACQUITTED)
    .group_by(_u.sentence_id)
    .subquery()
)


class Suspects(Request, frozen=True):
    @property
    def lane(self) -> str:
        return "suspects"


@dataclass(frozen=True)
class Inquiry:
    """`note` says why no tagger took part, if none did."""

    sentences: int
    note: str
    created_at: float
    is_current: bool


@dataclass(frozen=True)
class Listed:
    sentence: StoredSentence
    document: str
    labels: Labels
    place: Range
    label: str | None
    better: str | None
    score: float
    reason: str


def settled(project: Project) -> tuple[str, dict[str, Sentence]]:
    """The labels' edition, and the gold by revision. A blind first opinion stays out."""
    with project.read() as connection:
        edition = _edition(connection)
    snapshot = gold.snapshot(project, SPLITS)
    with project.read() as connection:
        blind = set(connection.scalars(select(_s.gold).where(_s.state == "twice")))
    return edition, {
        revision: sentence
        for split in SPLITS
        for revision, sentence in zip(
            snapshot.revisions[split], snapshot.sentences[split], strict=True
        )
        if revision not in blind
    }


def store(
    project: Project, edition: str, golds: Sequence[str], found: Sequence[Suspect], note: str
) -> None:
    """Replace the list. `golds` are the revisions behind the sentences that were looked at."""
    with project.write() as connection:
        # An import may have been undone in the meantime.
        said = tables.revisions.c
        wanted = said.id.in_({golds[each.sentence] for each in found[:_KEPT]})
        homes = dict(connection.execute(select(said.id, said.sentence_id).where(wanted)).all())
        rows = [
            {"sentence_id": homes[key], "revision": key, "label": each.label or ""}
            | {"start": each.place[0], "end": each.place[1], "better": each.better}
            | {"score": each.score, "reason": each.reason}
            for each in found[:_KEPT]
            if (key := golds[each.sentence]) in homes
        ]
        connection.execute(delete(suspects))
        connection.execute(delete(inquiries))
        if rows:
            connection.execute(insert(suspects), rows)
        about = {"edition": edition, "sentences": len(golds), "note": note}
        connection.execute(insert(inquiries).values(**about, created_at=time.time()))


def inquiry(project: Project) -> Inquiry | None:
    with project.read() as connection:
        row = connection.execute(select(inquiries)).first()
        now = _edition(connection)
    return Inquiry(row.sentences, row.note, row.created_at, row.edition == now) if row else None


def count(project: Project) -> int:
    with project.read() as connection:
        return connection.scalar(select(func.count()).select_from(_WORST)) or 0


def listing(project: Project, limit: int, offset: int = 0) -> list[Listed]:
    """One suspect for each sentence, the most doubtful first."""
    query = select(suspects).where(_u.id.in_(select(_WORST))).order_by(_u.id)
    with project.read() as connection:
        rows = connection.execute(query.offset(offset).limit(limit)).all()
        named = {e[0].id: e for e in search.named(connection, [row.sentence_id for row in rows])}
        said = revisions.by_id(connection, [row.revision for row in rows])
    return [
        Listed(
            *named[row.sentence_id],
            said[row.revision].labels,
            (row.start, row.end),
            row.label or None,
            row.better,
            row.score,
            row.reason,
        )
        for row in rows
    ]


def acquit(project: Project, suspect: Listed) -> None:
    (start, end), label = suspect.place, suspect.label or ""
    key = {"sentence_id": suspect.sentence.id, "start": start, "end": end, "label": label}
    with project.write() as connection:
        connection.execute(delete(acquittals).filter_by(**key))
        connection.execute(insert(acquittals).values(key))


def correct(project: Project, curator: Curator, suspect: Listed) -> None:
    """Give the suspect its better type, as a fix of this one place."""
    sentence, history = suspect.sentence, schemas.load(project)
    start, end = (edge - sentence.start for edge in suspect.place)
    fix = Fix(sentence.text[start:end], suspect.label, suspect.better)
    fix.check(history.schema)
    edits = find_edits(fix, sentence.text, sentence.start, suspect.labels)
    here = [fixes.Match(sentence, suspect.document, e) for e in edits if e.place == suspect.place]
    preview = fixes.Preview(fix, history.version, here, is_complete=True)
    if not fixes.apply(project, curator, preview, here).changed:
        raise UserError("That label could not be changed from here. Open it in the editor.")


def _edition(connection: Connection) -> str:
    return f"{survey.edition(connection)} {settings.current(connection).encoder}"
