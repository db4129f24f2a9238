"""Revisions of a sentence, and the one rule that turns them into its gold labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from matsci.annotations import Labels, Range
from matsci.documents import Coverage

Status = Literal["done", "skipped", "unsure", "junk"]
State = Literal["open", "twice", "done", "unsure", "junk", "conflict", "retired"]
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


@dataclass(frozen=True, slots=True)
class Outcome:
    """Where a sentence stands. `opinions` are the revisions that nothing has replaced."""

    state: State
    gold: Revision | None
    opinions: tuple[Revision, ...]


def resolve(history: Sequence[Revision], wants_two: bool = False) -> Outcome:
    """Derive a sentence's gold from its revisions, oldest first.

    There is gold when every standing opinion is "done" and they all agree.
    """
    opinions = _standing(history)
    if not opinions:
        return Outcome("open", None, ())
    if any(opinion.status == "unsure" for opinion in opinions):
        return Outcome("unsure", None, opinions)
    fullest = max(reversed(opinions), key=lambda opinion: opinion.labels.relations is not None)
    if not all(agree(fullest, opinion) for opinion in opinions):
        return Outcome("conflict", None, opinions)
    if fullest.status == "junk":
        return Outcome("junk", None, opinions)
    if fullest.unknown:
        return Outcome("open", fullest, opinions)
    if wants_two and _has_one_reader(history):
        return Outcome("twice", fullest, opinions)
    return Outcome("done", fullest, opinions)


def agree(one: Revision, other: Revision) -> bool:
    """Whether two revisions say the same. Silence about relations contradicts nothing."""
    if one is other or one.status == other.status == "junk":
        return True
    if one.status != other.status or set(one.labels.spans) != set(other.labels.spans):
        return False
    if one.labels.relations is None or other.labels.relations is None:
        return True
    return set(one.labels.relations) == set(other.labels.relations)


def _standing(history: Sequence[Revision]) -> tuple[Revision, ...]:
    order = {revision.id: index for index, revision in enumerate(history)}
    standing: list[Revision] = []
    for new in history:
        if new.status == "skipped":
            continue
        if new.parent in order:
            parent = history[order[new.parent]]
            if new.settles:
                standing = [old for old in standing if order[old.id] > order[parent.id]]
            else:
                standing = [old for old in standing if not agree(old, parent)]
        # A curator's new word replaces their own. An import never overrules anybody.
        if new.origin not in ("import", "recut"):
            standing = [old for old in standing if not _is_own(old, new)]
        standing.append(new)
    return tuple(standing)


def _is_own(old: Revision, new: Revision) -> bool:
    return old.curator == new.curator and old.origin != "import"


def _has_one_reader(history: Sequence[Revision]) -> bool:
    said = [revision for revision in history if revision.status != "skipped"]
    readers = {revision.curator for revision in said if revision.origin == "editor"}
    return len(readers) == 1 and all(revision.origin in ("editor", "link") for revision in said)
