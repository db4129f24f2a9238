"""doccano's JSONL, for sequence labelling with or without relations."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from matsci.annotations import Labels, Range
from matsci.documents import Annotation, Document
from matsci.formats import json_records as js
from matsci.formats.base import Reader, Source, Writer, WriteReport
from matsci.formats.json_stream import Record
from matsci.formats.offsets import from_utf16, has_astral, to_utf16
from matsci.formats.parts import Holds, Part, parts
from matsci.records import LabelsRecord, RelationRecord, SpanRecord, from_record
from matsci.schema import Schema

_HOLDS = Holds(overlaps=True, edge_space=True, relations=True, meta=True)
_SPAN_KEYS = ("entities", "label", "labels", "ents")
_KEYS = ("id", "name", "split", "relations", "checked", "offset_unit")


class _Entity(msgspec.Struct):
    start_offset: int
    end_offset: int
    label: str
    id: int | str | None = None


class _Relation(msgspec.Struct):
    from_id: int | str
    to_id: int | str
    type: str


def recognises(source: Source) -> bool:
    return js.has_hint(source, _fits)


def read(source: Source) -> Iterator[Document]:
    # An export has all.jsonl, or else one file for each annotator.
    exported = ".zip/" in source.name or '"Comments"' in source.head
    several = exported and any(each != source.path for each in source.path.parent.glob("*.jsonl"))
    shared = source.path.stem in ("all", "unknown", "train", "dev", "test")
    annotator = source.path.stem if several and not shared else ""

    def document(record: Record, line: int) -> Document:
        key, text = js.text_of(source, record, "text", "data")
        lists = (name for name in _SPAN_KEYS if _lists_spans(record.get(name)))
        span_key = max(lists, key=lambda name: bool(record[name]), default="")
        annotations: tuple[Annotation, ...] = ()
        if record.get(span_key) or record.get("checked") is True:
            annotations = (Annotation(_labels(source, text, record, span_key), annotator),)
        elif span_key:
            # doccano exports the documents that nobody has opened in the same way as empty ones.
            source.notes["documents with an empty list of spans taken as unlabelled"] += 1
        meta = js.meta_of(source, record, (key, span_key, *_KEYS))
        if not meta.get("Comments"):
            meta.pop("Comments", None)
        name = js.name_of(source, record.get("name"), line, record.get("id"))
        return Document(name, text, annotations, meta, js.split_of(record.get("split")))

    return js.read_each(source, document)


def write(documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport) -> None:
    found = parts(documents, schema, _HOLDS, report)
    js.write_lines(path, (_line(part, bool(schema.relations)) for part in found))


def _fits(record: Record) -> bool:
    listed = any(_lists_spans(record.get(key)) for key in _SPAN_KEYS)
    return listed and "spans" not in record and "tokens" not in record


def _lists_spans(value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return (
        value == []
        or isinstance(first, list)
        or (
            isinstance(first, dict)
            and ("start_offset" in first or {"start", "label"} <= set(first))
        )
    )


def _labels(source: Source, text: str, record: Record, span_key: str) -> Labels:
    listed = record.get(span_key) or []
    if listed and isinstance(listed[0], list):
        entities = [_Entity(*item) for item in js.convert(listed, list[tuple[int, int, str]])]
    elif listed and "start_offset" not in listed[0]:  # As spaCy and many scripts list them.
        found = js.convert(listed, list[SpanRecord])
        js.check_quoted(text, listed)
        entities = [_Entity(each.start, each.end, each.label, each.id) for each in found]
    else:
        entities = js.convert(listed, list[_Entity])
    ranges = [(entity.start_offset, entity.end_offset) for entity in entities]
    if has_astral(text):
        ranges = _in_code_points(source, text, ranges, record.get("offset_unit") == "utf-16")
    spans = [
        SpanRecord(id=entity.id, start=start, end=end, label=entity.label.strip())
        for entity, (start, end) in zip(entities, ranges, strict=True)
    ]
    if record.get("relations") is None:
        return from_record(LabelsRecord(spans))
    links = js.convert(record["relations"], list[_Relation])
    relations = [RelationRecord(link.from_id, link.to_id, link.type.strip()) for link in links]
    return from_record(LabelsRecord(spans, relations))


def _in_code_points(source: Source, text: str, ranges: list[Range], utf16: bool) -> list[Range]:
    """doccano's editor counts UTF-16 units, but it stores imported offsets as they came.

    Nothing in the file tells which, so take the reading that fits the words' edges better.
    """
    convert = from_utf16(text)
    converted = [(convert(start), convert(end)) for start, end in ranges]
    if utf16 or converted == ranges:
        return converted
    if _misfit(text, ranges) < _misfit(text, converted):
        source.notes["documents whose offsets fit best as code points"] += 1
        return ranges
    source.notes["documents whose offsets count UTF-16 units, converted"] += 1
    return converted


def _misfit(text: str, ranges: Sequence[Range]) -> float:
    if any(not 0 <= start < end <= len(text) for start, end in ranges):
        return float("inf")
    spaces = sum(text[start].isspace() + text[end - 1].isspace() for start, end in ranges)
    pairs = [text[edge - 1 : edge + 1] for pair in ranges for edge in pair if 0 < edge < len(text)]
    return spaces + sum(pair.isalnum() + pair.isalpha() + pair.isdigit() for pair in pairs) / 2


def _line(part: Part, with_relations: bool) -> dict[str, Any]:
    line: dict[str, Any] = {"text": part.text, "name": part.name}
    if part.status == "checked":
        unit = to_utf16(part.text)
        spans = [(unit(span.start), unit(span.end), span.label) for span in part.spans]
        # A project with relations imports "entities", and one without imports "label".
        if with_relations or part.links:
            line["entities"] = [_Entity(*span, index) for index, span in enumerate(spans)]
            if part.links is not None:
                line["relations"] = [
                    {"id": index, "from_id": head, "to_id": tail, "type": link.label}
                    for index, (head, tail, link) in enumerate(part.links)
                ]
        else:
            line["label"] = spans
        line["checked"] = True
        if has_astral(part.text):
            line["offset_unit"] = "utf-16"
    optional = {"split": part.split, "meta": dict(part.meta)}
    return line | {key: value for key, value in optional.items() if value}


READER = Reader("doccano", recognises, read)
WRITER = Writer("doccano", "doccano: JSONL with spans and relations", ".jsonl", write)
