"""The native format: one document per line, with nothing lost."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import msgspec

from matsci.annotations import Range
from matsci.documents import Annotation, Document, Section
from matsci.errors import UserError
from matsci.formats import json_records as js
from matsci.formats.base import Reader, Source, Writer, WriteReport
from matsci.formats.json_stream import Record
from matsci.gold import with_anchors
from matsci.records import LabelsRecord, RelationRecord, SpanRecord, from_record, to_record
from matsci.schema import Schema


class _Labelling(msgspec.Struct):
    spans: list[SpanRecord] | None = None
    relations: list[RelationRecord] | None = None
    annotator: str | int | None = None
    unchecked: tuple[Range, ...] = ()
    suggested: bool = False


class _Line(_Labelling):
    """The first annotation stands at the top level, and any others under `other_labels`."""

    sentences: tuple[Range, ...] = ()
    sections: tuple[Section, ...] = ()
    other_labels: tuple[_Labelling, ...] = ()


_KEYS = ("id", "split", *_Line.__struct_fields__)
_SUFFIXES = (".jsonl", ".ndjson")


def recognises(source: Source) -> bool:
    if not js.is_json(source):
        return bool(source.head) and source.path.suffix.lower() in _SUFFIXES
    # JSON that holds no text at all is some program's settings, unless it is broken or named so.
    return (
        source.path.suffix.lower() in _SUFFIXES
        or "text" in source.columns
        or js.has_record(source, lambda record: "text" in record or "abstract" in record)
        or not js.has_record(source, lambda record: True)
    )


def read(source: Source) -> Iterator[Document]:
    def document(record: Record, line: int) -> Document:
        key, text = js.text_of(source, record, "text", "abstract")
        found = js.convert(record, _Line)
        js.check_quoted(text, record.get("spans") or ())
        annotations = [_annotation(labelling) for labelling in (found, *found.other_labels)]
        meta = js.meta_of(source, record, (key, *_KEYS))
        _check_ranges("sentences", found.sentences, len(text))
        _check_ranges("sections", [(part.start, part.end) for part in found.sections], len(text))
        for labelling in (found, *found.other_labels):
            _check_ranges("unchecked", sorted(labelling.unchecked), len(text))
        return Document(
            js.name_of(source, record.get(source.columns.get("id", "id")), line),
            text,
            tuple(filter(None, annotations)),
            meta,
            js.split_of(record.get("split")),
            found.sentences,
            found.sections,
        )

    return js.read_each(source, document)


def write(documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport) -> None:
    js.write_lines(path, (line_of(document, report) for document in documents))


def _annotation(found: _Labelling) -> Annotation | None:
    if found.spans is None:
        if found.relations:
            raise UserError('this record has "relations" but no "spans". Add its spans.')
        return None
    labels = from_record(LabelsRecord(found.spans, found.relations))
    if len(labels.spans) < len(found.spans):
        labels = with_anchors(labels)
    annotator = "" if found.annotator is None else str(found.annotator)
    return Annotation(labels, annotator, found.unchecked, found.suggested)


def _check_ranges(key: str, ranges: Iterable[Range], length: int) -> None:
    edges = [0, *(edge for pair in ranges for edge in pair), length]
    if any(first > second for first, second in pairwise(edges)):
        raise UserError(f'the ranges in "{key}" must be in order, apart, and inside the text.')


def line_of(document: Document, report: WriteReport) -> dict[str, Any]:
    ordered = sorted(document.annotations, key=lambda annotation: annotation.suggested)
    first, *others = [_labelling(annotation, report) for annotation in ordered] or [{}]
    optional = {
        "meta": dict(document.meta),
        "split": document.split,
        "sentences": document.sentences,
        "sections": document.sections,
        "other_labels": others,
    }
    report.documents += 1
    line = {"id": document.name, "text": document.text, **first}
    return line | {key: value for key, value in optional.items() if value}


def _labelling(annotation: Annotation, report: WriteReport) -> dict[str, Any]:
    record = to_record(annotation.labels)
    report.spans += len(annotation.labels.spans)
    report.relations += len(record.relations or ())
    optional = {
        "suggested": annotation.suggested,
        "annotator": annotation.annotator,
        "unchecked": annotation.unknown,
    }
    fields: dict[str, Any] = {key: value for key, value in optional.items() if value}
    fields["spans"] = record.spans
    if record.relations is not None:
        fields["relations"] = record.relations
    return fields


READER = Reader("jsonl", recognises, read)
WRITER = Writer("jsonl", "Native JSONL: one document per line, with nothing lost", ".jsonl", write)
