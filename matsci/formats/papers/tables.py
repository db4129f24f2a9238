"""Abstracts or other text in a table: CSV, TSV or Excel, one document to a row."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from matsci.documents import Document
from matsci.errors import UserError
from matsci.formats.base import LABEL_KEYS, Source
from matsci.formats.papers import columns
from matsci.formats.papers.abstracts import Record, documents
from matsci.formats.papers.columns import Row
from matsci.formats.papers.limits import MAX_CELL_CHARACTERS
from matsci.formats.papers.recognition import is_office_file

_Rows = Iterator[tuple[int, Row]]
"""Each row with the line on which it starts."""


@dataclass(frozen=True)
class Table:
    """`width` is the cells in a full row. Some programs end each row with a spare separator."""

    header: Row
    rows: _Rows
    width: int

    def check_row(self, source: Source, line: int, row: Row, text_column: int) -> None:
        """Refuse a row of a delimited file in which a separator may have cut the text."""
        first_spare = text_column + 1 if len(row) > self.width else len(self.header)
        if any(map(str.strip, row[first_spare:])):
            raise source.error(
                f"this row has {len(row)} cells and the header has {len(self.header)}. "
                "Put quotes round text that holds the separator.",
                line,
            )


def read(source: Source) -> Iterator[Document]:
    return documents(source, _records(source), "rows")


def columns_of(source: Source) -> list[str]:
    """The names in the table's header, for the user to pick from."""
    return names_in(tables_in(source)[0].header)


def _records(source: Source) -> Iterator[Record]:
    tables = tables_in(source)
    _check_columns(source, tables[0].header)
    is_delimited = not is_office_file(source)
    for table in tables:
        found = columns.positions(table.header, source.columns)
        if "text" not in found:
            source.notes["sheets with no text column left out"] += 1
            continue
        names = names_in(table.header)
        for name in names:
            if name.lower() in LABEL_KEYS:
                source.notes[f'tables whose "{name}" column is not read as labels'] += 1
        for line, row in table.rows:
            if is_delimited:
                table.check_row(source, line, row, found["text"])
            # Exports that were joined end to end repeat their header.
            if not any(map(str.strip, row)) or names_in(row) == names:
                continue
            if is_delimited and len(row) <= found["text"]:
                source.notes["rows too short to hold text, as after an unquoted line break"] += 1
            else:
                yield {field: row[index] for field, index in found.items() if index < len(row)}


def _check_columns(source: Source, header: Row) -> None:
    found = columns.positions(header, source.columns)
    names = ", ".join(f'"{name[:40]}"' for name in names_in(header)[:80])
    for field, name in source.columns.items():
        if name and field not in found:
            raise source.error(f'it has no column "{name}" for {field}. Its columns are {names}.')
    if "text" not in found:
        raise source.error(
            f"no column is named Abstract or Text. Its columns are {names}. "
            "Pick one on the import page, or with --column text=NAME."
        )


def names_in(header: Row) -> list[str]:
    return [name.strip(" \t\r\n\ufeff") for name in header if name.strip()]


def tables_in(source: Source) -> list[Table]:
    """The file's tables, with those that have a text column first."""
    if is_office_file(source):
        from matsci.formats.papers.excel import sheets

        parts: list[_Rows] = [iter(sheet) for sheet in sheets(source)]
    else:
        parts = [_delimited(source)]
    tables = []
    for rows in parts:
        top = list(islice(rows, columns.HEADER_SEARCH_ROWS))
        _, index = columns.find_header([row for _, row in top], source.columns)
        if top and names_in(top[index][1]):
            header, below = top[index][1], top[index + 1 :]
            full = [len(row) for _, row in below if len(row) >= len(header) and names_in(row)]
            tables.append(Table(header, chain(below, rows), min(full, default=len(header))))
    if not tables:
        raise source.error("the table is empty.")
    return sorted(
        tables, key=lambda table: "text" not in columns.positions(table.header, source.columns)
    )


def _delimited(source: Source) -> _Rows:
    delimiter = columns.find_delimiter(source.head, source.columns)
    if delimiter == "\t" and not _quotes_its_cells(source):
        return enumerate((line.split("\t") for line in source.lines), 1)
    return _unquoted(source, delimiter)


def _quotes_its_cells(source: Source) -> bool:
    """Web of Science and many scripts quote nothing between tabs, so a quote there is text."""
    try:
        deque(_unquoted(source, "\t"), maxlen=0)
    except UserError:
        return False
    return not source.head.startswith("PT\t")


def _unquoted(source: Source, delimiter: str) -> _Rows:
    # Spaces after a closing quote are padding, which the strict reader would refuse.
    padding = re.compile(rf'"(?<=[^"]") +(?=[{delimiter}]|$)')
    lines = (padding.sub('"', line) + "\n" for line in source.lines)
    reader = columns.split_rows(lines, delimiter, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1  # type: ignore[attr-defined]
    except csv.Error as error:
        cause = (
            'a quote in this row is never closed, or has text after it. Write " as "" in a cell.'
        )
        if "limit" in str(error):
            cause = f"a cell is longer than the limit of {MAX_CELL_CHARACTERS:,} characters."
        raise source.error(cause, line) from None
