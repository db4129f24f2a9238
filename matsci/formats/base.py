"""What every reader and writer works with."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bs4 import UnicodeDammit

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
        dammit = UnicodeDammit(self.data, user_encodings=["utf-8", "windows-1252"])
        return dammit.unicode_markup or ""

    def error(self, cause: str, line: int | None = None) -> UserError:
        return UserError(f"{self.name}{f' line {line}' if line else ''}: {cause}")


@dataclass(frozen=True)
class Reader:
    """`recognises` looks at the content, and is quick. `read` raises `Source.error`."""

    name: str
    recognises: Callable[[Source], bool]
    read: Callable[[Source], Iterator[Document]]


@dataclass(frozen=True)
class Writer:
    """`write` creates the path (a folder when `suffix` is empty) and notes what it cannot hold."""

    name: str
    description: str
    suffix: str
    write: Callable[[Iterable[Document], Schema, Path, Notes], None]
