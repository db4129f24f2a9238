"""Plain text: one file is one document."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from matsci.documents import Document
from matsci.formats.base import Reader, Source, Writer, WriteReport, count
from matsci.formats.names import FileNames
from matsci.schema import Schema

# Markup that no other reader knew: stored as text, its tags would be put before curators.
_MARKUP = re.compile(r'<[?!]|<[\w:]+ [\w:]+=|<(\w+)>\s*<|\{\\rtf|%!PS|\[?\s*\{\s*"')


def recognises(source: Source) -> bool:
    return bool(source.head) and not _MARKUP.match(source.head)


def read(source: Source) -> Iterator[Document]:
    if not source.head:
        raise source.error("this is not a text file. Save it as UTF-8 text.")
    yield Document(source.path.stem, source.text)


def write(documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport) -> None:
    path.mkdir()
    names = FileNames()
    for document in documents:
        (path / f"{names.stem(document.name)}.txt").write_bytes(document.text.encode())
        report.documents += 1
        for annotation in document.annotations:
            labels = annotation.labels
            count(report.notes, "spans left out: plain text holds no labels", len(labels.spans))
            links = len(labels.relations or ())
            count(report.notes, "relations left out: plain text holds no labels", links)


READER = Reader("text", recognises, read)
WRITER = Writer("text", "Plain text: a folder with one file per document, and no labels", "", write)
