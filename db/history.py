"""Who said what about a sentence and when, and going back to an earlier revision."""

from dataclasses import dataclass, replace

from sqlalchemy import Connection, select

from db import revisions, saves, search, sentences, tables
from db.accounts import Curator
from db.project import Project
from db.sentences import StoredSentence
from matsci.annotations import Labels
from matsci.differences import differences
from matsci.errors import UserError
from matsci.revisions import Revision, is_blind, resolve

_s = tables.sentences.c
_r = tables.revisions.c
_STATUSES = {"skipped": "Skipped", "unsure": "Flagged as unsure", "junk": "Marked as junk"}
_ORIGINS = {
    "import": "Imported",
    "link": "Unlinked from another sentence",
    "recut": "Carried over a merge or split",
}


@dataclass(frozen=True)
class Entry:
    """`sentence` is an older one where the revision came before a merge or split.

    `parent` is what the curator started from, and a revision that `stands` has not been replaced.
    """

    revision: Revision
    sentence: StoredSentence
    parent: Revision | None
    stands: bool
    reason: str
    seconds: float | None

    @property
    def author(self) -> str:
        return self.revision.curator or "an imported file"

    @property
    def action(self) -> str:
        said = self.revision
        if said.origin in ("fix", "restore"):
            return self.reason
        if said.origin != "editor":
            return _ORIGINS[said.origin]
        if said.status != "done":
            return _STATUSES[said.status]
        return "Settled" if said.settles else "Corrected" if said.parent else "Labelled"

    @property
    def changes(self) -> list[str]:
        """What the revision changed in what it started from."""
        if self.revision.status == "skipped":
            return []
        before = self.parent.labels if self.parent else Labels()
        return differences(before, self.revision.labels, self.sentence.text, self.sentence.start)


@dataclass(frozen=True)
class History:
    """The newest entry comes first. There are none while they are `hidden` from the viewer."""

    sentence: StoredSentence
    document: str
    entries: list[Entry]
    hidden: bool


def of(project: Project, sentence_id: int, viewer: str) -> History:
    """The history of a sentence, or of the one that has taken its place."""
    with project.read() as connection:
        asked = sentences.get(connection, sentence_id)
        sentence = sentences.overlapping(connection, asked.document_id, asked.bounds)[0]
        ((_, document),) = search.named(connection, [sentence.id])
        opinions = revisions.outcome(connection, sentence.id).opinions
        if is_blind(sentence.state, opinions, viewer):
            return History(sentence, document, [], hidden=True)
        entries = _entries(connection, sentence, {each.id for each in opinions})
    return History(sentence, document, entries, hidden=False)


def latest(project: Project, count: int) -> list[tuple[int, str, str, float]]:
    """The newest revisions made here: each one's sentence, text, curator and time."""
    query = (
        select(_r.sentence_id, _s.text, _r.curator, _r.created_at)
        .join(tables.sentences, _s.id == _r.sentence_id)
        .where(_r.import_id.is_(None), _r.status != "skipped")
    )
    with project.read() as connection:
        return list(connection.execute(query.order_by(_r.number.desc()).limit(count)))


def restore(project: Project, curator: Curator, revision_id: str) -> None:
    """Say again what an earlier revision said. Nothing is taken out of the history."""
    with project.write() as connection:
        old = revisions.by_id(connection, [revision_id]).get(revision_id)
        said = revisions.histories(connection, [old.sentence])[old.sentence] if old else []
        if old is None or old not in said or old.status == "skipped":
            raise UserError("That revision cannot be restored. Was its import undone?")
        sentence = sentences.get(connection, old.sentence)
        if sentence.state == "retired":
            raise UserError("This sentence has been merged or split since. Use the editor.")
        outcome = resolve(said)
        if is_blind(sentence.state, outcome.opinions, curator.name):
            raise UserError("This sentence awaits a second opinion. Give yours in the editor.")
        settles = outcome.gold is None and len(outcome.opinions) > 1
        if settles and not curator.may("reviewer"):
            raise UserError("Only a reviewer can settle a disagreement.")
        now = outcome.gold or outcome.opinions[-1]
        restored = old.amended(revisions.new_id(), curator.name, "restore", old.labels)
        restored = replace(restored, parent=now.id, settles=settles)
        revisions.append(connection, restored, reason=f"Restored {_whose(old)} labels")
        if old.status == "done":
            saves.unlink_removed(connection, curator, sentence, now.labels, old.labels)


def _whose(revision: Revision) -> str:
    return f"{revision.curator}’s" if revision.curator else "the imported"


def _entries(connection: Connection, sentence: StoredSentence, standing: set[str]) -> list[Entry]:
    here = (
        _s.document_id == sentence.document_id,
        _s.start < sentence.end,
        _s.end > sentence.start,
    )
    places = {
        row.id: StoredSentence(*row) for row in connection.execute(sentences.SELECT.where(*here))
    }
    said = {
        each.id: each for own in revisions.histories(connection, places).values() for each in own
    }
    details = select(_r.id, _r.reason, _r.seconds).where(_r.sentence_id.in_(places))
    return [
        Entry(
            each,
            places[each.sentence],
            said.get(each.parent or ""),
            key in standing,
            reason or "",
            seconds,
        )
        for key, reason, seconds in connection.execute(details.order_by(_r.number.desc()))
        if (each := said.get(key))
    ]
