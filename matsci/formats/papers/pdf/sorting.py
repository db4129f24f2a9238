"""What each block is: text, a reference list, or a piece of a figure, a table or an equation."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from matsci.formats.papers.paper import CAPTION, heading_words, is_references, is_usual_heading
from matsci.formats.papers.pdf.blocks import Block, overlap, same_size
from matsci.formats.papers.pdf.lines import Line
from matsci.formats.papers.pdf.paragraphs import lower_case_share

_ENTRY = re.compile(r"(?:\[\d{1,3}\] ?|\(\d{1,3}\) |\d{1,3}[.)]? |[⁰¹²³⁴-⁹]+ ?)(?:\(?a\) ?)?[A-Z]")
_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?\b")
_INITIAL = re.compile(r"(?<![\w°])(?<!\d )[A-Z]\.")
_WORD = re.compile(r"[^\W\d_]{3}")
_FULL_STOP = re.compile(r"[^A-Z.]\.(?: [A-Z(]|$)|。")
_NOTE_MARK = re.compile(r"\^\(|[*∗⁎†‡§¶]")

_MAX_PIECES = 1_000
"""More on a page are the points of a plot, and take too long to compare each with each."""


@dataclass(frozen=True)
class Body:
    """The type of the main text, and where its columns start.

    `types` has the font and size of all running text, such as methods in small print.
    """

    font: str
    size: float
    edges: frozenset[int]
    types: frozenset[tuple[str, float]]

    @classmethod
    def of(cls, blocks: list[Block]) -> "Body":
        # In a review, the references may outweigh the text.
        before = list(takewhile(lambda block: not is_references(block.lines[0].text), blocks))
        lines = [line for block in before or blocks for line in block.lines]
        lengths: Counter[tuple[str, float]] = Counter()
        for line in list(filter(is_prose, lines)) or lines:
            lengths[line.font, line.size] += len(line.text)
        font, size = lengths.most_common(1)[0][0]
        long = [b for b in blocks if _is_long_text(b) and not CAPTION.match(b.text)]
        edges = {round(block.left) for block in long if same_size(size, block.size)}
        types = {(block.lines[1].font, block.size) for block in long}
        return cls(font, size, frozenset(edges), frozenset({(font, size), *types}))

    def starts_column(self, block: Block) -> bool:
        """Whether the block starts at a column's edge, or indented from it."""
        return not self.edges or self.has_edge(block.left - 3.5 * self.size, block.left)

    def has_edge(self, left: float, right: float) -> bool:
        return any(left <= edge <= right + 2 for edge in self.edges)


def is_prose(line: Line) -> bool:
    return line.right - line.left > 11 * line.size and _is_mostly_words(line.text)


def has_prose(block: Block) -> bool:
    is_sentence = _has_full_stop(block) and len(block.text.split()) > 4
    return any(map(is_prose, block.lines)) or (is_sentence and _is_mostly_words(block.text))


def is_reference_list(block: Block) -> bool:
    """Numbered entries with names and years. Letters print them with no heading."""
    text = block.text
    years, initials = len(_YEAR.findall(text)), len(_INITIAL.findall(text))
    entries = sum(bool(_ENTRY.match(line.text)) for line in block.lines)
    is_dense = min(years, entries) * 450 > len(text) and initials * 90 > len(text)
    return is_dense and (entries > 1 or lower_case_share([text]) < 0.75)


def is_beyond_references(block: Block, body: Body) -> bool:
    """Whether text under "References" is too long, and too bare of years, to be an entry."""
    is_body = same_size(body.size, block.size) and _is_long_text(block) and len(block.text) > 300
    has_few_years = len(_YEAR.findall(block.text)) * 1000 < len(block.text)
    return is_body and has_few_years and lower_case_share([block.text]) > 0.75


def running_text(page: list[Block], body: Body) -> list[Block]:
    """The blocks of prose and their headings, without labels in figures, cells and equations."""
    pieces = [block for block in page if not has_prose(block)]
    if len(pieces) > _MAX_PIECES:
        page = [block for block in page if has_prose(block) or is_usual_heading(block.text)]
        pieces = []
    kept = [block for block in page if _is_text(block, pieces, body)]
    # From the foot up, since a heading may stand on another heading.
    for block in sorted(set(page) - set(kept), key=lambda block: (-block.top, block.left)):
        is_heading = is_usual_heading(block.text) or _may_be_heading(block, kept, body)
        # A table's column may be headed "References". The abstract may stand beside the history.
        is_abstract = heading_words(block.text).lower() == "abstract"
        if is_abstract or (is_heading and not _is_in_row(block, pieces, body)):
            kept.append(block)
    return kept


def _is_mostly_words(text: str) -> bool:
    return sum(map(str.isalpha, text)) > 0.45 * len(text) and lower_case_share([text]) > 0.5


def _has_full_stop(block: Block) -> bool:
    return bool(_FULL_STOP.search(block.text))


def _is_long_text(block: Block) -> bool:
    return sum(map(is_prose, block.lines)) > 2 and _has_full_stop(block)


def _is_text(block: Block, pieces: list[Block], body: Body) -> bool:
    text = block.text
    if block.size < 0.96 * body.size and _NOTE_MARK.match(text):
        return False
    if CAPTION.match(text) or _is_long_text(block) or is_reference_list(block):
        return True
    is_sentence = bool(re.search(r"[.:](?: ?\[.*\])?$", text[-60:]))
    is_usual_type = any((word.font, block.size) in body.types for word in block.lines[0].words)
    if not (is_sentence or same_size(body.size, block.size)):
        is_in_place = is_usual_type and body.starts_column(block)
        return has_prose(block) and (
            is_in_place or (len(block.lines) > 1 and _has_full_stop(block))
        )
    if has_prose(block) and (is_sentence or is_usual_type):
        return True
    if body.edges and block.in_margin and len(block.lines) == 1 and not is_sentence:
        return False
    is_equation = re.search(r"[=→⇌]|^\(\d+\w?\)$", text) and not re.search(" [a-z]{3,} ", text)
    has_words = is_sentence or bool(_WORD.search(text))
    is_in_column = body.starts_column(block) and not _is_in_row(block, pieces, body)
    return is_usual_type and has_words and is_in_column and not is_equation


def _is_in_row(block: Block, pieces: list[Block], body: Body) -> bool:
    """Whether another short piece stands level with it in the same column, as in a table."""
    return any(
        other is not block
        and other.top < block.bottom
        and block.top < other.bottom
        and not body.has_edge(min(block.right, other.right), max(block.left, other.left))
        for other in pieces
    )


def _may_be_heading(block: Block, text: list[Block], body: Body) -> bool:
    if len(block.lines) > 3 or block.size < 0.85 * body.size or not _WORD.search(block.text):
        return False
    if block.in_margin and (_YEAR.search(block.text) or "et al" in block.text):
        return False
    return any(
        overlap(block, below) > 0
        and 0 < below.top - block.bottom < 3.5 * max(block.size, below.size)
        and (body.starts_column(block) or block.left <= below.left + 1 or _is_centred(block, below))
        for below in text
    )


def _is_centred(block: Block, below: Block) -> bool:
    return abs(block.left + block.right - below.left - below.right) < 4 * block.size
