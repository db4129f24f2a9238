"""Reading Label Studio's tasks, from its JSON and JSON_MIN exports."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from matsci.annotations import Labels, Range, Relation, Span
from matsci.documents import Annotation, Document
from matsci.errors import UserError
from matsci.formats import json_records as js
from matsci.formats.base import Source, count
from matsci.formats.json_stream import Record
from matsci.formats.labelstudio.config import declared, is_config
from matsci.formats.offsets import Quote, locate


class _Value(msgspec.Struct, gc=False):
    """In a result that is no text span, `start` may be an XPath and `text` a list."""

    start: Any = None
    end: Any = None
    text: Any = None
    labels: list[str] | None = None


class _Result(msgspec.Struct, gc=False):
    type: str = "labels"
    id: str | int | None = None
    value: _Value | None = None
    to_name: str | None = None
    score: float | None = None
    from_id: str | int | None = None
    to_id: str | int | None = None
    direction: str | None = None
    labels: list[str] | None = None


class _Annotation(msgspec.Struct, gc=False):
    result: list[_Result] | None = None
    completed_by: int | str | dict[str, Any] | None = None
    was_cancelled: bool | None = None
    skipped: bool | None = None


class _Task(msgspec.Struct, gc=False):
    """An export may list its predictions by id alone. Old exports say "completions"."""

    data: dict[str, Any]
    id: Any = None
    annotations: list[_Annotation] | None = None
    completions: list[_Annotation] | None = None
    predictions: list[_Annotation | int] | None = None
    drafts: list[Any] | None = None


_RELATION = re.compile(r'"type"\s*:\s*"relation"')
_OWN_KEYS = ("name", "id", "split", "relations_checked")
_MINIMAL_KEYS = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")


def recognises(source: Source) -> bool:
    return (
        is_config(source)
        or js.has_record(source, _fits)
        or js.has_hint(source, lambda record: "annotation_id" in record)
    )


def read(source: Source) -> Iterator[Document]:
    if is_config(source):
        return iter(())
    schema = declared(source)
    has_relations = bool(schema and schema.relations) or any(map(_RELATION.search, source.blocks()))

    def document(task: _Task, line: int) -> Document:
        data = task.data
        key, text = js.text_of(source, data, *_text_keys(data))
        linked = has_relations and data.get("relations_checked") is not False
        annotations = []
        for item, suggested in _submitted(source, task):
            if labels := _labels(source, text, item.result or [], linked, line):
                annotations.append(Annotation(labels, _annotator(item), suggested=suggested))
        return Document(
            js.name_of(source, data.get("name") or data.get("id"), line, task.id),
            text,
            tuple(annotations),
            js.meta_of(source, data, (key, *_OWN_KEYS)),
            js.split_of(data.get("split")),
        )

    return js.merge_annotators(js.read_shaped(source, _Task, _as_task, document))


def _fits(record: Record) -> bool:
    full = isinstance(record.get("data"), dict) and "text" not in record
    return full or any(map(_is_span_list, record.values()))


def _is_span_list(value: object) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and {"start", "end", "labels"} <= first.keys()


def _as_task(record: Record) -> Record:
    """JSON_MIN has one flat record for each annotation, and no relations."""
    if isinstance(record.get("data"), dict):
        return record
    controls = [key for key, value in record.items() if _is_span_list(value)]
    result = [{"value": value} for key in controls for value in record[key]]
    annotation = {"result": result, "completed_by": record.get("annotator")}
    return {
        "id": record.get("id"),
        "data": {key: record[key] for key in record if key not in (*controls, *_MINIMAL_KEYS)},
        "annotations": [annotation] if result else [],
    }


def _text_keys(data: Record) -> list[str]:
    """A project names its own field. Short of "text", it is the one with the longest string."""
    if "text" in data:
        return ["text"]
    strings = [key for key in data if isinstance(data[key], str) and key not in _OWN_KEYS]
    return ["text", *sorted(strings, key=lambda key: -len(data[key]))]


def _submitted(source: Source, task: _Task) -> Iterator[tuple[_Annotation, bool]]:
    for item in task.annotations or task.completions or ():
        if item.was_cancelled or item.skipped:
            source.notes["cancelled annotations left out"] += 1
        else:
            yield item, False
    count(source.notes, "drafts that were never submitted left out", len(task.drafts or ()))
    predictions = [item for item in task.predictions or () if isinstance(item, _Annotation)]
    if predictions:
        count(source.notes, "older predictions left out", len(predictions) - 1)
        yield predictions[-1], True


def _annotator(item: _Annotation) -> str:
    who = item.completed_by
    if isinstance(who, dict):
        who = who.get("email") or who.get("id")
    return f"annotator {who}" if isinstance(who, int) else str(who or "")


def _labels(
    source: Source, text: str, results: list[_Result], linked: bool, line: int
) -> Labels | None:
    """None where the annotator was given another job, such as classifying the text."""
    regions = [(r, r.value) for r in results if r.type == "labels" and r.value and r.value.labels]
    links = [result for result in results if result.type == "relation"]
    others = len(results) - len(regions) - len(links)
    count(source.notes, "results that are not typed text spans left out", others)
    if others and not regions:
        return None
    if len({result.to_name for result, _ in regions} - {None}) > 1:
        raise UserError("this task has spans in several texts. Export one text at a time.")
    places = _places(source, text, [value for _, value in regions], line)
    spans: list[Span] = []
    by_id: dict[object, Span] = {}
    for (result, value), (start, end) in zip(regions, places, strict=True):
        for label in value.labels or ():
            spans.append(Span(start, end, label.strip(), confidence=result.score))
            by_id.setdefault(result.id, spans[-1])
    relations = _relations(source, links, by_id)
    return Labels(tuple(spans), tuple(relations) if linked or relations else None)


def _places(source: Source, text: str, values: list[_Value], line: int) -> list[Range]:
    if all(
        type(each.start) is type(each.end) is int and text[each.start : each.end] == each.text
        for each in values
    ):
        return [(each.start, each.end) for each in values]
    return [ranges[0] for ranges in locate(source, text, [_quote(each, line) for each in values])]


def _quote(value: _Value, line: int) -> Quote:
    start, end = value.start, value.end
    if type(start) is not int or type(end) is not int:
        start, end = js.convert((start, end), tuple[int, int])
    words = value.text if isinstance(value.text, str) and value.text else None
    return Quote(((start, end),), words, "a span", line)


def _relations(source: Source, links: list[_Result], spans: dict[object, Span]) -> list[Relation]:
    relations = []
    for link in links:
        head, tail = spans.get(link.from_id), spans.get(link.to_id)
        if head is None or tail is None:
            source.notes["relations left out: an end is not a typed span"] += 1
            continue
        if not link.labels:
            source.notes['relations with no type, given the type "Relation"'] += 1
        for label in link.labels or ["Relation"]:
            if link.direction != "left":
                relations.append(Relation(head, tail, label.strip(), confidence=link.score))
            if link.direction in ("left", "bi"):
                relations.append(Relation(tail, head, label.strip(), confidence=link.score))
    return relations
