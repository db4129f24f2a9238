"""The words that a page draws, with where and in what type."""

import ctypes
import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from matsci.formats.papers.pdf.clipping import hidden_objects
from matsci.formats.papers.scripts import SYMBOL_FONT

UNREADABLE = "\ufffd"
WORD_GAP = 0.13
"""The narrowest space between two words, as a share of the type size."""

_ACCENTS = dict(
    zip(
        "´`¨˜ˆ˚ˇ¸¯˙˘",
        "\u0301\u0300\u0308\u0303\u0302\u030a\u030c\u0327\u0304\u0307\u0306",
        strict=True,
    )
)
_OVERHANGING = "f\ufb00"
"""Letters whose box reaches into the space after them."""

# Publishers' fonts that store a Latin letter where the reader sees another sign: "mm" for "μm".
_STAND_INS: dict[str, dict[int, int]] = {
    "^Symbol|Greek": {code: SYMBOL_FONT[code] for code in SYMBOL_FONT if chr(code).isalpha()},
    "AdvPS?(?:4721B4|3F4C13)": str.maketrans("abdghlmpqrsDU", "αβδγηλμπθρσΔΩ"),
    "AdvPSMP(?:4|10|13)$": str.maketrans("abl", "αβμ"),
    "CMSY|AdvP4C4E74": str.maketrans("01", "′∞"),
    "AdvPS44A44B": str.maketrans("ed$", "–—·"),
    "AdvP4C4E74|AdvMT_SY|TeX_CM_Maths_Symbols": str.maketrans("¼þðÞ½", "=+()["),
}


@dataclass(slots=True)
class Word:
    """Glyphs in one type with no space between them. Baselines count down from the page's top."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: str
    after_space: bool = False


class _Type(NamedTuple):
    font: str
    size: float
    turns: int
    """Quarter turns against the clock, or -1 for a slanting line, as in a watermark."""


def read_words(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> tuple[list[Word], float]:
    """The words that run in the page's main direction, and the page's height seen that way."""
    directions: defaultdict[int, list[Word]] = defaultdict(list)
    types: dict[bytes, _Type] = {}
    handle, box, x, y = text.raw, raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    hidden = hidden_objects(page)
    spaced = guessed = False
    for index in range(text.count_chars()):
        letter = _letter(handle, index)
        if letter.isspace():
            is_guess = raw.FPDFText_IsGenerated(handle, index)
            spaced, guessed = spaced or not is_guess, letter == " "
            continue
        owner = bytes(raw.FPDFText_GetTextObject(handle, index))
        if owner in hidden:
            continue
        kind = types.get(owner) or types.setdefault(owner, _type(handle, index))
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        if kind.turns == 0:
            left, right, baseline = x.value, box.right, -y.value
        else:
            left, baseline = _turned(x.value, y.value, kind.turns)
            right = (box.top, -box.left, -box.bottom)[kind.turns - 1]
        letter = letter.translate(_stand_ins(kind.font))
        glyph = Word(letter, left, right, baseline, kind.size, kind.font, spaced)
        _add(directions[kind.turns], glyph, guessed)
        spaced = guessed = False
    directions.pop(-1, None)
    turns = max(directions, key=lambda turns: len(directions[turns]), default=0)
    x0, y0, x1, y1 = page.get_bbox()
    top, bottom = sorted((_turned(x0, y0, turns)[1], _turned(x1, y1, turns)[1]))
    _restore_signs(directions[turns])
    for word in directions[turns]:
        word.baseline -= top
        if not word.text.isascii():  # A letter past U+FFFF may come in two halves.
            word.text = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return [word for word in directions[turns] if 0 <= word.baseline <= bottom - top], bottom - top


def _letter(handle: Any, index: int) -> str:
    code = raw.FPDFText_GetUnicode(handle, index)
    if 32 <= code < 0xAD or 0xAD < code < 0xFFFE or 0xFFFF < code <= 0x10FFFF:
        return chr(code)
    if code == 0xAD or raw.FPDFText_IsHyphen(handle, index):
        return "\xad" if code == 0xAD else "-"
    is_space = code in (9, 10, 13) and not raw.FPDFText_HasUnicodeMapError(handle, index)
    return " " if is_space else UNREADABLE


def _type(handle: Any, index: int) -> _Type:
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
    raw.FPDFText_GetMatrix(handle, index, matrix)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    # One face is often embedded in several parts, as "ABCDEF+Face" and "Face+20".
    font = re.sub(r"^[A-Z]{6}\+|\+[0-9a-f]{2}$", "", name.value.decode("latin-1"))
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = abs(raw.FPDFText_GetFontSize(handle, index)) * scale
    quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    turns = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.06 else -1
    return _Type(font, max(round(size, 1), 1), turns)


@lru_cache(maxsize=1000)
def _stand_ins(font: str) -> dict[int, int]:
    tables = (table for pattern, table in _STAND_INS.items() if re.search(pattern, font))
    return {code: sign for table in tables for code, sign in table.items()}


def _restore_signs(words: list[Word]) -> None:
    """A lone glyph of a symbol font, whose place leaves no doubt: "800 8C" is 800 °C."""
    for before, sign, after in zip(words, words[1:], words[2:], strict=False):
        if sign.font in (before.font, after.font) or not before.text[-1].isdigit():
            continue
        is_attached = after.left - sign.right < WORD_GAP * after.size
        if (
            sign.text in (UNREADABLE, "1", "8", "u")
            and is_attached
            and re.match(r"C\b", after.text)
        ):
            sign.text = "°"
        elif sign.text == UNREADABLE and after.text == "10":
            sign.text = "×"


def _turned(x: float, y: float, turns: int) -> tuple[float, float]:
    """A point's distance along the line of text, and down the page."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns]


def _add(words: list[Word], glyph: Word, guessed: bool) -> None:
    """`guessed` is whether PDFium sees a space before the glyph, as it also does round scripts."""
    last = words[-1] if words else None
    if last and not glyph.after_space:
        gap, drop = glyph.left - last.right, abs(glyph.baseline - last.baseline)
        # TeX draws an accent by itself, and then steps back to draw the letter under it.
        if (
            last.text[-1] in _ACCENTS
            and -glyph.size < gap < -0.2 * glyph.size
            and drop < glyph.size / 2
        ):
            glyph.text = glyph.text.replace("ı", "i") + _ACCENTS[last.text[-1]]
            last.text = last.text[:-1]
            if not last.text:
                glyph.after_space = words.pop().after_space
        elif guessed and last.size == glyph.size and last.text[-1] in _OVERHANGING:
            glyph.after_space = True
        elif (
            -glyph.size < gap < WORD_GAP * glyph.size
            and drop < 0.05 * glyph.size
            and (last.size, last.font) == (glyph.size, glyph.font)
        ):
            last.text += glyph.text
            last.right = max(last.right, glyph.right)
            return
    words.append(glyph)
