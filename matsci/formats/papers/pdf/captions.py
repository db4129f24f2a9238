"""Where each caption starts and ends."""

import re
from dataclasses import replace
from itertools import pairwise

from matsci.formats.papers.paper import CAPTION, FIGURE_NAME
from matsci.formats.papers.pdf.blocks import Block, same_size
from matsci.formats.papers.pdf.lines import Line
from matsci.formats.papers.pdf.sorting import Body, has_prose, is_prose


def take_captions(page: list[Block], body: Body) -> tuple[list[Block], list[Block]]:
    """A page's captions, and its other blocks.

    A caption as large as the text stays among the others, since only the reading order tells
    it from the end of "... as shown in Fig. 2. The".
    """
    captions: list[Block] = []
    others: list[Block] = []
    for block in page:
        if not _opens_caption(block.lines[0], body) or (
            same_size(body.size, block.size) and _runs_into_text(block)
        ):
            others.append(block)
            continue
        length = _length(block.lines)
        kept = others if same_size(body.size, block.size) else captions
        kept.append(replace(block, lines=block.lines[:length]))
        others += [replace(block, lines=block.lines[length:])] if block.lines[length:] else []
    for index, caption in enumerate(captions):
        if rest := next((block for block in others if _is_second_column(block, caption)), None):
            others.remove(rest)
            captions[index] = replace(caption, lines=caption.lines + rest.lines)
    return captions, others


def _opens_caption(line: Line, body: Body) -> bool:
    """In small type, a name in bold is enough, as in "Fig. 3 pH of the solution"."""
    is_set_apart = line.size < 0.96 * body.size and line.words[0].font != line.font
    return bool(CAPTION.match(line.text) or (is_set_apart and re.match(FIGURE_NAME, line.text)))


def _runs_into_text(block: Block) -> bool:
    return sum(map(is_prose, block.lines)) > 0.7 * len(block.lines)


def _length(lines: list[Line]) -> int:
    """How many of the lines are the caption's, and not the head of the table under it."""
    right = lines[0].right
    for index, (last, line) in enumerate(pairwise(lines), 1):
        right = max(right, last.right)
        if is_prose(line) or line.text.endswith(".") or re.fullmatch(r"\S+ \S+", last.text):
            continue
        is_centred = abs(line.left + line.right - last.left - last.right) < line.size
        is_aligned = is_centred or abs(line.left - lines[0].left) < line.size
        is_wide = line.right - line.left > 0.8 * (right - line.left)
        was_full = right - last.right < 6 * line.size and not last.text.endswith(".")
        if not (is_aligned and (is_wide or was_full)):
            return index
    return len(lines)


def _is_second_column(block: Block, caption: Block) -> bool:
    """Under a wide figure, the caption may itself be set in two columns."""
    is_level = abs(block.top - caption.top) < 1 and 0 < block.left - caption.right < 5 * block.size
    is_balanced = len(caption.lines) - len(block.lines) in (0, 1)
    return is_level and is_balanced and block.size == caption.size and has_prose(block)
