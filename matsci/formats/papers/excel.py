"""The cells of an Excel workbook as text. Raised and lowered characters come out in tags."""

import io
import warnings
import zipfile
from itertools import islice, pairwise

import openpyxl
import xlrd
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils.escape import unescape

from matsci.errors import UserError
from matsci.formats.base import Source
from matsci.formats.papers.limits import MAX_COLUMNS, MAX_ROWS, MAX_WORKBOOK_BYTES

Sheet = list[list[str]]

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
        found = []
        for sheet in book.worksheets:
            # Some programs state a wrong size, which would hide rows.
            sheet.reset_dimensions()
            rows = islice(sheet.iter_rows(values_only=True), MAX_ROWS)
            found.append([[_text(cell) for cell in row[:MAX_COLUMNS]] for row in rows])
    return found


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
        found.append(rows)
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
