"""Spans and relations. They are plain values, so two are equal when they say the same thing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

Range = tuple[int, int]
"""Half-open code-point offsets in a document's text."""

Attributes = tuple[tuple[str, str], ...]
"""Name and value pairs. A flag has an empty value."""


# Spans and relations are made by the million, and a frozen dataclass takes four times as long to
# make. Their fields are Final instead, so the type checker refuses a change.
@dataclass(slots=True, order=True, unsafe_hash=True)
class Span:
    """Typed words. A discontinuous span lists its `fragments`; `start` and `end` enclose them."""

    start: Final[int]
    end: Final[int]
    label: Final[str]
    fragments: Final[tuple[Range, ...]] = ()
    attributes: Final[Attributes] = field(default=(), compare=False)
    note: Final[str] = field(default="", compare=False)
    confidence: Final[float | None] = field(default=None, compare=False)

    @property
    def ranges(self) -> tuple[Range, ...]:
        return self.fragments or ((self.start, self.end),)

    def words(self, text: str, offset: int = 0) -> str:
        """The span's words in `text`, which starts at `offset` in the document."""
        return " ".join(text[start - offset : end - offset] for start, end in self.ranges)

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end

    def within(self, start: int, end: int) -> bool:
        return start <= self.start and self.end <= end


@dataclass(slots=True, order=True, unsafe_hash=True)
class Relation:
    """A typed link from one span to another of the same document."""

    head: Final[Span]
    tail: Final[Span]
    label: Final[str]
    attributes: Final[Attributes] = field(default=(), compare=False)
    note: Final[str] = field(default="", compare=False)
    confidence: Final[float | None] = field(default=None, compare=False)

    def within(self, start: int, end: int) -> bool:
        return self.head.within(start, end) and self.tail.within(start, end)

    def touches(self, start: int, end: int) -> bool:
        return self.head.within(start, end) or self.tail.within(start, end)


@dataclass(frozen=True, slots=True)
class Labels:
    """What is marked in a sentence or a document.

    `relations` is None where nobody looked for relations, and empty where there are none.
    In a sentence's labels, one end of a relation may lie in another sentence. That end is
    not in `spans`.
    """

    spans: tuple[Span, ...] = ()
    relations: tuple[Relation, ...] | None = None

    def inside(self, start: int, end: int) -> "Labels":
        """The spans in a range, and every relation that has an end there."""
        spans = tuple(span for span in self.spans if span.within(start, end))
        if self.relations is None:
            return Labels(spans)
        return Labels(spans, tuple(link for link in self.relations if link.touches(start, end)))


def count_edits(before: Labels, after: Labels) -> int:
    """How many corrections turn `before` into `after`.

    Adding, deleting, relabelling and resizing each count once. A relation that only follows
    its corrected span is no edit.
    """
    added = sorted(set(after.spans) - set(before.spans))
    removed = sorted(set(before.spans) - set(after.spans))
    became: dict[Span, Span] = {}
    for old in removed:
        new = next((span for span in added if span.overlaps(old.start, old.end)), None)
        if new:
            became[old] = new
            added.remove(new)
    kept = set(after.spans)
    old_links = {
        Relation(became.get(link.head, link.head), became.get(link.tail, link.tail), link.label)
        for link in before.relations or ()
        if all(end in became or end in kept or end not in removed for end in (link.head, link.tail))
    }
    new_links = set(after.relations or ())
    changed_pairs = _pairs(old_links - new_links) | _pairs(new_links - old_links)
    return len(added) + len(removed) + changed_pairs.total()


def _pairs(relations: Iterable[Relation]) -> Counter[frozenset[Span]]:
    return Counter(frozenset((link.head, link.tail)) for link in relations)
