"""Telling headings by their words, their numbers and their type."""

import re
from itertools import takewhile

from matsci.formats.papers.paper import (
    MAX_HEADING_CHARACTERS,
    SECTION_NUMBER,
    heading_words,
    is_usual_heading,
)
from matsci.formats.papers.pdf.front import is_imprint
from matsci.formats.papers.pdf.paragraphs import MAX_HEADING_LINES, Paragraph
from matsci.formats.papers.pdf.sorting import Body

RUN_IN = 4
"""The level of a heading that opens its paragraph's first line."""

_Type = tuple[str, float, bool]
"""Font, size, and whether it is all in capitals."""


class Headings:
    """Learns, as the paper goes on, which type marks which level. Level 0 is no heading."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self._levels: dict[_Type, int] = {}

    def level(self, paragraph: Paragraph, is_front: bool, is_expected: bool) -> int:
        """In the front matter, authors' names stand out too. A heading `is_expected` after a
        finished sentence."""
        text, kind = paragraph.rough_text, _type(paragraph)
        number, stands_out = SECTION_NUMBER.match(text), self._stands_out(paragraph)
        if is_usual_heading(text) and (stands_out or not text.endswith(".")):
            return self._learn(kind, _number_level(number[0]) if number else 1)
        if not self._is_phrase(paragraph):
            return 0
        if number and not (is_front and "," in text):
            is_plain = is_expected and len(text) < 80 and not text.endswith((".", ":"))
            return self._learn(kind, _number_level(number[0])) if stands_out or is_plain else 0
        if is_front or not stands_out or text.endswith("."):
            return 0
        if kind in self._levels:
            return self._levels[kind]
        if not (is_expected or self._is_larger(paragraph)):
            return 0
        above = [level for known, level in self._levels.items() if known[1:] >= kind[1:]]
        return self._learn(kind, min(max(above, default=0) + 1, RUN_IN - 1))

    def level_after_references(self, paragraph: Paragraph) -> int:
        """Entries change their font all the time, so only a main heading ends the list."""
        text = paragraph.rough_text
        if is_usual_heading(text) and not text.endswith("."):
            return 1
        is_main = self._levels.get(_type(paragraph)) == 1 or self._is_larger(paragraph)
        is_heading = is_main and self._stands_out(paragraph) and self._is_phrase(paragraph)
        return int(is_heading and not re.search(r"\d{3}", text))

    def _learn(self, kind: _Type, level: int) -> int:
        self._levels.setdefault(kind, level)
        return level

    def _is_phrase(self, paragraph: Paragraph) -> bool:
        text = paragraph.rough_text
        words = heading_words(text)
        return (
            len(text) <= MAX_HEADING_CHARACTERS
            and len(paragraph.parts) <= MAX_HEADING_LINES
            and paragraph.size >= 0.85 * self._body.size
            and bool(re.search(r"[^\W\d_]{3}", words))
            and not re.search(r"^[a-z]+ |=|[,;-]$|[a-z]{4}\. [A-Z][a-z]* [a-z]", words)
            and not is_imprint(text)
        )

    def _is_larger(self, paragraph: Paragraph) -> bool:
        return paragraph.size > 1.04 * self._body.size

    def _stands_out(self, paragraph: Paragraph) -> bool:
        text = paragraph.rough_text
        plain = sum(len(word.text) for word in paragraph.words if word.font == self._body.font)
        is_other_text = (paragraph.font, paragraph.size) in self._body.types and text.endswith(":")
        is_other_font = plain < 0.2 * len(text) and not is_other_text
        return self._is_larger(paragraph) or is_other_font or text.isupper()


def run_in_heading(paragraph: Paragraph, body: Body) -> tuple[Paragraph, Paragraph] | None:
    """The opening words, if they are in another font and end with a full stop, and the rest."""
    words = paragraph.words
    lead = list(takewhile(lambda word: word.font not in (body.font, paragraph.font), words))
    lead += [word for word in words[len(lead) :][:1] if lead and word.text == "."]
    if not 0 < len(lead) < min(len(words) - 2, 40):
        return None
    heading, rest = paragraph.cut(len(lead))
    text = heading.rough_text
    is_closed = text.endswith((".", ".—")) or (text.endswith(":") and is_usual_heading(text))
    has_words = re.search(r"[a-z]{4}|[A-Z]{5}", text) and not re.search(r"^\w+ \d+\.$", text)
    return (
        (heading, rest) if is_closed and has_words and not rest.rough_text[:1].islower() else None
    )


def _type(paragraph: Paragraph) -> _Type:
    return paragraph.font, paragraph.size, paragraph.rough_text.isupper()


def _number_level(number: str) -> int:
    """1 for "IV. " and "3. ", and 2 for "B. " and "3.1 "."""
    return 2 if re.match("[A-H]", number) else number.strip(" .|").count(".") + 1
