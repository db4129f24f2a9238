"""Fix everywhere: one change to many checked sentences, stored and undone as one step."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import Connection, Double, Integer, Table, Text, func, insert, select, update

from db import revisions, schemas, search, sentences, tables, terms
from db.accounts import Curator
from db.project import Project, batches
from db.sentences import StoredSentence
from db.tables import column, metadata, numbered, reference
from matsci.annotations import Labels
from matsci.differences import relation_in_words
from matsci.errors import UserError
from matsci.fixes import Edit, Fix, SpanEdit, apply_edits, find_edits, revert
from matsci.revisions import Origin, Revision
from matsci.terms import corrections

MAX_MATCHES = 2000
"""A fix is one transaction, and curators' saves wait for it."""
_CONTEXT = 45

fixes = numbered(
    "fixes",
    column("description", Text),
    column("sentences", Integer),
    column("curator", Text),
    column("created_at", Double),
    column("undone_at", Double, nullable=True),
)

fix_revisions = Table(
    "fix_revisions",
    metadata,
    reference("fix_id", "fixes.id", primary_key=True),
    column("revision", Text, primary_key=True),
)


@dataclass(frozen=True)
class Match:
    sentence: StoredSentence
    document: str
    edit: Edit

    @property
    def in_context(self) -> tuple[str, str, str]:
        """The words before the match, its own, and those after."""
        text = self.sentence.text
        left, right = (edge - self.sentence.start for edge in self.edit.place)
        before, after = text[:left], text[right:]
        return (
            before if len(before) <= _CONTEXT else f"…{before[-_CONTEXT:]}",
            text[left:right],
            after if len(after) <= _CONTEXT else f"{after[:_CONTEXT]}…",
        )

    @property
    def now(self) -> str:
        """How the match is labelled at present."""
        text, start, edit = self.sentence.text, self.sentence.start, self.edit
        if not isinstance(edit, SpanEdit):
            return relation_in_words(edit.old, text, start)
        if [(span.start, span.end) for span in edit.old] == [edit.place]:
            return edit.old[0].label
        return ", ".join(f"{s.words(text, start)}: {s.label}" for s in edit.old) or "No label"


@dataclass(frozen=True)
class Preview:
    """`is_complete` is False when there are more matches than one fix takes."""

    fix: Fix
    schema: int
    matches: list[Match]
    is_complete: bool


@dataclass(frozen=True)
class Result:
    """How many sentences were changed, and how many were left as somebody has since put them."""

    fix: int | None
    changed: int
    left: int

    def lines(self, done: str) -> list[str]:
        left = f"Sentences left alone, as somebody has worked on them since: {self.left:,}"
        return [f"Sentences {done}: {self.changed:,}", *([left] if self.left else [])]


@dataclass(frozen=True)
class AppliedFix:
    id: int
    description: str
    sentences: int
    curator: str
    created_at: float
    undone_at: float | None


@dataclass(frozen=True)
class _Change:
    sentence: StoredSentence
    gold: Revision
    labels: Labels


def preview(project: Project, fix: Fix) -> Preview:
    """The matches in settled sentences. One that awaits a second opinion or a review is not."""
    with project.read() as connection:
        history = schemas.history(connection)
        fix.check(history.schema)
        found = list(islice(_matches(connection, fix), MAX_MATCHES + 1))
    return Preview(fix, history.version, found[:MAX_MATCHES], len(found) <= MAX_MATCHES)


def apply(project: Project, curator: Curator, shown: Preview, ticked: Sequence[Match]) -> Result:
    """Make the ticked changes, in the sentences that are still as the preview showed them."""
    _check_role(curator)
    edits: dict[StoredSentence, list[Edit]] = defaultdict(list)
    for match in ticked:
        edits[match.sentence].append(match.edit)
    with project.read() as connection:
        gold = _settled_gold(connection, list(edits))
    changes = [
        _Change(each, gold[each.id], apply_edits(gold[each.id].labels, edits[each]))
        for each in edits
        if each.id in gold
    ]
    with project.write() as connection:
        stored = _store(connection, curator, changes, shown.schema, "fix", shown.fix.description)
        if not stored:
            return Result(None, 0, len(edits))
        row = {"description": shown.fix.description, "curator": curator.name}
        added = insert(fixes).values(**row, sentences=len(stored), created_at=time.time())
        number = connection.execute(added.returning(fixes.c.id)).scalar_one()
        connection.execute(
            insert(fix_revisions), [{"fix_id": number, "revision": r} for r in stored]
        )
    return Result(number, len(stored), len(edits) - len(stored))


def undo(project: Project, curator: Curator, number: int) -> Result:
    """Take a fix back. Later edits to the same sentences stay."""
    _check_role(curator)
    standing = (fixes.c.id == number) & fixes.c.undone_at.is_(None)
    with project.read() as connection:
        schema = schemas.history(connection).version
        changes, left = _reversals(connection, number)
    with project.write() as connection:
        marked = update(fixes).where(standing).values(undone_at=time.time())
        description = connection.scalar(marked.returning(fixes.c.description))
        if description is None:
            raise UserError(f"There is no fix {number} to undo.")
        stored = _store(connection, curator, changes, schema, "restore", f"Undo: {description}")
    return Result(number, len(stored), left + len(changes) - len(stored))


def listing(project: Project, count: int | None = None) -> list[AppliedFix]:
    """The newest first."""
    with project.read() as connection:
        rows = connection.execute(select(fixes).order_by(fixes.c.id.desc()).limit(count))
        return [AppliedFix(*row) for row in rows]


def _check_role(curator: Curator) -> None:
    if not curator.may("reviewer"):
        raise UserError("Only a reviewer can fix labels everywhere.")


def _matches(connection: Connection, fix: Fix) -> Iterator[Match]:
    span_type, relation_type = (None, fix.old) if fix.relations else (fix.old, None)
    query = search.Query(fix.pattern, span_type, relation_type, has_gold=True)
    for ids in batches(search.matching(connection, query, viewer=""), 200):
        found = search.named(connection, ids)
        gold = _settled_gold(connection, [sentence for sentence, _ in found])
        for sentence, document in found:
            if sentence.id in gold:
                edits = find_edits(fix, sentence.text, sentence.start, gold[sentence.id].labels)
                yield from (Match(sentence, document, edit) for edit in edits)


def _settled_gold(connection: Connection, rows: Sequence[StoredSentence]) -> dict[int, Revision]:
    ids = [each.gold for each in rows if each.gold and each.state != "twice"]
    return {each.sentence: each for each in revisions.by_id(connection, ids).values()}


def _reversals(connection: Connection, number: int) -> tuple[list[_Change], int]:
    """The changes that undo a fix, and how many of its sentences cannot be changed back."""
    own = select(fix_revisions.c.revision).where(fix_revisions.c.fix_id == number)
    made = list(revisions.by_id(connection, connection.scalars(own).all()).values())
    parents = revisions.by_id(connection, [each.parent or "" for each in made])
    changes: dict[int, _Change] = {}
    left = 0
    for fixed in made:
        then = sentences.get(connection, fixed.sentence)
        successors = [then]
        if then.state == "retired":
            successors = sentences.overlapping(connection, then.document_id, then.bounds)
        gold, parent = _settled_gold(connection, successors), parents.get(fixed.parent or "")
        for now in successors:
            labels = None
            if parent and now.id in gold:
                before, after = (each.labels.inside(*now.bounds) for each in (parent, fixed))
                current = changes[now.id].labels if now.id in changes else gold[now.id].labels
                labels = revert(current, before, after)
            if labels is None:
                left += 1
            elif labels != gold[now.id].labels:
                changes[now.id] = _Change(now, gold[now.id], labels)
    return list(changes.values()), left


def _store(
    connection: Connection,
    curator: Curator,
    changes: Sequence[_Change],
    schema: int,
    origin: Origin,
    reason: str,
) -> list[str]:
    """Append the changes whose sentences still have the same gold. Returns the revisions' ids."""
    if schemas.history(connection).version != schema:
        raise UserError("Somebody changed the schema just now. Look at it and try again.")
    place = tables.sentences.c
    now = select(place.gold).where(place.id.in_([each.sentence.id for each in changes]))
    current = set(connection.scalars(now.where(tables.visible(tables.sentences))))
    changes = [each for each in changes if each.gold.id in current]
    if not changes:
        return []
    made = [e.gold.amended(revisions.new_id(), curator.name, origin, e.labels) for e in changes]
    rows = [revisions.row_of(revision, schema) | {"reason": reason} for revision in made]
    connection.execute(insert(tables.revisions), rows)
    revisions.refresh(connection, [each.sentence.id for each in changes])
    # Suggestions follow at once, as they do after a correction in the editor.
    last = changes[-1]
    found = corrections(last.sentence.text, last.sentence.start, last.gold.labels, last.labels)
    terms.record(connection, found, connection.scalar(select(func.max(tables.revisions.c.number))))
    return [revision.id for revision in made]
