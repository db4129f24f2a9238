"""BIO tags, derived from spans and never stored."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from matsci.annotations import Range, Span


def flatten(spans: Iterable[Span]) -> list[Span]:
    """The spans that BIO can hold: continuous ones, and the longer of two that overlap."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.start, span.label)):
        index = bisect_left(kept, span)
        neighbours = kept[max(index - 1, 0) : index + 1]
        if not span.fragments and not any(span.overlaps(n.start, n.end) for n in neighbours):
            kept.insert(index, span)
    return kept


def to_tags(tokens: Sequence[Range], spans: Iterable[Span]) -> list[str]:
    """IOB2 tags for flat spans. A token is tagged when a span overlaps it."""
    tags = ["O"] * len(tokens)
    starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
    for span in spans:
        first = bisect_right(ends, span.start)
        for index in range(first, bisect_left(starts, span.end)):
            tags[index] = f"{'B' if index == first else 'I'}-{span.label}"
    return tags


def to_spans(tokens: Sequence[Range], tags: Sequence[str]) -> list[Span]:
    """The spans of IOB1, IOB2, IOE, BIOES or BILOU tags."""
    spans: list[Span] = []
    inside = False
    for (start, end), tag in zip(tokens, tags, strict=True):
        prefix, _, label = tag.partition("-")
        if inside and prefix in ("I", "E", "L") and label == spans[-1].label:
            spans[-1] = Span(spans[-1].start, end, label)
        elif label:
            spans.append(Span(start, end, label))
        inside = bool(label) and prefix in ("B", "I")
    return spans
