"""Revisions of a sentence, and the one rule that turns them into its gold labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from matsci.annotations import Labels, Range, Relation, Span
from matsci.documents import Coverage

Status = Literal["done", "skipped", "unsure", "junk"]
State = Literal["open", "twice", "done", "unsure", "junk", "conflict", "aside", "retired"]
Origin = Literal["editor", "import", "link", "recut", "fix", "restore"]


@dataclass(frozen=True, slots=True)
class Revision:
    """What one curator said about one sentence, in today's type names.

    `parent` is the revision that they started from; without one, the opinion is independent.
    `covers` is the schema version whose types they looked for, and `coverage` lists those types.
    """

    id: str
    sentence: int
    curator: str
    status: Status
    labels: Labels
    origin: Origin = "editor"
    parent: str | None = None
    settles: bool = False
    unknown: tuple[Range, ...] = ()
    covers: int | None = None
    coverage: Coverage = Coverage()
    note: str = ""
    import_id: int | None = None
    created_at: float = 0.0

    def amended(self, key: str, curator: str, origin: Origin, labels: Labels) -> "Revision":
        """A new revision that starts from this one, and has looked no further than it did."""
        fresh = replace(self, id=key, parent=self.id, settles=False, import_id=None, created_at=0.0)
        return replace(fresh, curator=curator, origin=origin, labels=labels)

    def looked_for(self, label: Span | Relation) -> bool:
        """Whether leaving this label out would mean that it is not there."""
        if isinstance(label, Relation):
            covered = self.covers is None or label.label in self.coverage.relations
            ends = self.looked_for(label.head) and self.looked_for(label.tail)
            return self.labels.relations is not None and covered and ends
        covered = self.covers is None or label.label in self.coverage.spans
        return covered and not any(label.overlaps(*stretch) for stretch in self.unknown)


@dataclass(frozen=True, slots=True)
class Outcome:
    """Where a sentence stands. `opinions` are the revisions that nothing has replaced."""

    state: State
    gold: Revision | None
    opinions: tuple[Revision, ...]


def resolve(history: Sequence[Revision], wants_two: bool = False) -> Outcome:
    """Derive a sentence's gold from its revisions, oldest first.

    The gold is a standing opinion that holds all that the others say, and nothing that they deny.
    """
    opinions = _standing(history)
    if not opinions:
        return Outcome("open", None, ())
    if any(opinion.status == "unsure" for opinion in opinions):
        return Outcome("unsure", None, opinions)
    whole = [one for one in opinions if all(_includes(one, other) for other in opinions)]
    if not whole:
        return Outcome("conflict", None, opinions)
    gold = max(reversed(whole), key=lambda opinion: (not opinion.unknown, opinion.covers or 0))
    if gold.status == "junk":
        return Outcome("junk", None, opinions)
    if gold.unknown:
        return Outcome("open", gold, opinions)
    if wants_two and _has_one_reader(history):
        return Outcome("twice", gold, opinions)
    return Outcome("done", gold, opinions)


def agree(one: Revision, other: Revision) -> bool:
    """Whether two revisions say the same. What one did not look for contradicts nothing."""
    return _includes(one, other) or _includes(other, one)


def is_blind(state: State, opinions: Sequence[Revision], curator: str) -> bool:
    """Whether this curator may yet give the second opinion, and so must not see the first."""
    return state == "twice" and all(opinion.curator != curator for opinion in opinions)


def _includes(full: Revision, other: Revision) -> bool:
    """Whether `full` says all that `other` does, and more only where `other` did not look."""
    if full is other or full.status == other.status == "junk":
        return True
    if full.status != other.status:
        return False
    if full.labels.relations is None and other.labels.relations is not None:
        return False
    ours, theirs = _claims(full), _claims(other)
    return theirs <= ours and not any(map(other.looked_for, ours - theirs))


def _claims(revision: Revision) -> set[Span | Relation]:
    return {*revision.labels.spans, *(revision.labels.relations or ())}


def _standing(history: Sequence[Revision]) -> tuple[Revision, ...]:
    order = {revision.id: index for index, revision in enumerate(history)}
    standing: list[Revision] = []
    for new in history:
        if new.status == "skipped":
            continue
        # A revision replaces only what its curator had before them. Whatever else was said in
        # the meantime stands, so that a race ends in a conflict and never in a loss.
        if new.parent in order:
            parent = history[order[new.parent]]
            if new.settles:
                standing = [old for old in standing if order[old.id] > order[parent.id]]
            else:
                standing = [old for old in standing if not _includes(parent, old)]
        # A curator's new word replaces their own. An import never overrules anybody.
        if new.origin not in ("import", "recut"):
            standing = [old for old in standing if not _is_own(old, new)]
        standing.append(new)
    return tuple(standing)


def _is_own(old: Revision, new: Revision) -> bool:
    return old.curator == new.curator and old.origin != "import"


def _has_one_reader(history: Sequence[Revision]) -> bool:
    said = [each for each in history if each.status != "skipped" and each.origin != "link"]
    if any(each.origin not in ("editor", "restore") or each.settles for each in said):
        return False
    return len({each.curator for each in said}) == 1
