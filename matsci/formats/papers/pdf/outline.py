"""Paragraphs into a paper: what is front matter, abstract, text, caption or reference."""

import re
from collections.abc import Iterable

from matsci.formats.papers.paper import CAPTION, Kind, Paper, is_usual_heading
from matsci.formats.papers.pdf.blocks import Block, same_size
from matsci.formats.papers.pdf.front import is_imprint
from matsci.formats.papers.pdf.headings import RUN_IN, Headings, run_in_heading
from matsci.formats.papers.pdf.hyphens import Hyphens
from matsci.formats.papers.pdf.paragraphs import Paragraph, lower_case_share, runs_on, split, whole
from matsci.formats.papers.pdf.sorting import Body, is_beyond_references, is_reference_list

_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT|CONSPECTUS)(?: ?[.:—–]| (?=[A-Z])) ?")
_KEYWORDS = re.compile(r"(?i:key ?words|index terms|PACS)\b")
_POINTS_TO_FIGURE = re.compile(r"(?:\b(?:in|and|see|of|from|to|by|with)|\()$")


class Outline:
    """Takes the blocks in reading order. `finish` adds what is still waiting to the paper."""

    def __init__(self, paper: Paper, body: Body, hyphens: Hyphens, title_page: int | None) -> None:
        self._paper, self._body, self._hyphens = paper, body, hyphens
        self._headings = Headings(body)
        self._title_page = title_page or 1
        self._in_front = title_page is not None
        self._open: Paragraph | None = None
        self._waiting: list[tuple[Paragraph, Kind]] = []
        self._abstract: Paragraph | None = None
        self._reference_size = 0.0

    def add_text(self, block: Block) -> None:
        if self._is_reference(block):
            return
        if self._paper.in_references and is_beyond_references(block, self._body):
            self.finish()
            self._paper.heading("")
        for paragraph in split(block):
            if self._open and self._goes_on(self._open, paragraph):
                self._open.parts += paragraph.parts
            elif CAPTION.match(paragraph.rough_text):
                self._waiting.append((paragraph, "caption"))
            elif level := self._level(paragraph):
                self.finish()
                self._paper.heading(paragraph.text(self._hyphens), level)
                self._in_front = self._in_front and self._paper.in_abstract
            elif self._is_front_matter(paragraph):
                phrase = "lines of authors, addresses and imprint left out"
                self._paper.source.notes[phrase] += len(paragraph.parts)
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

    def _goes_on(self, paragraph: Paragraph, following: Paragraph) -> bool:
        text = following.rough_text
        if CAPTION.match(text):
            return bool(_POINTS_TO_FIGURE.search(paragraph.parts[-1][0].text))
        return not is_usual_heading(text) and runs_on(paragraph, following)

    def _interrupts(self, unfinished: Paragraph, paragraph: Paragraph) -> bool:
        """Whether this is a footnote or a box, after which the sentence goes on."""
        return not unfinished.is_finished and paragraph.size < 0.96 * unfinished.size

    def _level(self, paragraph: Paragraph) -> int:
        if self._paper.in_references:
            return self._headings.level_after_references(paragraph)
        has_begun = self._abstract or (self._open and len(self._open.parts) > 3)
        is_front = self._in_front and paragraph.block.page <= self._title_page and not has_begun
        is_expected = not self._open or self._open.is_finished
        return self._headings.level(paragraph, is_front, is_expected)

    def _is_reference(self, block: Block) -> bool:
        if self._paper.in_references or is_usual_heading(block.lines[0].text):
            return False
        if is_reference_list(block):
            self._paper.note_references()
            self._reference_size = block.size
            return True
        # An entry that wraps into the next column has no number there.
        is_small = block.size == self._reference_size and block.size < 0.96 * self._body.size
        is_entry = re.match(r"\[\d+\]", block.text) or lower_case_share([block.text]) < 0.6
        return is_small and bool(is_entry)

    def _is_front_matter(self, paragraph: Paragraph) -> bool:
        text = paragraph.rough_text
        if paragraph.block.page > self._title_page or _ABSTRACT.match(text):
            return False
        is_body = same_size(self._body.size, paragraph.size) and paragraph.font == self._body.font
        is_prose = lower_case_share([text]) > (0.35 if is_body and paragraph.is_finished else 0.5)
        is_text = is_prose and (is_body or len(text) > 600 or self._awaits_abstract)
        if _KEYWORDS.match(text) or (is_imprint(text[:300]) and not is_text):
            return True
        if self._in_front:
            return not is_prose or (len(text) < 150 and not paragraph.is_finished and not is_body)
        return not is_prose and paragraph.size < 0.96 * self._body.size

    @property
    def _awaits_abstract(self) -> bool:
        return self._paper.in_abstract and not self._abstract and not self._open

    def _add(self, paragraph: Paragraph) -> None:
        opening = None if self._abstract else _ABSTRACT.match(paragraph.rough_text)
        if opening or self._is_abstract(paragraph):
            self._abstract = self._abstract or paragraph
            (text, page), *rest = paragraph.pages(self._hyphens)
            first = text[opening.end() if opening else 0 :], page
            self._paper.add_pages([first, *rest], "abstract")
            return
        if self._paper.in_abstract:
            self._paper.heading("")
        self._in_front = self._in_front and len(paragraph.parts) < 4
        if not self._paper.in_references and (halves := run_in_heading(paragraph, self._body)):
            heading, paragraph = halves[0].text(self._hyphens).rstrip("—"), halves[1]
            self._paper.heading(heading, 1 if is_usual_heading(heading) else RUN_IN)
        self._paper.add_pages(paragraph.pages(self._hyphens))

    def _is_abstract(self, paragraph: Paragraph) -> bool:
        """It follows its heading. With none, it is the first long paragraph, in its own type."""
        style = paragraph.font, paragraph.size
        is_body = style == (self._body.font, self._body.size)
        if first := self._abstract:
            is_alike = paragraph.block is first.block or (
                not is_body and style == (first.font, first.size)
            )
            return is_alike and (self._in_front or self._paper.in_abstract)
        is_long = len(paragraph.rough_text) > 200
        return self._paper.in_abstract or (self._in_front and is_long and not is_body)
