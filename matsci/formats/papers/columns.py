"""Finding a table's header, and the column that holds each field."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from matsci.formats.papers.limits import MAX_CELL_CHARACTERS

Row = Sequence[str]

HEADER_SEARCH_ROWS = 30

_NAMES = {
    "text": "abstract abstractnote abstracts abstracttext ab text fulltext paragraph sentence body "
    "content summary",
    "title": "title articletitle documenttitle papertitle itemtitle ti",
    "doi": "doi di doilink",
    "year": "year publicationyear pubyear py date publicationdate",
    "licence": "licence license rights",
    "id": "id",
}
FIELDS = tuple(_NAMES)
_ALL_NAMES = frozenset(" ".join(_NAMES.values()).split())
# The first is in no file, so it reads a table of one column with its commas as text.
_DELIMITERS = "\x1f\t;,|"


def positions(header: Row, picked: Mapping[str, str]) -> dict[str, int]:
    """The column of each field that has one. A picked column goes before a usual name."""
    keys = [_key(name) for name in header]
    exact = [name.strip() for name in header]
    found = {}
    for field, names in _NAMES.items():
        if picked.get(field, "").strip() in filter(None, exact):
            found[field] = exact.index(picked[field].strip())
            continue
        wanted = [_key(picked[field])] if field in picked else names.split()
        if name := next((name for name in wanted if name in keys), None):
            found[field] = keys.index(name)
    return found


def has_usual_name(text: str) -> bool:
    """A quick first look, since every plain text is asked whether it is a table."""
    cells = {cell for cell in re.split(r"[\t;,|\r\n]", text[:5000]) if len(cell) < 30}
    return not _ALL_NAMES.isdisjoint(map(_key, cells))


def find_header(rows: Sequence[Row], picked: Mapping[str, str]) -> tuple[tuple[int, ...], int]:
    """How much the likeliest row looks like a header, and its index. A title may come first."""
    filled = [(index, row) for index, row in enumerate(rows) if any(map(str.strip, row))]
    best: tuple[tuple[int, ...], int] = ((-1,), 0)
    for (index, row), (_, below) in zip(filled, [*filled[1:], (0, ())], strict=False):
        cells = sum(bool(cell.strip()) for cell in row)
        is_short = all(len(cell) <= 100 for cell in row)
        known = {*positions(row, picked).values(), *positions(row, {}).values()} if is_short else ()
        score = (len(known), cells > 1 and len(below) == len(row))
        if score > best[0]:
            best = score, index
    return best


def find_delimiter(text: str, picked: Mapping[str, str]) -> str:
    """The delimiter that gives the best header."""
    marks = [mark for mark in _DELIMITERS if mark in text or mark == _DELIMITERS[0]]
    return max(marks, key=lambda mark: find_header(first_rows(text, mark), picked)[0])


def first_rows(text: str, delimiter: str) -> list[list[str]]:
    return list(islice(split_rows(io.StringIO(text, newline=""), delimiter), HEADER_SEARCH_ROWS))


def split_rows(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    # Scopus puts a paper's whole reference list in one cell.
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    return csv.reader(
        lines,
        delimiter=delimiter,
        skipinitialspace=True,
        strict=strict,
    )


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
