"""Writing a brat collection."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from matsci.annotations import Range, Relation, Span
from matsci.documents import Coverage, Document
from matsci.formats.base import Notes, WriteReport
from matsci.formats.brat.conf import CONF, DETAILS, SUGGESTED, Details, DocumentDetails, format_conf
from matsci.formats.brat.reader import LINE_BREAK
from matsci.formats.names import FileNames, TypeNames
from matsci.formats.parts import Holds, Part, parts
from matsci.schema import Schema
from matsci.text.sentences import trim

_HOLDS = Holds(
    overlaps=True,
    fragments=True,
    edge_space=True,
    relations=True,
    attributes=True,
    meta=True,
    suggestions=True,
)


def write(documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport) -> None:
    """Checked documents go in the folder itself, and others in suggested/ and unlabelled/."""
    collection = _Collection(schema, report.notes)
    details: dict[Path, Details] = {path: Details()}
    stems = FileNames()
    path.mkdir()
    for part in parts(documents, schema, _HOLDS, report):
        folder = path if part.status == "checked" else path / part.status
        if folder not in details:
            folder.mkdir()
            details[folder] = Details()
        stem = stems.stem(part.name)
        (folder / f"{stem}.txt").write_bytes(part.text.encode())
        (folder / f"{stem}.ann").write_bytes("".join(collection.lines(part)).encode())
        details[folder].documents[stem] = DocumentDetails(
            part.name, part.status == "checked", part.links is not None, part.split, dict(part.meta)
        )
    conf = collection.conf()
    real_names = {written: name for name, written in collection.names.items() if written != name}
    for folder, found in details.items():
        (folder / CONF).write_bytes(conf.encode())
        (folder / DETAILS).write_bytes(msgspec.json.encode(Details(found.documents, real_names)))


class _Collection:
    """Writes .ann lines, and remembers the types and attributes that annotation.conf must list."""

    def __init__(self, schema: Schema, notes: Notes) -> None:
        known = schema.coverage
        self.names = TypeNames(r"[^\w-]", notes, known.spans | known.relations)
        self._schema = schema
        self._notes = notes
        self._span_types: set[str] = set()
        self._relation_types: set[str] = set()
        self._attributes: defaultdict[str, set[str]] = defaultdict(set)

    def conf(self) -> str:
        used = Coverage(frozenset(self._span_types), frozenset(self._relation_types))
        return format_conf(self._schema.extended(used), self.names, self._attributes)

    def lines(self, part: Part) -> Iterator[str]:
        extras: list[tuple[str, Span | Relation]] = []
        for number, span in enumerate(part.spans, 1):
            self._span_types.add(span.label)
            offsets, words = f"{span.start} {span.end}", part.text[span.start : span.end]
            if span.fragments or LINE_BREAK.search(words):
                ranges = self._on_single_lines(part.text, span)
                offsets = ";".join(f"{start} {end}" for start, end in ranges)
                words = LINE_BREAK.sub(" ", " ".join(part.text[a:b] for a, b in ranges))
            yield f"T{number}\t{self.names[span.label]} {offsets}\t{words}\n"
            if span.attributes or span.note:
                extras.append((f"T{number}", span))
        for number, (head, tail, link) in enumerate(part.links or (), 1):
            self._relation_types.add(link.label)
            yield f"R{number}\t{self.names[link.label]} Arg1:T{head + 1} Arg2:T{tail + 1}\n"
            if link.attributes or link.note:
                extras.append((f"R{number}", link))
        attributes = [(key, *pair) for key, item in extras for pair in item.attributes]
        if part.status == "suggested":
            attributes += [(f"T{index + 1}", SUGGESTED, "") for index in range(len(part.spans))]
        for number, (key, name, value) in enumerate(attributes, 1):
            written = "_".join(value.split())
            if written != value:
                self._notes["attribute values whose spaces became underscores"] += 1
            self._attributes[self.names[name]].add(written)
            yield f"A{number}\t{self.names[name]} {key} {written}".rstrip() + "\n"
        noted = [(key, line) for key, item in extras for line in item.note.splitlines()]
        for number, (key, line) in enumerate(noted, 1):
            yield f"#{number}\tAnnotatorNotes {key}\t{line}\n"

    def _on_single_lines(self, text: str, span: Span) -> list[Range]:
        """An annotation must fit on one line, so brat cuts a span at each line break."""
        ranges = []
        for start, end in span.ranges:
            for piece in LINE_BREAK.split(text[start:end]):
                if piece.strip():
                    ranges.append(trim(text, start, start + len(piece)))
                start += len(piece) + 1
        if ranges and (ranges[0][0], ranges[-1][1]) != (span.start, span.end):
            self._notes["spans trimmed of white space"] += 1
        return ranges or list(span.ranges)
