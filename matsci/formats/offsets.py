"""Other tools' ways of counting characters, turned into code points."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from matsci.annotations import Range
from matsci.formats.base import Source

Convert = Callable[[int], int]

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


@dataclass(slots=True)
class Quote:
    """Offsets as a file gives them, and the words that it says are there."""

    ranges: Sequence[Range]
    words: str | None
    name: str
    line: int


def has_astral(text: str) -> bool:
    return not text.isascii() and _ASTRAL.search(text) is not None


def to_utf16(text: str) -> Convert:
    if not has_astral(text):
        return int
    wide = [match.start() for match in _ASTRAL.finditer(text)]
    return lambda offset: offset + bisect_left(wide, offset)


def from_utf16(text: str) -> Convert:
    return _recount(text, _ASTRAL.pattern, 1) if has_astral(text) else int


def locate(source: Source, text: str, quotes: Sequence[Quote]) -> list[Sequence[Range]]:
    """The quotes' ranges in code points, by the way of counting under which all their words fit."""
    wrong = [quote for quote in quotes if not _fits(text, quote.ranges, quote.words)]
    if not wrong:
        return [quote.ranges for quote in quotes]
    covered = wrong[0].ranges
    for counting, convert in _countings(text):
        moved: list[Sequence[Range]] = [
            [(convert(start), convert(end)) for start, end in quote.ranges] for quote in quotes
        ]
        misfits = [i for i, quote in enumerate(quotes) if not _fits(text, moved[i], quote.words)]
        if not misfits:
            source.notes[f"documents whose offsets count {counting}, converted"] += 1
            return moved
        if len(misfits) < len(wrong):
            wrong, covered = [quotes[index] for index in misfits], moved[misfits[0]]
    quote = wrong[0]
    found = " ".join(text[start:end] for start, end in covered)
    cause = (
        f'covers "{found[:80]}" but says "{quote.words[:80]}"'
        if quote.words is not None and found
        else f"(from {covered[0][0]} to {covered[-1][1]}) does not fit {len(text)} characters"
    )
    raise source.error(f"{quote.name} {cause}. Was the text edited after labelling?", quote.line)


def _fits(text: str, ranges: Sequence[Range], words: str | None) -> bool:
    start, end = ranges[0][0], ranges[-1][1]
    if not 0 <= start < end <= len(text):
        return False
    if words is None or text[start:end] == words:
        return True
    # Tools differ in how they write the white space inside a span.
    found = "".join(text[start:end] for start, end in ranges)
    return _squeeze(found) == _squeeze(words)


def _squeeze(words: str) -> str:
    return "".join(words.replace("\\n", "").split())


def _countings(text: str) -> Iterator[tuple[str, Convert]]:
    yield "a Windows line end as one character", _recount(text, "\r\n", -1)
    yield "UTF-16 units", from_utf16(text)
    yield "the byte-order mark", lambda offset: max(offset - 1, 0)
    yield "a line end as two characters", _recount(text, "(?<!\r)\n", 1)


def _recount(text: str, pattern: str, extra: int) -> Convert:
    """Undo a way of counting in which each match is `extra` characters longer than here."""
    places = [match.start() + extra * n for n, match in enumerate(re.finditer(pattern, text))]
    return lambda offset: offset - extra * bisect_left(places, offset)
