"""The cells of an Excel workbook as text. Raised and lowered characters come out in tags."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import pairwise

import openpyxl
import xlrd
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._read_only import ReadOnlyWorksheet
from openpyxl.worksheet._reader import WorkSheetParser

from matsci.errors import UserError
from matsci.formats.base import Source
from matsci.formats.papers.limits import MAX_COLUMNS, MAX_WORKBOOK_BYTES

Sheet = list[tuple[int, list[str]]]
"""Each row with its number."""

_TAGS = {"superscript": "sup", "subscript": "sub", 1: "sup", 2: "sub"}


def sheets(source: Source) -> list[Sheet]:
    try:
        return _xlsx(source) if source.data.startswith(b"PK") else _xls(source)
    except UserError:
        raise
    except Exception:  # Both libraries let any error out of a damaged file.
        raise source.error(
            "it is a damaged or password-protected workbook. Save it as .xlsx, with no password."
        ) from None


def _xlsx(source: Source) -> list[Sheet]:
    file = io.BytesIO(source.data)
    if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_WORKBOOK_BYTES:
        raise source.error(f"it unpacks to over {MAX_WORKBOOK_BYTES // 10**6} MB. Split it up.")
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, rich_text=True)
        return [list(_rows(sheet)) for sheet in book.worksheets]


def _rows(sheet: ReadOnlyWorksheet) -> Iterator[tuple[int, list[str]]]:
    """The sheet's own `iter_rows` flattens raised text that is stored in place, and trusts a
    stated size that some programs get wrong."""
    book = sheet.parent
    with sheet._get_source() as part:
        parser = WorkSheetParser(
            part, sheet._shared_strings, True, book.epoch, book._date_formats, rich_text=True
        )
        for number, cells in parser.parse():
            texts = {cell["column"]: _text(cell["value"]) for cell in cells}
            width = min(max(texts, default=0), MAX_COLUMNS)
            yield number, [texts.get(column, "") for column in range(1, width + 1)]


def _xls(source: Source) -> list[Sheet]:
    book = xlrd.open_workbook(
        file_contents=source.data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    found = []
    for sheet in book.sheets():
        rows = [[_xls_text(cell, book) for cell in row] for row in sheet.get_rows()]
        for (row, column), fonts in sheet.rich_text_runlist_map.items():
            text = rows[row][column]
            rows[row][column] = text[: fonts[0][0]] + "".join(
                _tagged(text[start:end], book.font_list[font].escapement)
                for (start, font), (end, _) in pairwise([*fonts, (len(text), 0)])
            )
        found.append(list(enumerate(rows, 1)))
    return found


def _xls_text(cell: xlrd.sheet.Cell, book: xlrd.Book) -> str:
    if cell.ctype == xlrd.XL_CELL_DATE:
        return str(xlrd.xldate_as_datetime(cell.value, book.datemode))
    return "" if cell.ctype == xlrd.XL_CELL_ERROR else _text(cell.value)


def _text(value: object) -> str:
    if isinstance(value, CellRichText):
        return "".join(map(_text, value))
    if isinstance(value, TextBlock):
        return _tagged(unescape(value.text), value.font.vertAlign)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else unescape(str(value))


def _tagged(text: str, shift: str | int | None) -> str:
    tag = _TAGS.get(shift)
    return f"<{tag}>{text}</{tag}>" if tag else text
