"""Labels without their text, for papers under copyright, and the way to put the text back.

A line is that of the native format, with the text's SHA-256 in place of the text.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from matsci.documents import Document
from matsci.formats import json_records as js
from matsci.formats import jsonl
from matsci.formats.base import Source, Writer, WriteReport, count
from matsci.formats.json_stream import Record, records
from matsci.schema import Schema

_DIGEST = "text_sha256"
# Other metadata, section titles and notes can all quote the paper.
_CITATION = ("doi", "title", "year", "licence")


def write(documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport) -> None:
    js.write_lines(path, (_line(document, report) for document in documents))


def with_text(source: Source, papers: Iterable[Document], missing: list[str]) -> Iterator[Document]:
    """The source's documents, whole again. The names of those with no paper go to `missing`."""
    wanted = set()
    for line, record in records(source):
        if not isinstance(record.get(_DIGEST), str):
            raise source.error(f'it has no "{_DIGEST}". Is this a no-text export?', line)
        wanted.add(record[_DIGEST])
    texts = {key: paper.text for paper in papers if (key := _digest(paper.text)) in wanted}
    if not texts:
        raise source.error("none of the papers has the very text that was labelled.")
    with TemporaryDirectory() as folder:
        filled = Path(folder, "filled.jsonl")
        js.write_lines(filled, _filled(source, texts, missing))
        yield from jsonl.read(Source(filled, source.name))


def _filled(source: Source, texts: Mapping[str, str], missing: list[str]) -> Iterator[Record]:
    for _, record in records(source):
        if (key := record.pop(_DIGEST)) in texts:
            yield record | {"text": texts[key]}
        else:
            missing.append(str(record.get("id")))


def _line(document: Document, report: WriteReport) -> dict[str, Any]:
    meta = {key: document.meta[key] for key in _CITATION if key in document.meta}
    line = jsonl.line_of(replace(document, meta=meta, sections=()), report)
    del line["text"]
    for labelling in (line, *line.get("other_labels", ())):
        for label in (*labelling.get("spans", ()), *labelling.get("relations", ())):
            count(report.notes, "notes left out, in case the text is quoted", bool(label.note))
            label.note = ""
    return {"id": document.name, _DIGEST: _digest(document.text), **line}


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


WRITER = Writer("no-text", "Labels and offsets only, for papers under copyright", ".jsonl", write)
