"""What each block is: text, a caption, a reference list, or something that is left out."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile

from matsci.formats.papers.paper import CAPTION, is_references, is_usual_heading
from matsci.formats.papers.pdf.blocks import Block, overlap, same_size
from matsci.formats.papers.pdf.lines import Line
from matsci.formats.papers.pdf.paragraphs import lower_case_share

_ENTRY = re.compile(r"(?:\[\d{1,3}\] ?|\(\d{1,3}\) |\d{1,3}[.)]? |[⁰¹²³⁴-⁹]+ ?)(?:\(?a\) ?)?[A-Z]")
_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?\b")
_INITIAL = re.compile(r"(?<![\w°])(?<!\d )[A-Z]\.")


@dataclass(frozen=True)
class Body:
    """The type of the main text, and where its columns start."""

    font: str
    size: float
    edges: frozenset[int]

    @classmethod
    def of(cls, blocks: list[Block]) -> "Body":
        # In a review, the references may outweigh the text.
        before = list(takewhile(lambda block: not is_references(block.lines[0].text), blocks))
        lines = [line for block in before or blocks for line in block.lines]
        types: Counter[tuple[str, float]] = Counter()
        for line in [line for line in lines if _is_prose(line)] or lines:
            types[line.font, line.size] += len(line.text)
        font, size = types.most_common(1)[0][0]
        edges = {round(b.left) for b in blocks if same_size(size, b.size) and has_prose(b)}
        return cls(font, size, frozenset(edges))

    def starts_column(self, block: Block) -> bool:
        """Whether the block starts at a column's edge, or indented from it."""
        near = range(round(block.left - 3.2 * self.size), round(block.left) + 2)
        return not self.edges or not self.edges.isdisjoint(near)


def has_prose(block: Block) -> bool:
    return any(map(_is_prose, block.lines))


def is_caption(block: Block, body: Body) -> bool:
    found = CAPTION.match(block.text) or CAPTION.match(block.lines[0].text)
    # A column of the text may also open with the end of "... as in Fig. 2. The".
    is_body = same_size(body.size, block.size) and block.lines[0].words[0].font == body.font
    return bool(found) and not (is_body and len(block.lines) > 8)


def is_reference_list(block: Block) -> bool:
    """Numbered entries with names and years. Letters print them with no heading."""
    text = block.text
    years, initials = len(_YEAR.findall(text)), len(_INITIAL.findall(text))
    entries = sum(bool(_ENTRY.match(line.text)) for line in block.lines)
    is_dense = min(years, entries) * 450 > len(text) and initials * 90 > len(text)
    return is_dense and (entries > 1 or lower_case_share([text]) < 0.75)


def running_text(page: list[Block], body: Body) -> list[Block]:
    """The blocks of prose and their headings, without labels in figures, cells and equations."""
    kept = [block for block in page if _is_text(block, page, body)]
    # From the foot up, since a heading may stand on another heading.
    for block in sorted(set(page) - set(kept), key=lambda block: (-block.top, block.left)):
        if is_usual_heading(block.text) or _may_be_heading(block, kept, page, body):
            kept.append(block)
    return kept


def _is_prose(line: Line) -> bool:
    is_wide = line.right - line.left > 11 * line.size
    letters = sum(map(str.isalpha, line.text))
    return is_wide and letters > 0.5 * len(line.text) and lower_case_share([line.text]) > 0.5


def _is_text(block: Block, page: list[Block], body: Body) -> bool:
    if has_prose(block):
        is_label = len(block.lines) < 3 and block.size < 0.95 * body.size
        return not (is_label and not block.text.endswith(".") and not body.starts_column(block))
    if not (same_size(body.size, block.size) and body.starts_column(block)):
        return False
    has_words = bool(re.search(r"[^\W\d_]{3}|\.$", block.text))
    is_body = any(line.font == body.font for line in block.lines)
    return has_words and is_body and not _is_in_row(block, page, body)


def _is_in_row(block: Block, page: list[Block], body: Body) -> bool:
    """Whether other short pieces stand level with it, as in a table."""
    return any(
        abs(other.top - block.top) < 1 and other.left > block.right and not body.starts_column(other)
        for other in page[:500]
    )


def _may_be_heading(block: Block, text: list[Block], page: list[Block], body: Body) -> bool:
    if len(block.lines) > 3 or block.size < 0.85 * body.size or _is_in_row(block, page, body):
        return False
    return bool(re.search(r"[^\W\d_]{3}", block.text)) and any(
        overlap(block, below) > 0 and 0 < below.top - block.bottom < 3.5 * max(block.size, below.size)
        for below in text
    )
