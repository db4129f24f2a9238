"""Class labels in a table: one paper or sentence to a row."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass, fields, replace
from pathlib import PurePath
from typing import TextIO

from matsci.documents import Document
from matsci.errors import UserError
from matsci.formats.base import Source
from matsci.formats.json_records import split_of
from matsci.formats.papers import abstracts, columns
from matsci.formats.papers.paper import find_doi
from matsci.formats.papers.recognition import is_office_file
from matsci.formats.papers.tables import Table, names_in, tables_in
from matsci.formats.spreadsheets import as_text
from matsci.triage import Unit

FIELDS = ("class", "document", "text", "title", "doi", "split", "start", "status")
_NAMES = {
    "class": ("class", "label", "category", "family", "relevant", "relevance", "decision"),
    "document": ("document", "id"),
    "split": ("split",),
    "start": ("start",),
    "status": ("status",),
}
GUESSED = "guessed"


@dataclass(frozen=True)
class Row:
    """Only a sentence has a `start`. A row whose status is "guessed" is no curator's word."""

    document: str
    doi: str
    title: str
    split: str
    start: int | None
    label: str
    status: str
    curator: str
    confidence: float | None
    text: str


def write(rows: Iterable[Row], file: TextIO) -> int:
    """Returns how many rows there were."""
    file.write("\ufeff")  # Without it, Excel shows °C as Â°C.
    table, count = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC), 0
    table.writerow("class" if field.name == "label" else field.name for field in fields(Row))
    for row in rows:
        table.writerow(map(as_text, astuple(row)))
        count += 1
    return count


def read(source: Source) -> tuple[dict[int, Row], Unit]:
    """The rows that give a class, by line, and whether the columns speak of papers or sentences."""
    picked = {"id": "document", **source.columns}
    table = tables_in(replace(source, columns=picked))[0]
    places = _places(source, table)
    rows = {}
    for line, cells in _cells(source, table, places):
        try:
            start = int(cells["start"].removesuffix(".0")) if cells["start"] else None
            split = split_of(cells["split"]) or ""
        except (ValueError, UserError):
            raise source.error(
                "a start must be a whole number, and a split train, dev or test.", line
            ) from None
        if not cells["class"]:
            source.notes["rows with no class left out"] += 1
        elif cells["status"].lower() == GUESSED:
            source.notes["rows that are only a classifier's guess left out"] += 1
        else:
            about = cells["document"], find_doi(cells["doi"]), cells["title"], split, start
            rows[line] = Row(*about, " ".join(cells["class"].split()), "", "", None, cells["text"])
    if not rows:
        raise source.error("no row gives a class.")
    is_sentence = "text" in places and table.header[places["text"]].strip().lower() == "sentence"
    has_starts = any(row.start is not None for row in rows.values())
    return rows, "sentence" if is_sentence or has_starts else "document"


def document_of(source: Source, line: int, row: Row, unit: Unit) -> Document | None:
    """The row's text as a new document, cleaned as any table of abstracts is."""
    name = row.document or row.doi or f"{PurePath(source.name).stem}-{line}"
    record = {"id": name, "text": row.text, "title": row.title, "doi": row.doi}
    try:
        (document,) = abstracts.documents(replace(source, notes=Counter()), [record], "")
    except UserError:
        return None
    whole = ((0, len(document.text)),) if unit == "sentence" else ()
    return replace(document, sentences=whole, split=split_of(row.split))


def _places(source: Source, table: Table) -> dict[str, int]:
    places = columns.positions(table.header, source.columns)
    header = [name.strip(" \t\ufeff").casefold() for name in table.header]
    for field, names in _NAMES.items():
        wanted = [source.columns[field].strip().casefold()] if field in source.columns else names
        if name := next((name for name in wanted if name in header), None):
            places[field] = header.index(name)
    known = ", ".join(f'"{name[:40]}"' for name in names_in(table.header)[:80])
    for field in source.columns.keys() - places.keys():
        raise source.error(f'it has no column "{source.columns[field]}". Its columns are {known}.')
    if "class" not in places or not places.keys() & {"document", "doi", "text"}:
        raise source.error(
            "it needs a column named Class or Label, and one named Document, DOI, Abstract or "
            f"Text. Its columns are {known}. Rename them, or on the command line pick one with "
            "--column class=NAME."
        )
    return places


def _cells(
    source: Source, table: Table, places: Mapping[str, int]
) -> Iterator[tuple[int, dict[str, str]]]:
    is_delimited, names = not is_office_file(source), names_in(table.header)
    for line, row in table.rows:
        if is_delimited:
            table.check_row(source, line, row, places.get("text", min(places.values())))
        if any(map(str.strip, row)) and names_in(row) != names:
            found = {field: _typed(row[at]) for field, at in places.items() if at < len(row)}
            yield line, dict.fromkeys(FIELDS, "") | found


def _typed(cell: str) -> str:
    """A cell without the apostrophe that kept a spreadsheet from running it."""
    return (cell[1:] if as_text(cell[1:]) == cell else cell).strip()
