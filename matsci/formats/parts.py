"""Documents cut down to what a format can hold, with every loss counted.

Only the native format can mark a stretch as unchecked. For all others, a partly labelled
document is cut into its checked runs, so that no unchecked word goes out as "no entity".
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Literal

from matsci.annotations import Labels, Range, Relation, Span
from matsci.documents import Document, Split
from matsci.formats.base import Notes, WriteReport, count
from matsci.schema import Schema
from matsci.text.bio import flatten
from matsci.text.sentences import trim

Status = Literal["checked", "suggested", "unlabelled"]
Link = tuple[int, int, Relation]
"""The positions of a relation's head and tail in `Part.spans`, and the relation."""


@dataclass(frozen=True)
class Holds:
    """What a format can express, besides flat spans that people checked."""

    overlaps: bool = False
    fragments: bool = False
    edge_space: bool = False
    relations: bool = False
    repeated_relations: bool = True
    attributes: bool = False
    meta: bool = False
    suggestions: bool = False
    unlabelled: bool = True


@dataclass(frozen=True, slots=True)
class Part:
    """A document, or a run of one, with one status throughout. Offsets count within `text`."""

    name: str
    text: str
    status: Status
    meta: Mapping[str, Any]
    split: Split | None
    sentences: Sequence[Range]
    spans: Sequence[Span]
    links: Sequence[Link] | None


def parts(
    documents: Iterable[Document], schema: Schema, holds: Holds, report: WriteReport
) -> Iterator[Part]:
    notes = report.notes
    for document in documents:
        pieces = list(_pieces(document, holds, notes))
        report.documents += bool(pieces)
        if pieces and document.meta and not holds.meta:
            notes["documents written without their metadata"] += 1
        if pieces and document.sections:
            notes["documents written without their section marks"] += 1
        for piece, status, labels in pieces:
            spans, links = _fit(piece.text, labels, holds, notes)
            if status == "checked" and links is None and holds.relations and schema.relations:
                notes["documents whose relations nobody has checked, written with none"] += 1
            report.spans += len(spans)
            report.relations += len(links or ())
            given = piece.sentences
            yield Part(piece.name, piece.text, status, piece.meta, piece.split, given, spans, links)


def _fit(
    text: str, labels: Labels, holds: Holds, notes: Notes
) -> tuple[list[Span], list[Link] | None]:
    """The spans that the format can hold, in their order, and the relations between them."""
    originals = labels.spans
    if not holds.fragments:
        originals = tuple(span for span in originals if not span.fragments)
        count(notes, "discontinuous spans left out", len(labels.spans) - len(originals))
    spans = list(originals)
    if not holds.edge_space and any(_has_edge_space(text, span) for span in spans):
        originals, spans = _trimmed(text, originals, notes)
    if not holds.overlaps and _any_overlap(spans):
        flat = flatten(spans)
        count(notes, "overlapping spans left out (the longer is kept)", len(spans) - len(flat))
        original = dict(zip(spans, originals, strict=True))
        originals, spans = tuple(original[span] for span in flat), flat
    links = _links(originals, labels.relations, holds, notes)
    if not holds.attributes:
        items: list[Span | Relation] = [*spans, *(link[2] for link in links or ())]
        for item in items:
            if item.attributes or item.note:
                count(notes, "attributes left out", len(item.attributes))
                count(notes, "notes left out", bool(item.note))
    return spans, links


def _any_overlap(spans: Sequence[Span]) -> bool:
    ranges = sorted([(span.start, span.end) for span in spans])
    return any(one[1] > two[0] for one, two in pairwise(ranges))


def _has_edge_space(text: str, span: Span) -> bool:
    return text[span.start].isspace() or text[span.end - 1].isspace()


def _trimmed(text: str, spans: Sequence[Span], notes: Notes) -> tuple[tuple[Span, ...], list[Span]]:
    kept = tuple(span for span in spans if span.words(text).strip())
    count(notes, "spans of white space left out", len(spans) - len(kept))
    count(notes, "spans trimmed of white space", sum(_has_edge_space(text, span) for span in kept))
    edges = [trim(text, span.start, span.end) for span in kept]
    return kept, [replace(s, start=a, end=b) for s, (a, b) in zip(kept, edges, strict=True)]


def _links(
    spans: Sequence[Span], relations: Sequence[Relation] | None, holds: Holds, notes: Notes
) -> list[Link] | None:
    if relations is None or not holds.relations:
        count(notes, "relations left out: the format has none", len(relations or ()))
        return None
    place = {span: index for index, span in enumerate(spans)}.get
    links = [
        (head, tail, link)
        for link in relations
        if (head := place(link.head)) is not None and (tail := place(link.tail)) is not None
    ]
    count(notes, "relations left out with their span", len(relations) - len(links))
    if holds.repeated_relations:
        return links
    distinct = list({(head, tail, r.label): (head, tail, r) for head, tail, r in links}.values())
    count(notes, "repeats of a relation left out", len(links) - len(distinct))
    return distinct


def _pieces(
    document: Document, holds: Holds, notes: Notes
) -> Iterator[tuple[Document, Status, Labels]]:
    checked = [item for item in document.annotations if not item.suggested]
    suggested = next((item.labels for item in document.annotations if item.suggested), None)
    count(notes, "further annotators' labels left out", max(len(checked) - 1, 0))
    if suggested and (not holds.suggestions or (checked and not checked[0].unknown)):
        count(
            notes, "suggested spans left out, so as not to pass for checked", len(suggested.spans)
        )
        suggested = None
    if checked and not checked[0].unknown:
        yield document, "checked", checked[0].labels
    elif checked:
        notes["partly labelled documents cut down to their checked runs"] += 1
        runs = _between(document.text, checked[0].unknown)
        yield from _cut(document, runs, "checked", checked[0].labels, notes)
        if suggested:
            yield from _cut(document, _between(document.text, runs), "suggested", suggested, notes)
    elif suggested:
        yield document, "suggested", suggested
    elif holds.unlabelled:
        yield document, "unlabelled", Labels()
    else:
        notes["unlabelled documents left out: the format has no way to say so"] += 1


def _between(text: str, ranges: Iterable[Range]) -> list[Range]:
    """The stretches of words that lie outside the ranges."""
    runs, position = [], 0
    for start, end in (*sorted(ranges), (len(text), len(text))):
        if text[position:start].strip():
            runs.append(trim(text, position, start))
        position = max(position, end)
    return runs


def _cut(
    document: Document, runs: list[Range], status: Status, labels: Labels, notes: Notes
) -> Iterator[tuple[Document, Status, Labels]]:
    starts = [start for start, _ in runs]
    spans: list[list[Span]] = [[] for _ in runs]
    links: list[list[Relation]] = [[] for _ in runs]
    moved: dict[Span, tuple[int, Span]] = {}
    for span in labels.spans:
        first, last = trim(document.text, span.start, span.end)
        run = bisect_right(starts, first) - 1
        if run >= 0 and first < last <= runs[run][1]:
            moved[span] = run, _shifted(span, *runs[run])
            spans[run].append(moved[span][1])
    for link in labels.relations or ():
        head, tail = moved.get(link.head), moved.get(link.tail)
        if head and tail and head[0] == tail[0]:
            links[head[0]].append(replace(link, head=head[1], tail=tail[1]))
    lost_spans = len(labels.spans) - sum(map(len, spans))
    lost_links = len(labels.relations or ()) - sum(map(len, links))
    count(notes, f"spans left out, for lying outside the {status} runs", lost_spans)
    count(notes, f"relations left out, for reaching beyond a {status} run", lost_links)
    sentence_ends = [end for _, end in document.sentences]
    for run, (start, end) in enumerate(runs):
        touched = document.sentences[
            bisect_right(sentence_ends, start) : bisect_right(sentence_ends, end - 1) + 1
        ]
        piece = Document(
            f"{document.name}_{start}-{end}",
            document.text[start:end],
            meta={**document.meta, "part_of": document.name, "part_start": start},
            split=document.split,
            sentences=_clipped(touched, start, end),
        )
        relations = None if labels.relations is None else tuple(links[run])
        yield piece, status, Labels(tuple(spans[run]), relations)


def _clipped(ranges: Iterable[Range], start: int, end: int) -> tuple[Range, ...]:
    inside = ((max(first, start) - start, min(last, end) - start) for first, last in ranges)
    return tuple((first, last) for first, last in inside if first < last)


def _shifted(span: Span, start: int, end: int) -> Span:
    ranges = _clipped(span.ranges, start, end)
    fragments = ranges if len(ranges) > 1 else ()
    return replace(span, start=ranges[0][0], end=ranges[-1][1], fragments=fragments)
