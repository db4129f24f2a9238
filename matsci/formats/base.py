"""What every reader and writer works with."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from io import TextIOWrapper
from itertools import filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from matsci.documents import Document
from matsci.errors import UserError
from matsci.limits import MAX_DOCUMENT_CHARS, MAX_WHOLE_FILE_BYTES, MB
from matsci.schema import Schema

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

Notes = Counter[str]
"""What was left out or repaired, counted under a phrase such as "rows with no token skipped"."""

CHECKSUMS = ".matsci-export"
"""Lists an exported folder's files, so that replacing the folder never deletes anyone's work."""

LABEL_KEYS = ("annotations", "entities", "ents", "label", "labels", "ner", "relations", "spans")
"""What tools call their labels. A reader that passes over one of these says so."""

BLOCK = 1 << 18


@dataclass(frozen=True, eq=False)
class Source:
    """One file to read. `name` is how messages refer to it, and `columns` maps a field
    ("text", "title", "doi", "year", "id") to the column that the user picked for it.

    `data` and `text` hold the whole file. `start`, `head`, `blocks` and `lines` suit any size.
    """

    path: Path
    name: str
    columns: Mapping[str, str] = field(default_factory=dict)
    notes: Notes = field(default_factory=Counter)
    watch: Callable[[float], None] = lambda fraction: None
    """Is told how far `blocks` has read."""

    @cached_property
    def data(self) -> bytes:
        if (size := self.path.stat().st_size) > MAX_WHOLE_FILE_BYTES:
            limit = f"the limit for its format is {MAX_WHOLE_FILE_BYTES // MB} MB"
            raise self.error(f"it has {size // MB:,} MB, and {limit}. Split it.")
        return self.path.read_bytes()

    @cached_property
    def text(self) -> str:
        """The file's text, with its line ends as they are and no byte-order mark."""
        found = _decoded(self.data)
        self._note_encoding(found.original_encoding)
        return found.unicode_markup or ""

    @cached_property
    def start(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(4096)

    @cached_property
    def head(self) -> str:
        """The start of the text, to recognise a format by. It is empty for a binary file."""
        start = self.start
        wide = start.startswith((b"\xff\xfe", b"\xfe\xff"))
        controls = len(start) - len(start.translate(None, bytes([*range(9), *range(14, 27)])))
        if start.startswith(b"%PDF") or (not wide and controls * 50 > len(start)):
            return ""
        with self.path.open("rb") as file:
            return (_decoded(_block(file)).unicode_markup or "").lstrip()[:100_000]

    def blocks(self, newline: str | None = "") -> Iterator[str]:
        """The text, piece by piece. `newline` is as for `open`."""
        size = self.path.stat().st_size
        with self.path.open("rb") as file:
            # Plain ASCII says nothing about the encoding.
            pieces = iter(lambda: _block(file), b"")
            encoding = _decoded(next(filterfalse(bytes.isascii, pieces), b" ")).original_encoding
            self._note_encoding(encoding)
            file.seek(0)
            with TextIOWrapper(file, encoding, newline=newline) as stream:
                try:
                    block = stream.read(BLOCK).removeprefix("\ufeff")
                    while block:
                        yield block
                        self.watch(file.tell() / size)
                        block = stream.read(BLOCK)
                except UnicodeDecodeError:
                    cause = f"it starts as {encoding}, and goes on in another encoding."
                    raise self.error(f"{cause} Save all of it as UTF-8.") from None

    def _note_encoding(self, encoding: str | None) -> None:
        if encoding and not encoding.startswith("utf"):
            self.notes[f"files that could not be UTF-8, read as {encoding}"] = 1

    @property
    def lines(self) -> Iterator[str]:
        """Unlike `splitlines`, this leaves a form feed or a Unicode separator inside its line."""
        rest = ""
        for block in self.blocks(newline=None):
            *lines, rest = (rest + block).split("\n")
            yield from lines
            if len(rest) > MAX_DOCUMENT_CHARS:
                raise self.error(f"a line passes the limit of {MAX_DOCUMENT_CHARS:,} characters.")
        yield rest

    def beside(self, name: str) -> "Source":
        """Another file of the same folder, which shares this one's notes."""
        shown = self.name.removesuffix(self.path.name) + name
        return Source(self.path.with_name(name), shown, self.columns, self.notes)

    def error(self, cause: str, line: int | None = None) -> UserError:
        return UserError(f"{self.name}{f' line {line}' if line else ''}: {cause}")


@dataclass(frozen=True)
class Reader:
    """`recognises` looks at the content, and is quick. `read` raises `Source.error`.

    `schema` gives the types that are declared in or beside the file.
    """

    name: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterator[Document]]
    schema: Callable[[Source], Schema | None] = lambda source: None


@dataclass
class WriteReport:
    """What an export holds. Its `notes` count what the format could not hold."""

    documents: int = 0
    spans: int = 0
    relations: int = 0
    notes: Notes = field(default_factory=Counter)


@dataclass(frozen=True)
class Writer:
    """`write` creates the path (a folder when `suffix` is empty) and fills in the report.

    A `companion` is the suffix of a second file, which `write` puts beside the first.
    """

    name: str
    description: str
    suffix: str
    write: Callable[[Iterable[Document], Schema, Path, WriteReport], None]
    companion: str = ""


def count(notes: Notes, phrase: str, number: int = 1) -> None:
    """Add to a note, and never create one that counts nothing."""
    if number:
        notes[phrase] += number


def _decoded(data: bytes) -> "UnicodeDammit":
    from bs4 import UnicodeDammit  # Slow to import, and no export needs it.

    logging.getLogger("bs4.dammit").disabled = True  # It warns of every binary file.
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])


def _block(file: BinaryIO) -> bytes:
    """The next bytes, which do not end inside a character."""
    block = bytearray(file.read(BLOCK))
    while not block[-1:].isascii() and len(block) < 2 * BLOCK and (more := file.read(2)):
        block += more
    return bytes(block)
