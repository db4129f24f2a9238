"""Rows as a CSV, Excel or Parquet file. Each is written piece by piece."""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from datetime import datetime
from itertools import islice
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from matsci.errors import UserError
from matsci.formats.spreadsheets import csv_table

_EXCEL_ROWS = 1_048_575
_PARQUET_ROWS = 20_000
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Columns = dict[str, Any]
"""Each column's name and Python type."""


def write_sheet(kind: type[Any], rows: Iterable[Any], path: Path, default: str = ".csv") -> None:
    """Rows of one dataclass, in the format that the path's suffix names."""
    write = _BY_SUFFIX.get(path.suffix.lower() or default)
    if write is None:
        raise UserError(f"A table is written as {', '.join(_BY_SUFFIX)}, not as {path.suffix}.")
    columns = {field.name: field.type for field in fields(kind)}
    write(columns, map(attrgetter(*columns), rows), path)


def _csv(columns: Columns, rows: Iterator[tuple[Any, ...]], path: Path) -> None:
    with csv_table(path, tuple(columns)) as add:
        for row in rows:
            add(*row)


def _excel(columns: Columns, rows: Iterator[tuple[Any, ...]], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.writer.excel import ExcelWriter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        text = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", value))
        text.data_type = "s"  # Else "=1" would be a formula, and "#N/A" an error.
        return text

    sheet.append(list(columns))
    for row in islice(rows, _EXCEL_ROWS):
        sheet.append(list(map(cell, row)))
    # With no times in it, the same rows give the same file.
    book.properties.created = book.properties.modified = datetime(2000, 1, 1)
    with TemporaryFile() as dated:
        ExcelWriter(book, ZipFile(dated, "w")).save()
        with ZipFile(dated) as source, ZipFile(path, "w", ZIP_DEFLATED) as target:
            for name in source.namelist():
                with source.open(name) as member, target.open(name, "w") as copy:
                    shutil.copyfileobj(member, copy)
    if next(rows, None):
        raise UserError(f"Excel holds {_EXCEL_ROWS:,} rows at most. Export .csv or .parquet.")


def _parquet(columns: Columns, rows: Iterator[tuple[Any, ...]], path: Path) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    types = {str: pa.string(), int: pa.int64(), bool: pa.bool_(), float | None: pa.float64()}
    schema = pa.schema([(name, types[kind]) for name, kind in columns.items()])
    with ParquetWriter(path, schema) as file:
        while lot := list(islice(rows, _PARQUET_ROWS)):
            file.write_table(pa.table(list(map(list, zip(*lot, strict=True))), schema=schema))


_BY_SUFFIX: dict[str, Callable[[Columns, Iterator[tuple[Any, ...]], Path], None]] = {
    ".csv": _csv,
    ".xlsx": _excel,
    ".parquet": _parquet,
}
