"""Blocks into paragraphs, which run on across columns, pages and figures."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from matsci.formats.papers.paper import SECTION_NUMBER, is_usual_heading
from matsci.formats.papers.pdf.blocks import Block, same_size
from matsci.formats.papers.pdf.hyphens import Hyphens
from matsci.formats.papers.pdf.lines import Line, main_font
from matsci.formats.papers.pdf.words import Word
from matsci.formats.papers.scripts import Run, render

_SENTENCE_END = re.compile(r"[.!?:][\"”’)\]]?(?: ?\[[\d, –-]+\])?$")
_PAGE_BREAK = "\U0010fffd"
MAX_HEADING_LINES = 3


@dataclass(eq=False)
class Paragraph:
    """Lines, each with the block that it stands in."""

    parts: list[tuple[Line, Block]]

    @property
    def block(self) -> Block:
        return self.parts[0][1]

    @property
    def size(self) -> float:
        return self.parts[0][0].size

    @property
    def words(self) -> list[Word]:
        return [word for line, _ in self.parts for word in line.words]

    @cached_property
    def font(self) -> str:
        return main_font(self.words)

    @property
    def rough_text(self) -> str:
        """Enough to tell what the paragraph is. Broken words are not yet joined."""
        return " ".join(line.text for line, _ in self.parts)

    @property
    def is_finished(self) -> bool:
        return _ends_sentence(self.parts[-1][0])

    def pages(self, hyphens: Hyphens) -> list[tuple[str, int | None]]:
        """The finished text on each page. A word that is broken between two counts to the first."""
        runs = list(self.parts[0][0].runs)
        for (_, before), (line, block) in pairwise(self.parts):
            (end, style), following = runs.pop(), list(line.runs)
            start = following[0] = following[0]._replace(text=following[0].text.lstrip())
            if style == "plain":
                runs.append(Run(hyphens.line_end(end, start.text)))
            elif start.style == style:  # A long list of citations may wrap.
                runs.append(Run(end, style))
            else:
                runs += [Run(end, style), Run(" ")]
            runs += [Run(_PAGE_BREAK)] * (block.page != before.page) + following
        text = re.sub(rf"{_PAGE_BREAK}(?<! .)(\S* ?)", rf"\1{_PAGE_BREAK}", render(runs))
        pages = [page for page, _ in groupby(block.page for _, block in self.parts)]
        return [piece for piece in zip(text.split(_PAGE_BREAK), pages, strict=False) if piece[0]]

    def text(self, hyphens: Hyphens) -> str:
        return "".join(text for text, _ in self.pages(hyphens))

    def cut(self, count: int) -> tuple["Paragraph", "Paragraph"]:
        """The first `count` words, and the others."""
        first, rest = Paragraph([]), Paragraph([])
        for line, block in self.parts:
            for half, words in ((first, line.words[:count]), (rest, line.words[count:])):
                half.parts += [(Line(words, line.order), block)] if words else []
            count = max(count - len(line.words), 0)
        return first, rest


def whole(block: Block) -> Paragraph:
    return Paragraph([(line, block) for line in block.lines])


def split(block: Block) -> Iterator[Paragraph]:
    """The paragraphs and headings of one block."""
    lines = block.lines[:1]
    for line in block.lines[1:]:
        if _is_heading(lines, line, block) or _opens_paragraph(lines[-1], line, block):
            yield Paragraph([(each, block) for each in lines])
            lines = []
        lines.append(line)
    yield Paragraph([(each, block) for each in lines])


def runs_on(paragraph: Paragraph, following: Paragraph) -> bool:
    """Whether `following`, in a later block, is the rest of the paragraph."""
    (last, block), (first, other) = paragraph.parts[-1], following.parts[0]
    if other is block or first is not other.lines[0] or not same_size(last.size, first.size):
        return False
    if re.search(r"\b(?:Figs?|Eqs?|[Rr]efs?|ca|vs|No|e\.g|i\.e)\.$", last.text):
        return True
    if first.text[:1].islower():
        return True
    is_full = not _has_room(last, first, max(block.right, block.left + other.right - other.left))
    shares_font = any(word.font == paragraph.font for word in following.words)
    return is_full and shares_font and not paragraph.is_finished


def lower_case_share(texts: Iterable[str]) -> float:
    """Prose is mostly in lower case. Names, addresses and labels are not."""
    words = [word for text in texts for word in re.findall(r"(?<!\S)\(?([^\W\d_])[^\W\d_]", text)]
    return sum(not initial.isupper() for initial in words) / max(len(words), 1)


def _ends_sentence(line: Line) -> bool:
    level = "".join(run.text for run in line.runs if run.style != "sup")
    return bool(_SENTENCE_END.search(level.rstrip()[-60:]))


def _has_room(line: Line, following: Line, right: float) -> bool:
    """Whether the next word would have fitted, so that the line was ended on purpose."""
    word = following.text.partition(" ")[0]
    return right - line.right > (0.6 * len(word) + 2) * line.size


def _opens_paragraph(last: Line, line: Line, block: Block) -> bool:
    if line.text.startswith(("•", "■", "●")):
        return True
    if line.text[:1].islower():
        return False
    has_room = _has_room(last, line, block.right)
    if is_usual_heading(line.text) and not line.text.endswith("."):
        return has_room or _ends_sentence(last)
    is_indented = line.left - last.left > 0.6 * line.size
    changes_font = line.words[0].font != last.font and line.words[0].font != last.words[-1].font
    return _ends_sentence(last) and (has_room or is_indented or changes_font)


def _is_heading(lines: list[Line], following: Line, block: Block) -> bool:
    """Whether these lines, which start a paragraph, are set apart from the next as a heading."""
    if len(lines) > MAX_HEADING_LINES:
        return False
    first, last = lines[0], lines[-1]
    if len(lines) == 1 and is_usual_heading(first.text) and _has_room(last, following, block.right):
        return True
    if following.text[:1].islower():
        return False
    is_one_font = all(line.font == first.font for line in lines)
    if is_one_font and first.font not in (following.font, following.words[0].font):
        return True
    is_numbered = SECTION_NUMBER.match(first.text) and not _ends_sentence(last)
    return bool(is_numbered) and _has_room(last, following, block.right)
