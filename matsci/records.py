"""Labels as JSON: the one shape used by the native format, the editor, the API and storage."""

import msgspec

from matsci.annotations import Labels, Range, Relation, Span
from matsci.errors import UserError


class SpanRecord(msgspec.Struct, omit_defaults=True, kw_only=True):
    """`anchor` marks the far end of a relation: a span that belongs to another sentence."""

    id: str | int | None = None
    start: int
    end: int
    label: str
    fragments: tuple[Range, ...] = ()
    attributes: dict[str, str] = {}
    note: str = ""
    confidence: float | None = None
    anchor: bool = False


class RelationRecord(msgspec.Struct, omit_defaults=True):
    head: str | int
    tail: str | int
    label: str
    attributes: dict[str, str] = {}
    note: str = ""
    confidence: float | None = None


class LabelsRecord(msgspec.Struct, omit_defaults=True):
    spans: list[SpanRecord]
    relations: list[RelationRecord] | None = None


def to_record(labels: Labels) -> LabelsRecord:
    keys = [f"s{index}" for index in range(len(labels.spans))]
    spans = list(map(_span_record, keys, labels.spans))
    if not labels.relations:
        return LabelsRecord(spans, None if labels.relations is None else [])
    # A relation's end is nearly always the very object in `spans`, and hashing a span is slow.
    same = dict(zip(map(id, labels.spans), keys, strict=True)).get
    equal: dict[Span, str] = {}

    def id_of(span: Span) -> str:
        if not equal:
            equal.update(zip(labels.spans, keys, strict=True))
        if span not in equal:
            equal[span] = f"s{len(spans)}"
            spans.append(_span_record(equal[span], span, anchor=True))
        return equal[span]

    relations = [
        RelationRecord(
            same(id(link.head)) or id_of(link.head),
            same(id(link.tail)) or id_of(link.tail),
            link.label,
            dict(link.attributes) if link.attributes else {},
            link.note,
            link.confidence,
        )
        for link in labels.relations
    ]
    return LabelsRecord(spans, relations)


def from_record(record: LabelsRecord) -> Labels:
    spans: list[Span] = []
    by_id: dict[str | int | None, Span] = {}
    for item in record.spans:
        if item.id is not None and item.id in by_id:
            raise UserError(f'two spans have the id "{item.id}". Give each its own.')
        span = by_id[item.id] = Span(
            item.start,
            item.end,
            item.label,
            item.fragments,
            tuple(item.attributes.items()) if item.attributes else (),
            item.note,
            item.confidence,
        )
        if not item.anchor:
            spans.append(span)
    if record.relations is None:
        return Labels(tuple(spans))
    try:
        relations = [
            Relation(
                by_id[link.head],
                by_id[link.tail],
                link.label,
                tuple(link.attributes.items()) if link.attributes else (),
                link.note,
                link.confidence,
            )
            for link in record.relations
        ]
    except KeyError as missing:
        raise UserError(f"a relation names the span {missing}, and no span has that id.") from None
    return Labels(tuple(spans), tuple(relations))


def check_offsets(labels: Labels, length: int) -> None:
    """Refuse a span that is empty, out of order or outside a text of this length."""
    links = labels.relations or ()
    for span in (*labels.spans, *[link.head for link in links], *[link.tail for link in links]):
        if not 0 <= span.start < span.end <= length:
            raise UserError(
                f"the {span.label} span from {span.start} to {span.end} does not fit "
                f"a text of {length} characters. Was the text edited after labelling?"
            )
        if span.fragments:
            edges = [edge for fragment in span.fragments for edge in fragment]
            if edges != sorted(edges) or (edges[0], edges[-1]) != (span.start, span.end):
                raise UserError(
                    f"the fragments of the {span.label} span at {span.start} must be in order, "
                    "and run from its start to its end."
                )


def _span_record(span_id: str, span: Span, anchor: bool = False) -> SpanRecord:
    return SpanRecord(
        id=span_id,
        start=span.start,
        end=span.end,
        label=span.label,
        fragments=span.fragments,
        attributes=dict(span.attributes) if span.attributes else {},
        note=span.note,
        confidence=span.confidence,
        anchor=anchor,
    )
