"""Reading a term list."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from matsci.formats.base import Source
from matsci.terms import Term

_TERM_HEADING = re.compile(r"terms?|words?|text|names?|patterns?", re.IGNORECASE)
_TYPE_HEADING = re.compile(r"(entity[ _]?)?(types?|labels?)|class|category", re.IGNORECASE)
_LAST_CELL = re.compile(r'(.+)[\t;,] *"?(.+?)"?')
_LIKE_A_TYPE = re.compile(r".*(\t.+|\w\w[;,] *[A-Za-z][\w -]*)")
_TITLE_ROWS = 10

_Entry = tuple[int, str, str]
"""A line's number, its term, and its type as written, which may be empty."""


def read_terms(source: Source, types: Collection[str], default: str = "") -> list[Term]:
    """One term on each line, with its type unless there is a default."""
    names = {name.lower(): name for name in types}
    if default and default.lower() not in names:
        raise source.error(f'the schema has no span type "{default}". Add it first.')
    if not source.head and source.start.strip():
        raise source.error("this is not a text file. Save it as CSV, or with a term on each line.")
    lines = list(source.lines)
    found = []
    for number, words, given in _under_header(source, lines) or _without_header(lines, names):
        label = names.get((given.strip() or default).lower())
        if words := words.strip():
            if label is None:
                raise source.error(
                    f"{lines[number - 1][:60]!r} does not give one of the schema's span types. "
                    "Write term, then type, or name one type for the whole list.",
                    number,
                )
            found.append(Term(words, label))
    if not found:
        raise source.error("it holds no terms.")
    return found


def _under_header(source: Source, lines: Sequence[str]) -> list[_Entry]:
    """The rows of a table whose header names both columns, in any order."""
    for start, line in enumerate(lines[:_TITLE_ROWS], 1):
        for separator in "\t;,|":
            header = [cell.strip(' "') for cell in line.split(separator)]
            term, kind = _column(header, _TERM_HEADING), _column(header, _TYPE_HEADING)
            if term is None or kind is None:
                continue
            rows = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
            try:
                padded = [(start + rows.line_num, row + [""] * len(header)) for row in rows]
            except csv.Error:
                raise source.error("a quote is never closed.", start + rows.line_num) from None
            return [(number, row[term], row[kind]) for number, row in padded]
    return []


def _column(header: Sequence[str], heading: re.Pattern[str]) -> int | None:
    return next((index for index, cell in enumerate(header) if heading.fullmatch(cell)), None)


def _without_header(lines: Sequence[str], names: Collection[str]) -> Iterator[_Entry]:
    """The type is told by its name, because terms such as 1,4-dioxane hold commas."""
    rows = [line.strip().strip("\t;, ") for line in lines]
    # A heading comes first, or under a title and an empty row. Elsewhere it is a term.
    top = enumerate(pairwise(["", *rows[:_TITLE_ROWS]]), 1)
    headings = (
        n for n, (above, row) in top if not above and _TERM_HEADING.fullmatch(row.strip('"'))
    )
    start = next(headings, 0)
    cells = [_LAST_CELL.fullmatch(row) for row in rows]
    has_types = any(parts and parts[2].lower() in names for parts in cells)
    for number, (row, parts) in enumerate(zip(rows, cells, strict=True), 1):
        typed = parts and (
            parts[2].lower() in names or "\t" in row or (has_types and _LIKE_A_TYPE.fullmatch(row))
        )
        if number > start:
            words, label = (parts[1], parts[2]) if parts and typed else (row, "")
            yield number, words.strip().strip('"'), label
