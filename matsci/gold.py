"""Moving between a document's labels and its sentences' labels."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from matsci.annotations import Labels, Range, Relation, Span


def distribute(labels: Labels, sentences: Sequence[Range]) -> list[Labels]:
    """Each sentence's share. A relation between two sentences goes to both."""
    if len(sentences) == 1:
        return [labels]
    starts = [start for start, _ in sentences]
    spans: list[list[Span]] = [[] for _ in sentences]
    relations: list[list[Relation]] = [[] for _ in sentences]
    for span in labels.spans:
        spans[bisect_right(starts, span.start) - 1].append(span)
    for link in labels.relations or ():
        for index in {bisect_right(starts, end.start) - 1 for end in (link.head, link.tail)}:
            relations[index].append(link)
    return [
        Labels(tuple(own), None if labels.relations is None else tuple(links))
        for own, links in zip(spans, relations, strict=True)
    ]


def combine(checked: Sequence[tuple[Range, Labels]]) -> Labels:
    """The labels of several sentences together, each relation once.

    A relation's far end follows the span that its own sentence now has there. It is dropped if
    that sentence was checked and has none, and stays an anchor if that sentence is not given.
    """
    if len(checked) == 1:
        return checked[0][1]
    spans = tuple(span for _, labels in checked for span in labels.spans)
    if all(labels.relations is None for _, labels in checked):
        return Labels(spans)
    starts = [start for (start, _), _ in checked]

    def current(end: Span) -> Span | None:
        (start, stop), labels = checked[bisect_right(starts, end.start) - 1]
        return follow(end, labels.spans) if start <= end.start < stop else end

    relations: list[Relation] = []
    across: Counter[Relation] = Counter()
    for bounds, labels in checked:
        own: Counter[Relation] = Counter()
        for link in labels.relations or ():
            if link.within(*bounds):
                relations.append(link)
            elif (head := current(link.head)) and (tail := current(link.tail)):
                own[replace(link, head=head, tail=tail)] += 1
        # Subtracting one Counter from another would visit all of `across` for each sentence.
        for link, count in own.items():
            relations += [link] * (count - across[link])
            across[link] = max(across[link], count)
    return Labels(spans, tuple(relations))


def follow(old: Span, spans: Iterable[Span]) -> Span | None:
    """The span that `old` has become: itself, or else the one most like it in its place."""
    return max(
        (span for span in spans if span.overlaps(old.start, old.end)),
        key=lambda span: (
            span == old,
            span.label == old.label,
            -abs(span.start - old.start) - abs(span.end - old.end),
        ),
        default=None,
    )


def with_anchors(labels: Labels) -> Labels:
    """The labels with every relation's far end listed as a span."""
    own = set(labels.spans)
    ends = (end for link in labels.relations or () for end in (link.head, link.tail))
    anchors = [end for end in dict.fromkeys(ends) if end not in own]
    return Labels(tuple(sorted((*labels.spans, *anchors))), labels.relations) if anchors else labels


def clip(ranges: Iterable[Range], start: int, end: int) -> tuple[Range, ...]:
    """The parts of the ranges that lie between `start` and `end`."""
    return tuple((max(a, start), min(b, end)) for a, b in ranges if a < end and start < b)
