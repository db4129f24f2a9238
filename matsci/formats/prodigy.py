"""Prodigy's JSONL, as its ner, spans and rel recipes save it."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from matsci.annotations import Labels, Relation, Span
from matsci.documents import Annotation, Document
from matsci.formats import json_records as js
from matsci.formats.base import Reader, Source, Writer, WriteReport
from matsci.formats.json_stream import Record
from matsci.formats.offsets import Quote, locate
from matsci.formats.parts import Holds, Part, parts
from matsci.formats.tokens import tokenized
from matsci.schema import Schema

_HOLDS = Holds(overlaps=True, relations=True, meta=True, suggestions=True)
_KEYS = ("id", "split", "tokens", "spans", "relations", "answer", "suggested")


class _Span(msgspec.Struct):
    """The end of a relation may be a bare token, which has no label."""

    start: int
    end: int
    label: str | None = None
    text: str | None = None
    score: float | None = None


class _Relation(msgspec.Struct):
    head_span: _Span
    child_span: _Span
    label: str
    score: float | None = None


class _Task(msgspec.Struct):
    spans: list[_Span] | None = None
    relations: list[_Relation] | None = None
    answer: str = "accept"
    suggested: bool = False


def recognises(source: Source) -> bool:
    return js.has_record(source, _fits) or js.has_hint(source, _has_tokens)


def read(source: Source) -> Iterator[Document]:
    def document(record: Record, line: int) -> Document:
        key, text = js.text_of(source, record, "text")
        task = js.convert(record, _Task)
        view = str(record.get("_view_id"))
        annotations: tuple[Annotation, ...] = ()
        if task.answer.lower() != "accept":
            source.notes["rejected or ignored tasks taken as unlabelled"] += 1
        elif task.spans is not None or task.relations or view.endswith("_manual"):
            # Accepting one proposed span says nothing about the rest of the text.
            binary = view == "ner" or record.get("_is_binary") is True
            if binary:
                source.notes["yes-or-no answers taken as suggestions"] += 1
            annotator = str(record.get("_annotator_id") or record.get("_session_id") or "")
            labels = _labels(source, text, task, line)
            annotations = (Annotation(labels, annotator, suggested=task.suggested or binary),)
        internal = (name for name in record if name.startswith("_"))
        meta = js.meta_of(source, record, (key, *_KEYS, *internal))
        name = js.name_of(source, record.get("id"), line)
        return Document(name, text, annotations, meta, js.split_of(record.get("split")))

    return js.merge_annotators(js.read_each(source, document))


def write(documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport) -> None:
    js.write_lines(path, map(_task, parts(documents, schema, _HOLDS, report)))


def _fits(record: Record) -> bool:
    match record:
        case {"relations": [dict() as link, *_]}:
            return "head_span" in link
    return "_input_hash" in record or record.get("answer") in ("accept", "reject", "ignore")


def _has_tokens(record: Record) -> bool:
    tokens = record.get("tokens")
    return isinstance(tokens, list) and bool(tokens) and isinstance(tokens[0], dict)


def _labels(source: Source, text: str, task: _Task, line: int) -> Labels:
    ends = [end for link in task.relations or () for end in (link.head_span, link.child_span)]
    listed = task.spans or []
    # A relation repeats its two spans, and an end that is not listed is a span too.
    found = {(item.start, item.end, item.label): item for item in (*ends, *listed)}
    quotes = [Quote((key[:2],), item.text, "a span", line) for key, item in found.items()]
    spans = {
        key: Span(*ranges[0], (item.label or "Token").strip(), confidence=item.score)
        for (key, item), ranges in zip(found.items(), locate(source, text, quotes), strict=True)
    }
    at_place = {(item.start, item.end): item.label for item in listed}

    def span_of(item: _Span) -> Span:
        return spans[item.start, item.end, item.label or at_place.get((item.start, item.end))]

    kept = [span_of(item) for item in listed]
    if task.relations is None:
        return Labels(tuple(kept))
    relations = tuple(
        Relation(span_of(r.head_span), span_of(r.child_span), r.label.strip(), confidence=r.score)
        for r in task.relations
    )
    if unlisted := set(map(span_of, ends)).difference(kept):
        source.notes["ends of relations added as spans"] += len(unlisted)
    return Labels((*kept, *sorted(unlisted)), relations)


def _task(part: Part) -> dict[str, Any]:
    text = part.text
    ranges = [token for tokens, _ in tokenized(part) for token in tokens]
    tokens = [
        {"text": text[a:b], "start": a, "end": b, "id": index, "ws": text[b : b + 1].isspace()}
        for index, (a, b) in enumerate(ranges)
    ]
    task: dict[str, Any] = {"id": part.name, "text": text, "tokens": tokens}
    optional = {"split": part.split, "meta": dict(part.meta)}
    task |= {key: value for key, value in optional.items() if value}
    if part.status == "unlabelled":
        return task
    first = {start: index for index, (start, _) in enumerate(ranges)}
    last = {end: index for index, (_, end) in enumerate(ranges)}
    spans = task["spans"] = [
        {
            "start": span.start,
            "end": span.end,
            "token_start": first[span.start],
            "token_end": last[span.end],
            "label": span.label,
        }
        for span in part.spans
    ]
    if part.links is not None:
        task["relations"] = [
            {
                "head": spans[head]["token_end"],
                "child": spans[tail]["token_end"],
                "head_span": spans[head],
                "child_span": spans[tail],
                "label": link.label,
            }
            for head, tail, link in part.links
        ]
    # With no answer, Prodigy takes the spans as a starting point for an annotator.
    return task | ({"answer": "accept"} if part.status == "checked" else {"suggested": True})


READER = Reader("prodigy", recognises, read)
WRITER = Writer("prodigy", "Prodigy: JSONL with tokens, spans and relations", ".jsonl", write)
