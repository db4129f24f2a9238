"""The records of a JSON file of any size: one per line, in one list, or indented in a row."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

import msgspec

from matsci.errors import UserError
from matsci.formats.base import BLOCK, Source
from matsci.limits import MAX_RECORD_CHARS, MB

T = TypeVar("T")
Record = dict[str, Any]

GAP = re.compile(r"(?:[\s,\ufeff]+|(?://|#|```).*)*+")
"""What may stand between records: commas, comments, and the fence of a pasted code block."""
# An escaped backslash, a surrogate pair, or else (captured) what no database can store.
_ESCAPES = re.compile(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..|\\u0000)")
_SUSPECT = re.compile(r"\\u(?:[dD][89a-fA-F]|0000)")
_DECODED_AT_ONCE = 40 * MB
# pandas writes NaN for an empty cell.
_DECODER = json.JSONDecoder(parse_constant=lambda constant: None, strict=False)


def records(source: Source) -> Iterator[tuple[int, Record]]:
    """Each record, with the line that it starts on."""
    window, in_list = _Window(source), False
    while first := window.peek():
        if first == ("]" if in_list else "["):
            window.position += 1
            in_list = not in_list
            continue
        record = window.decode()
        if not isinstance(record, dict):
            cause = 'each record must be a JSON object, like {"text": "…"}.'
            raise source.error(cause, window.line)
        yield window.line, record
    if in_list:
        raise source.error("the list of records never ends. Is the file cut short?", window.line)


def shaped_records(source: Source, shape: type[T]) -> list[tuple[int, T]]:
    """The records of a list of moderate size, in half the time, if each is strictly this shape."""
    if source.path.stat().st_size > _DECODED_AT_ONCE or b"\\u0000" in source.data:
        return []
    data, decode = source.data, msgspec.json.Decoder(shape).decode
    found, line, start, end = [], 1, 0, 0
    try:
        for written in msgspec.json.decode(data, type=list[msgspec.Raw]):
            previous, start = start, data.index(b"{", end)
            line, end = line + data.count(b"\n", previous, start), start + len(written)
            found.append((line, decode(written)))
    except (msgspec.DecodeError, ValueError, RecursionError):
        return []
    return found


class _Window:
    """The stretch of a file that is being decoded. It widens until it holds a whole record."""

    def __init__(self, source: Source) -> None:
        self.position = 0
        self.line = 1
        self._source = source
        self._blocks = source.blocks(newline=None)
        self._text = ""
        self._counted = 0

    def peek(self) -> str:
        """Move to the next value or bracket, and give its first character."""
        while (gap := GAP.match(self._text, self.position)) and gap.end() == len(self._text):
            if not self._widen():
                return ""
        self.position = gap.end() if gap else self.position
        self._count_lines()
        return self._text[self.position]

    def decode(self) -> object:
        return self._decode_line() or self._decode_slowly()

    def _decode_line(self) -> object:
        """A record that fills its line and is strict JSON, as most are, takes half the time."""
        starts_line = self.position == 0 or self._text[self.position - 1] == "\n"
        end = self._text.find("\n", self.position) if starts_line else -1
        if end > 0 and self._text.find("\\u0000", self.position, end) < 0:
            with suppress(msgspec.DecodeError, RecursionError):
                if value := msgspec.json.decode(self._text[self.position : end].rstrip(",")):
                    self.position = end
                    return value
        return None

    def _decode_slowly(self) -> object:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self.position)
                break
            except json.JSONDecodeError as error:
                at_edge = error.msg.startswith("Unterminated") or len(self._text) - error.pos < 20
                if not (at_edge and self._widen()):
                    raise self._fault(error) from None
            except (RecursionError, ValueError):
                cause = "this record nests too deeply, or has a huge number."
                raise self._source.error(cause, self.line) from None
        start, self.position = self.position, end
        if _SUSPECT.search(self._text, start, end):
            written = self._text[start:end]
            return _DECODER.decode(_ESCAPES.sub(lambda m: "\\ufffd" if m[1] else m[0], written))
        return value

    def _widen(self) -> bool:
        self._count_lines()
        rest = self._text[self.position :]
        if len(rest) > MAX_RECORD_CHARS:
            cause = f"this record passes the limit of {MAX_RECORD_CHARS:,} characters. Split it."
            raise self._source.error(cause, self.line)
        # Doubling keeps the retries on one long record linear.
        more = "".join(islice(self._blocks, len(rest) // BLOCK + 1))
        if more:
            self._text, self.position, self._counted = rest + more, 0, 0
        return bool(more)

    def _count_lines(self) -> None:
        self.line += self._text.count("\n", self._counted, self.position)
        self._counted = self.position

    def _fault(self, error: json.JSONDecodeError) -> UserError:
        line = self.line
        # In a file of one record per line, a cut line shows only on the line after it.
        if self._text.startswith("\n", self.position + 1):
            line += self._text.count("\n", self.position, error.pos)
        cause = f"this is not valid JSON ({error.msg.removesuffix(' at').lower()})."
        return self._source.error(f"{cause} Correct it. Is the file cut short?", line)
