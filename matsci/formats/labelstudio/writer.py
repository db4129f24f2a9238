"""Writing Label Studio's tasks. Suggestions go out as predictions, which it keeps apart."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from matsci.documents import Coverage, Document
from matsci.formats.base import WriteReport
from matsci.formats.json_records import encode
from matsci.formats.labelstudio.config import SUFFIX, format_config
from matsci.formats.parts import Holds, Part, parts
from matsci.schema import Schema

_HOLDS = Holds(
    overlaps=True,
    edge_space=True,
    relations=True,
    repeated_relations=False,
    meta=True,
    suggestions=True,
)


def write(documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport) -> None:
    span_types: set[str] = set()
    relation_types: set[str] = set()
    with path.open("wb") as file:
        file.write(b"[")
        for index, part in enumerate(parts(documents, schema, _HOLDS, report)):
            file.write((b",\n" if index else b"\n") + encode(_task(part)))
            span_types.update([span.label for span in part.spans])
            relation_types.update([link.label for _, _, link in part.links or ()])
        file.write(b"\n]\n")
    used = Coverage(frozenset(span_types), frozenset(relation_types))
    path.with_suffix(SUFFIX).write_bytes(format_config(schema.extended(used)))


def _task(part: Part) -> dict[str, Any]:
    data: dict[str, Any] = {"text": part.text, "name": part.name}
    if part.split:
        data["split"] = part.split
    if part.meta:
        data["meta"] = dict(part.meta)
    if part.status == "unlabelled":
        return {"data": data}
    if part.links is None:
        data["relations_checked"] = False
    if part.status == "suggested":
        return {"data": data, "predictions": [{"model_version": "matsci", "result": _result(part)}]}
    return {"data": data, "annotations": [{"result": _result(part)}]}


def _result(part: Part) -> list[dict[str, Any]]:
    result: list[dict[str, Any]] = []
    for index, span in enumerate(part.spans):
        words = part.text[span.start : span.end]
        value = {"start": span.start, "end": span.end, "text": words, "labels": [span.label]}
        result.append(
            {
                "id": f"s{index}",
                "from_name": "label",
                "to_name": "text",
                "type": "labels",
                "value": value,
            }
        )
        if span.confidence is not None:
            result[-1]["score"] = span.confidence
    # Label Studio drops a second relation between the same two spans, but one may have many labels.
    pairs = defaultdict(list)
    for head, tail, link in part.links or ():
        pairs[head, tail].append(link.label)
    return result + [
        {
            "type": "relation",
            "from_id": f"s{head}",
            "to_id": f"s{tail}",
            "direction": "right",
            "labels": labels,
        }
        for (head, tail), labels in pairs.items()
    ]
