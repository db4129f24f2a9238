"""The results as export formats. They are written only.

The readers of units and formulae are imported late, as every command lists the formats.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from matsci.documents import Document
from matsci.formats.base import Writer, WriteReport, count
from matsci.schema import Schema
from matsci.values.sheets import write_sheet


def _values(
    suffix: str, documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport
) -> None:
    from matsci.values.table import Value, values_of

    def rows() -> Iterator[Value]:
        for _, found in _each(values_of, "values", documents, schema, report):
            unread = sum(bool(row.unread) for row in found)
            count(report.notes, 'of them have no SI value: the column "unread" says why', unread)
            yield from found

    write_sheet(Value, rows(), path, suffix)


def _materials(
    documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport
) -> None:
    from matsci.values.table import MaterialRow, materials_of

    groups = _each(materials_of, "materials", documents, schema, report)
    write_sheet(MaterialRow, (row for _, rows in groups for row in rows), path)


def _procedures(
    documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport
) -> None:
    from matsci.values.procedures import steps_of

    with path.open("wb") as file:
        file.write(b"[")
        for place, (about, steps) in enumerate(_each(steps_of, "steps", documents, schema, report)):
            file.write(b",\n" if place else b"\n")
            file.write(msgspec.json.format(msgspec.json.encode({**about, "steps": steps})))
        file.write(b"\n]\n")


def _events(documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport) -> None:
    from matsci.values.procedures import events_of, steps_of

    with path.open("wb") as file:
        for about, steps in _each(steps_of, "events", documents, schema, report):
            file.writelines(msgspec.json.encode(about | each) + b"\n" for each in events_of(steps))


def _each(
    derive: Callable[[Document, Schema], Sequence[Any]],
    noun: str,
    documents: Iterable[Document],
    schema: Schema,
    report: WriteReport,
) -> Iterator[tuple[dict[str, Any], Sequence[Any]]]:
    """The name and DOI of each document that yields anything, with what it yields."""
    for document in documents:
        if found := derive(document, schema):
            report.documents += 1
            report.spans += sum(len(each.labels.spans) for each in document.annotations)
            report.relations += sum(len(a.labels.relations or ()) for a in document.annotations)
            count(report.notes, noun, len(found))
            unchecked = sum(not each.checked for each in found)
            count(report.notes, f'unchecked {noun} marked "checked" false', unchecked)
            yield {"document": document.name, "doi": str(document.meta.get("doi") or "")}, found
        elif document.annotations:
            report.notes[f"documents left out: their labels hold no {noun}"] += 1


WRITERS = (
    Writer("values", "The table of values, in SI units too", ".csv", partial(_values, ".csv")),
    Writer("values-excel", "The table of values for Excel", ".xlsx", partial(_values, ".xlsx")),
    Writer("values-parquet", "The values, as Parquet", ".parquet", partial(_values, ".parquet")),
    Writer("materials", "A table of materials with their compositions", ".csv", _materials),
    Writer("procedures", "Each paper's steps in order, as JSON", ".json", _procedures),
    Writer("events", "Each trigger with its arguments, one on a line", ".jsonl", _events),
)
