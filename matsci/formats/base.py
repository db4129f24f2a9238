"""What every reader and writer works with."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from matsci.documents import Document
from matsci.errors import UserError
from matsci.schema import Schema

Notes = Counter[str]
"""What was left out or repaired, counted under a phrase such as "rows with no token skipped"."""


@dataclass(frozen=True)
class Source:
    """One file to read. `name` is how messages refer to it, and `columns` maps a field
    ("text", "title", "doi", "year", "id") to the column that the user picked for it."""

    path: Path
    name: str
    columns: Mapping[str, str] = field(default_factory=dict)
    notes: Notes = field(default_factory=Counter)

    @cached_property
    def data(self) -> bytes:
        return self.path.read_bytes()

    @cached_property
    def text(self) -> str:
        """The file's text, with its line ends as they are and no byte-order mark."""
        from bs4 import UnicodeDammit  # Slow to import, and no export needs it.

        dammit = UnicodeDammit(self.data, user_encodings=["utf-8", "windows-1252"])
        return dammit.unicode_markup or ""

    @cached_property
    def head(self) -> str:
        """The start of the text, to recognise a format by. It is empty for a binary file."""
        start = self.data[:4096]
        wide = start.startswith((b"\xff\xfe", b"\xfe\xff"))
        controls = len(start) - len(start.translate(None, bytes([*range(9), *range(14, 27)])))
        if start.startswith(b"%PDF") or (not wide and controls * 50 > len(start)):
            return ""
        return self.text[:50_000].lstrip()

    @property
    def lines(self) -> list[str]:
        """Unlike `splitlines`, this leaves a form feed or a Unicode separator inside its line."""
        return self.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")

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
