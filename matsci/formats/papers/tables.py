"""Abstracts or other text in a table: CSV, TSV or Excel, one document to a row."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from matsci.documents import Document
from matsci.formats.base import Source
from matsci.formats.papers import columns
from matsci.formats.papers.abstracts import Record, documents
from matsci.formats.papers.columns import Row
from matsci.formats.papers.recognition import is_office_file

_Rows = Iterator[tuple[int, Row]]
"""Each row with the line on which it starts."""


@dataclass(frozen=True)
class _Table:
    header: Row
    rows: _Rows


def read(source: Source) -> Iterator[Document]:
    return documents(source, _records(source), "rows")


def columns_of(source: Source) -> list[str]:
    """The names in the table's header, for the user to pick from."""
    return _names(_tables(source)[0].header)


def _records(source: Source) -> Iterator[Record]:
    tables = _tables(source)
    _check_columns(source, tables[0].header)
    is_delimited = not is_office_file(source)
    for table in tables:
        found = columns.positions(table.header, source.columns)
        if "text" not in found:
            source.notes["sheets with no text column left out"] += 1
            continue
        for line, row in table.rows:
            if is_delimited and any(map(str.strip, row[len(table.header) :])):
                raise source.error(
                    f"this row has {len(row)} cells and the header has {len(table.header)}. "
                    "Put quotes round text that holds the separator.",
                    line,
                )
            # Exports that were joined end to end repeat their header.
            if any(map(str.strip, row)) and _names(row) != _names(table.header):
                yield {field: row[index] for field, index in found.items() if index < len(row)}


def _check_columns(source: Source, header: Row) -> None:
    found = columns.positions(header, source.columns)
    names = ", ".join(f'"{name[:40]}"' for name in _names(header)[:80])
    for field, name in source.columns.items():
        if name and field not in found:
            raise source.error(f'it has no column "{name}" for {field}. Its columns are {names}.')
    if "text" not in found:
        raise source.error(
            f"no column is named Abstract or Text. Its columns are {names}. "
            "Pick one on the import page, or with --column text=NAME."
        )


def _names(header: Row) -> list[str]:
    return [name.strip(" \t\r\n\ufeff") for name in header if name.strip()]


def _tables(source: Source) -> list[_Table]:
    """The file's tables, with those that have a text column first."""
    if is_office_file(source):
        from matsci.formats.papers.excel import sheets

        parts: list[_Rows] = [enumerate(sheet, 1) for sheet in sheets(source)]
    else:
        parts = [iter(_delimited(source))]
    tables = []
    for rows in parts:
        top = list(islice(rows, columns.HEADER_SEARCH_ROWS))
        _, index = columns.find_header([row for _, row in top], source.columns)
        if top and _names(top[index][1]):
            tables.append(_Table(top[index][1], chain(top[index + 1 :], rows)))
    if not tables:
        raise source.error("the table is empty.")
    return sorted(
        tables, key=lambda table: "text" not in columns.positions(table.header, source.columns)
    )


def _delimited(source: Source) -> list[tuple[int, Row]]:
    delimiter = columns.find_delimiter(source.text, source.columns)
    # Spaces after a closing quote are padding, which the strict reader would refuse.
    text = re.sub(rf'(?<=[^"]") +(?=[\r\n{delimiter}]|$)', "", source.text)
    rows: list[tuple[int, Row]] = []
    line = 1
    reader = columns.split_rows(text, delimiter, strict=True)
    try:
        for row in reader:
            rows.append((line, row))
            line = reader.line_num + 1  # type: ignore[attr-defined]
    except csv.Error as error:
        if "limit" in str(error):
            raise source.error(
                f"a cell is too long ({error}). Is a quote left open?", line
            ) from None
        if delimiter != "\t":
            raise source.error(
                'a quote in this row is never closed, or has text after it. Write " in a cell as "".',
                line,
            ) from None
        # Web of Science quotes nothing in its tab-separated files, so a quote there is text.
        return list(enumerate((row.split("\t") for row in re.split(r"\r\n?|\n", text)), 1))
    return rows
