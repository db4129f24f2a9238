"""Paragraphs into a paper: its headings, its abstract, and where its references lie."""

import re
from collections.abc import Iterable
from itertools import takewhile

from matsci.formats.papers.paper import SECTION_NUMBER, Kind, Paper, heading_words, is_usual_heading
from matsci.formats.papers.pdf.blocks import Block, same_size
from matsci.formats.papers.pdf.front import is_imprint
from matsci.formats.papers.pdf.hyphens import Hyphens
from matsci.formats.papers.pdf.paragraphs import Paragraph, lower_case_share, runs_on, split, whole
from matsci.formats.papers.pdf.sorting import Body, is_reference_list

_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT|CONSPECTUS)(?: ?[.:—–]| (?=[A-Z])) ?")
_MAX_HEADING_CHARS = 200
_RUN_IN = 4
"""The level of a heading that opens its paragraph's first line."""


class Outline:
    """Takes the blocks in reading order. `finish` adds what is still waiting to the paper."""

    def __init__(self, paper: Paper, body: Body, hyphens: Hyphens, title_page: int) -> None:
        self._paper, self._body, self._hyphens = paper, body, hyphens
        self._title_page = title_page
        self._in_front = bool(title_page)
        self._open: Paragraph | None = None
        self._waiting: list[tuple[Paragraph, Kind]] = []
        self._abstract: Paragraph | None = None
        self._levels: dict[tuple[str, float, bool], int] = {}
        self._reference_size = 0.0

    def add_text(self, block: Block) -> None:
        if self._is_reference(block):
            return
        for paragraph in split(block):
            if level := self._level(paragraph):
                self.finish()
                self._heading(paragraph, level)
            elif self._open and runs_on(self._open, paragraph):
                self._open.parts += paragraph.parts
            elif self._is_front_matter(paragraph):
                self._paper.source.notes["lines of authors, addresses and imprint left out"] += len(paragraph.parts)
            elif self._open and self._interrupts(self._open, paragraph):
                self._waiting.append((paragraph, "body"))
            else:
                self.finish()
                self._open = paragraph

    def add_captions(self, blocks: Iterable[Block]) -> None:
        """They wait for the end of the paragraph that they interrupt."""
        self._waiting += [(whole(block), "caption") for block in blocks]

    def finish(self) -> None:
        if self._open:
            self._add(self._open)
        for paragraph, kind in self._waiting:
            self._paper.add_pages(paragraph.pages(self._hyphens), kind)
        self._open, self._waiting = None, []

    def _is_reference(self, block: Block) -> bool:
        if self._paper.in_references or is_usual_heading(block.lines[0].text):
            return False
        if is_reference_list(block):
            if not self._reference_size:
                self._paper.note_references()
            self._reference_size = block.size
            return True
        # An entry that wraps into the next column has no number there.
        is_small = block.size == self._reference_size and block.size < 0.96 * self._body.size
        return is_small and lower_case_share([block.text]) < 0.6

    def _interrupts(self, unfinished: Paragraph, paragraph: Paragraph) -> bool:
        """Whether this is a footnote or a table's note, after which the sentence goes on."""
        return not unfinished.is_finished and paragraph.size < 0.96 * unfinished.size

    def _is_front_matter(self, paragraph: Paragraph) -> bool:
        text, block = paragraph.rough_text, paragraph.block
        if block.page != (self._title_page or 1) or _ABSTRACT.match(text):
            return False
        is_prose = lower_case_share([text]) > 0.5
        is_body = same_size(self._body.size, paragraph.size) and paragraph.font == self._body.font
        if is_imprint(text[:300]) and not (is_prose and (is_body or len(text) > 600)):
            return True
        if self._in_front:
            return not is_prose or (len(text) < 150 and not paragraph.is_finished and not is_body)
        return not is_prose and paragraph.size < 0.96 * self._body.size

    def _level(self, paragraph: Paragraph) -> int:
        """The level of a heading that stands by itself, or 0 for anything else."""
        text = paragraph.rough_text
        if len(text) > _MAX_HEADING_CHARS or len(paragraph.parts) > 3:
            return 0
        style = paragraph.font, paragraph.size, text.isupper()
        is_larger = paragraph.size > 1.04 * self._body.size
        stands_out = is_larger or paragraph.font != self._body.font or text.isupper()
        number = SECTION_NUMBER.match(text)
        if is_usual_heading(text) and (stands_out or not text.endswith(".")):
            return self._levels.setdefault(style, 1) if not number else _number_level(number[0])
        words = heading_words(text)
        if not re.search(r"[^\W\d_]{3}", words) or words.split()[0].islower() or "=" in words:
            return 0
        if self._paper.in_references:
            return self._levels.get(style, int(is_larger)) if stands_out else 0
        is_sentence = text.endswith((".", ",", ";", ":")) and not (number and stands_out)
        if is_sentence or is_imprint(text) or paragraph.size < 0.85 * self._body.size:
            return 0
        if number and not (self._in_front and "," in text):
            is_next = not self._open or self._open.is_finished
            if stands_out or (is_next and len(words) < 80 and words[0].isupper()):
                level = _number_level(number[0])
                self._levels.setdefault(style, level)
                return level
        if self._in_front and paragraph.block.page == self._title_page:
            return 0
        is_next = not self._open or self._open.is_finished or style in self._levels or is_larger
        return self._levels.setdefault(style, self._new_level(paragraph)) if stands_out and is_next else 0

    def _new_level(self, paragraph: Paragraph) -> int:
        """One below the known headings that are at least as large."""
        larger = [level for (_, size, _), level in self._levels.items() if size >= paragraph.size]
        return min(max(larger, default=0) + 1, _RUN_IN - 1)

    def _heading(self, paragraph: Paragraph, level: int) -> None:
        text = paragraph.text(self._hyphens)
        self._in_front = self._in_front and heading_words(text).lower() == "abstract"
        self._paper.heading(text, level)

    def _add(self, paragraph: Paragraph) -> None:
        opening = _ABSTRACT.match(paragraph.rough_text) if self._abstract is None else None
        if opening or self._is_abstract(paragraph):
            self._abstract = self._abstract or paragraph
            (text, page), *rest = paragraph.pages(self._hyphens)
            pieces = [(text[opening.end() if opening else 0 :], page), *rest]
            self._paper.add_pages(pieces, "abstract")
            return
        if self._paper.in_abstract:
            self._paper.heading("")
        self._in_front = self._in_front and len(paragraph.parts) < 4
        if not self._paper.in_references:
            paragraph = self._after_run_in_heading(paragraph)
        self._paper.add_pages(paragraph.pages(self._hyphens))

    def _is_abstract(self, paragraph: Paragraph) -> bool:
        """It follows its heading. With none, it is the first long paragraph, in its own type."""
        style = paragraph.font, paragraph.size
        is_body = style == (self._body.font, self._body.size)
        if first := self._abstract:
            goes_on = self._paper.in_abstract and not is_body and style == (first.font, first.size)
            return goes_on or (paragraph.block is first.block and (self._in_front or self._paper.in_abstract))
        is_long = len(paragraph.rough_text) > 250
        return self._paper.in_abstract or (self._in_front and is_long and not is_body)

    def _after_run_in_heading(self, paragraph: Paragraph) -> Paragraph:
        """Take off the opening words if they are in another font and end with a full stop."""
        words = paragraph.words
        lead = list(takewhile(lambda word: word.font != self._body.font, words))
        lead += [word for word in words[len(lead) :][:1] if lead and word.text == "."]
        if not 0 < len(lead) < min(len(words) - 2, 40) or not lead[-1].text.endswith((".", ".—")):
            return paragraph
        heading, rest = paragraph.cut(len(lead))
        text = heading.text(self._hyphens).rstrip("—")
        if not re.search(r"[a-z]{4}|[A-Z]{5}", text) or rest.rough_text[:1].islower():
            return paragraph
        self._paper.heading(text, 1 if is_usual_heading(text) else _RUN_IN)
        return rest


def _number_level(number: str) -> int:
    """1 for "IV. " and "3. ", and 2 for "B. " and "3.1 "."""
    return 2 if re.match("[A-H]", number) else number.strip(" .|").count(".") + 1
