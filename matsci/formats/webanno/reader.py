"""Reading the spans and relations of a WebAnno TSV file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from matsci.annotations import Attributes, Labels, Relation, Span
from matsci.documents import Annotation, Document
from matsci.formats.base import Source
from matsci.formats.webanno.escapes import unescape
from matsci.formats.webanno.rows import Layer, Row, Table, parse

_FORMAT = "#FORMAT=WebAnno TSV 3"
# Layers of grammar tag every token, and are not what a curator means by spans and relations.
_GRAMMAR = re.compile(r"de\.tudarmstadt\.ukp\.dkpro\.core\.api\.(lexmorph|segmentation|syntax)\.")
_VALUE = re.compile(r"(?:\\.|[^|\\])+")
_NUMBERED = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)\])?")
_SOURCE = re.compile(r"([\d.-]+)(?:\[(\d+)_(\d+)\])?")

_Place = tuple[str, str, str]
"""A span's layer, its first row, and its number, which is "0" where it has none."""


def recognises(source: Source) -> bool:
    return _FORMAT in source.head[:200]


def read(source: Source) -> Iterator[Document]:
    if not source.head.startswith(_FORMAT):
        raise source.error(f'it does not start with "{_FORMAT}". Export it as TSV 3.', 1)
    table = parse(source)
    layers = []
    for layer in table.layers:
        if layer.kind == "CH" or _GRAMMAR.match(layer.name):
            source.notes[f"documents whose {_short(layer.name)} layer was left out"] += 1
        else:
            layers.append(layer)
    # A project's export has annotation/DOCUMENT/ANNOTATOR.tsv.
    name, annotator = source.path.stem, ""
    if source.path.parent.parent.name in ("annotation", "curation"):
        name, annotator = source.path.parent.stem, name
    annotations: tuple[Annotation, ...] = ()
    if layers:
        annotations = (Annotation(_labels(source, table, layers), annotator),)
    if annotator == "INITIAL_CAS":  # The document as it was before anyone opened it.
        annotations = tuple(replace(item, annotator="", suggested=True) for item in annotations)
    yield Document(name, table.text, annotations, sentences=tuple(table.sentences))


def _labels(source: Source, table: Table, layers: list[Layer]) -> Labels:
    spans: dict[_Place, Span] = {}
    for layer in layers:
        if layer.kind == "SP":
            spans |= _spans(source, layer, table.rows)
    rows = {row.id: row for row in table.rows}
    relations = [
        relation
        for layer in layers
        if layer.kind == "RL"
        for relation in _relations(source, layer, rows, spans)
    ]
    kept = tuple(span for span in spans.values() if span.start < span.end)
    if len(kept) < len(spans):
        source.notes["spans of no width left out"] += len(spans) - len(kept)
    return Labels(kept, tuple(relations) if any(item.kind == "RL" for item in layers) else None)


def _spans(source: Source, layer: Layer, rows: list[Row]) -> dict[_Place, Span]:
    # A slot has two columns, for its roles and for their targets.
    plain = [n for n, name in enumerate(layer.features) if not re.match(r"ROLE_|.*\.", name)]
    if len(plain) < len(layer.features):
        source.notes["documents whose slot links were left out"] += 1
    spans: dict[_Place, Span] = {}
    begun: dict[str, _Place] = {}
    for row in rows:
        for stacked, values in enumerate(_stack(row, layer, plain or [0])):
            split = [_NUMBERED.fullmatch(value) or (value, value, None) for value in values]
            number = split[0][2]
            if number in begun:
                span = spans[begun[number]]
                edges = min(span.start, row.start), max(span.end, row.end)
                spans[begun[number]] = Span(*edges, span.label, (), span.attributes)
                continue
            place = (layer.name, row.id, number or str(-stacked))
            if number:
                begun[number] = place
            named = {layer.features[n]: str(item[1]) for n, item in zip(plain, split, strict=False)}
            label, attributes = _typed(source, layer, named)
            spans[place] = Span(row.start, row.end, label, (), attributes)
    return spans


def _relations(
    source: Source, layer: Layer, rows: dict[str, Row], spans: dict[_Place, Span]
) -> Iterator[Relation]:
    """A relation sits on its tail's row, and its last column names the head's."""
    base = layer.features[-1].removeprefix("BT_")

    def end(row_id: str, number: str | None, line: int) -> Span:
        place = (base, row_id, number or "0")
        if place not in spans and base.endswith(".Token") and row_id in rows:
            spans[place] = Span(rows[row_id].start, rows[row_id].end, "Token")
        if place not in spans:
            cause = f"a relation names a span at {row_id}, and none starts there."
            raise source.error(f"{cause} Was the file edited by hand?", line)
        return spans[place]

    for row in rows.values():
        for *values, written in _stack(row, layer, range(len(layer.features))):
            if not (origin := _SOURCE.fullmatch(written)):
                raise source.error(f'"{written[:60]}" does not name a token, like 1-2.', row.line)
            head, tail = end(origin[1], origin[2], row.line), end(row.id, origin[3], row.line)
            label, attributes = _typed(
                source, layer, dict(zip(layer.features, values, strict=False))
            )
            if head.start < head.end and tail.start < tail.end:
                yield Relation(head, tail, label, attributes)
            else:
                source.notes["relations left out with their span"] += 1


def _stack(row: Row, layer: Layer, features: Sequence[int]) -> list[tuple[str, ...]]:
    """The features' values for each annotation that the layer has on this row."""
    cells = [row.cells[layer.column + feature] for feature in features]
    if cells.count("_") == len(cells):
        return []
    return list(zip_longest(*map(_VALUE.findall, cells), fillvalue="*"))


def _typed(source: Source, layer: Layer, written: dict[str, str]) -> tuple[str, Attributes]:
    """The type, from the feature that is named as one, and the other features as attributes."""
    names = [name for name in ("value", "label", "type", *written) if name in written]
    values = {name: unescape(value) for name, value in written.items() if value not in ("*", "_")}
    label = values.pop(names[0], "").strip() if names else ""
    if not label:
        source.notes["labels with no value, given the name of their layer"] += 1
    return label or _short(layer.name), tuple(values.items())


def _short(layer_name: str) -> str:
    return layer_name.rpartition(".")[2]
