"""What the readers of the corpora have in common."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from matsci.documents import Split
from matsci.errors import UserError
from matsci.formats.reading import FileResult, read_paths

Files = dict[str, Path]
"""A corpus's files, under names that are the same however the copy is laid out."""

READING_ORDER: tuple[Split, ...] = ("test", "dev", "train")
"""A text that is in two splits is stored in the first, so none is both trained and tested on."""


@dataclass(frozen=True)
class Corpus:
    find: Callable[[Path], Files]
    read: Callable[[Files], Iterator[FileResult]]


def find_file(folder: Path, *patterns: str) -> Path:
    """The file, at any depth, of the first pattern that finds one."""
    for pattern in patterns:
        if found := [path for path in folder.rglob(pattern) if "__MACOSX" not in path.parts]:
            return min(found, key=lambda path: (len(path.parts), path))
    raise UserError(f"it has no {' or '.join(patterns)}")


def read_file(path: Path, format: str, split: Split) -> FileResult:
    (file,) = read_paths([path], format)
    return replace(file, documents=tuple(replace(each, split=split) for each in file.documents))
