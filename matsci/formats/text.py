"""Plain text: one file is one document, unless it is longer than a thick book."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from matsci.documents import Document
from matsci.formats.base import Reader, Source, Writer, WriteReport, count
from matsci.formats.heading import with_heading
from matsci.formats.names import FileNames
from matsci.limits import MAX_SENTENCE_CHARS, PART_CHARS
from matsci.schema import Schema
from matsci.text.sentences import split_sentences

# Markup that no other reader knew: stored as text, its tags would be put before curators.
_MARKUP = re.compile(
    r'<[?!]|<[\w:]+ [\w:]+=|<(\w+)>\s*<|\{\\rtf|%!PS|\[?\s*\{\s*"|PMID- \d|%0 [A-Z]'
)


def recognises(source: Source) -> bool:
    is_data = _MARKUP.match(source.head) or source.path.suffix.lower() == ".json"
    return bool(source.head) and not is_data


def read(source: Source) -> Iterator[Document]:
    if not source.head:
        raise source.error("this is not a text file. Save it as UTF-8 text.")
    pieces = _pieces(source)
    first, second = next(pieces), next(pieces, None)
    if second is None:
        yield with_heading(Document(source.path.stem, first))
        return
    source.notes["long texts cut into several documents, between sentences"] += 1
    for number, piece in enumerate(chain((first, second), pieces), 1):
        yield with_heading(Document(f"{source.path.stem}-{number}", piece))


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


def _pieces(source: Source) -> Iterator[str]:
    """Pieces that add up to the whole text."""
    text = ""
    for block in source.blocks():
        text += block
        if len(text) > PART_CHARS:
            near = PART_CHARS - 2 * MAX_SENTENCE_CHARS
            sentences = split_sentences(text[near:PART_CHARS])
            if len(sentences) == 1 and sentences[0][1] - sentences[0][0] > MAX_SENTENCE_CHARS:
                raise source.error(
                    f"a sentence passes the limit of {MAX_SENTENCE_CHARS:,} characters, "
                    f"around {text[near : near + 30]!r}. Break it up."
                )
            cut = near + sentences[-1][0] if sentences else PART_CHARS
            yield text[:cut]
            text = text[cut:]
    yield text


READER = Reader("text", recognises, read)
WRITER = Writer("text", "Plain text: a folder with one file per document, and no labels", "", write)
