"""One change to the labels of many sentences: where it applies, making it, and taking it back."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from matsci.annotations import Labels, Range, Relation, Span
from matsci.errors import UserError
from matsci.gold import follow
from matsci.patterns import Pattern
from matsci.schema import Schema
from matsci.text.tokens import tokenize


@dataclass(frozen=True)
class Fix:
    """Give the type `new` to the words wherever they have the type `old`.

    With no `old` they may have any type or none, and with no `new` their label is removed. With
    no words, every label of the `old` type matches. A relation matches by the words at either end.
    """

    words: str = ""
    old: str | None = None
    new: str | None = None
    relations: bool = False
    match_case: bool = False

    @property
    def pattern(self) -> Pattern:
        words = self.words.strip()
        return Pattern((words,) if words else (), self.match_case)

    @property
    def description(self) -> str:
        layer = "relations" if self.relations else "spans"
        words = f" {'at' if self.relations else 'on'} “{self.words}”" if self.words else ""
        which = f"{self.old} {layer}{words}" if self.old else f"{layer}{words}"
        if self.new is None:
            return f"Remove {which}"
        if self.old or self.relations:
            return f"Change {which} to {self.new}"
        return f"Label “{self.words}” as {self.new}"

    def check(self, schema: Schema) -> None:
        if not self.words.strip() and not self.old:
            raise UserError("Give the words to find, or the type that they have now.")
        known = schema.coverage.relations if self.relations else schema.coverage.spans
        for name in {self.old, self.new} - {None, *known}:
            raise UserError(f'The schema has no type "{name}". It has: {", ".join(sorted(known))}.')


@dataclass(frozen=True)
class SpanEdit:
    """The `old` spans give way to the `new` one, and their relations move to it."""

    place: Range
    old: tuple[Span, ...]
    new: Span | None


@dataclass(frozen=True)
class RelationEdit:
    place: Range
    old: Relation
    new: Relation | None


Edit = SpanEdit | RelationEdit


def find_edits(fix: Fix, text: str, start: int, labels: Labels) -> list[Edit]:
    """What the fix would change in a sentence that starts at `start`."""
    places = fix.pattern.find(text, start)
    if fix.relations:
        return list(_relation_edits(fix, places, labels))
    return list(_span_edits(fix, places, tokenize(text, start), labels))


def apply_edits(labels: Labels, edits: Sequence[Edit]) -> Labels:
    for edit in edits:
        if isinstance(edit, SpanEdit):
            labels = _with_spans(labels, edit.old, [edit.new] if edit.new else [])
        else:
            links = (edit.new if link == edit.old else link for link in labels.relations or ())
            labels = Labels(labels.spans, tuple(dict.fromkeys(filter(None, links))))
    return labels


def revert(now: Labels, before: Labels, after: Labels) -> Labels | None:
    """`now` without the change from `before` to `after`, or None if later work builds on it."""
    if now == after:
        return before
    added = [span for span in after.spans if span not in before.spans]
    removed = [span for span in before.spans if span not in after.spans]
    later = set(now.spans) - set(after.spans)
    if not set(added) <= set(now.spans) or any(follow(span, later) for span in removed):
        return None
    reverted = _with_spans(now, added, removed)
    if reverted.relations is None:
        return reverted
    # Relations have followed their spans back. This is what the fix did to them besides.
    earlier = set(before.relations or ())
    followed = set(_with_spans(after, added, removed).relations or ())
    gained, lost = followed - earlier, earlier - followed
    if len(reverted.relations) < len(set(now.relations or ())) or gained - {*reverted.relations}:
        return None
    gone = set(before.spans) - set(reverted.spans)
    back = sorted(link for link in lost if gone.isdisjoint((link.head, link.tail)))
    kept = (link for link in reverted.relations if link not in gained)
    return Labels(reverted.spans, tuple(dict.fromkeys((*kept, *back))))


def _span_edits(
    fix: Fix, places: Sequence[Range], tokens: Sequence[Range], labels: Labels
) -> Iterator[SpanEdit]:
    if fix.old or not fix.new:
        for span in dict.fromkeys(labels.spans):
            if _is_meant(fix, span.label, places, [span]):
                new = replace(span, label=fix.new) if fix.new else None
                yield SpanEdit((span.start, span.end), (span,), new)
        return
    starts, ends = {start for start, _ in tokens}, {end for _, end in tokens}
    for place in places:
        touched = [span for span in labels.spans if span.overlaps(*place)]
        exact = [span for span in touched if span.ranges == (place,)]
        new = replace(exact[0], label=fix.new) if exact else Span(*place, fix.new)
        # Words inside a longer span, such as "acid" in "nitric acid", are another thing.
        stand_alone = all(span.within(*place) for span in touched)
        if new not in exact and (
            exact or (stand_alone and place[0] in starts and place[1] in ends)
        ):
            yield SpanEdit(place, tuple(exact or touched), new)


def _relation_edits(fix: Fix, places: Sequence[Range], labels: Labels) -> Iterator[RelationEdit]:
    for link in dict.fromkeys(labels.relations or ()):
        ends = sorted((link.head, link.tail))
        # A relation between two sentences is stored in both, and is left to the editor.
        if set(ends) <= set(labels.spans) and _is_meant(fix, link.label, places, ends):
            new = replace(link, label=fix.new) if fix.new else None
            yield RelationEdit((ends[0].start, max(end.end for end in ends)), link, new)


def _is_meant(fix: Fix, label: str, places: Sequence[Range], spans: Sequence[Span]) -> bool:
    has_words = not fix.pattern.phrases or any((s.start, s.end) in places for s in spans)
    return has_words and label != fix.new and fix.old in (None, label)


def _with_spans(labels: Labels, old: Collection[Span], new: Collection[Span]) -> Labels:
    spans = tuple(sorted({*(span for span in labels.spans if span not in old), *new}))
    if labels.relations is None:
        return Labels(spans)
    relations = (
        replace(link, head=head, tail=tail)
        for link in labels.relations
        if (head := follow(link.head, new) if link.head in old else link.head)
        and (tail := follow(link.tail, new) if link.tail in old else link.tail)
        and (head != tail or link.head == link.tail)
    )
    return Labels(spans, tuple(dict.fromkeys(relations)))
