"""Lines into blocks, and blocks into the order in which they are read."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from matsci.formats.papers.paper import CAPTION
from matsci.formats.papers.pdf.lines import Line

_MARGIN = 0.14
"""The share of a page's height, at its top and at its foot, in which running heads lie."""

_EDGE = 0.05
"""The share in which nothing else lies, however close the text comes."""

_MAX_SORTED_BLOCKS = 300


@dataclass(eq=False)
class Block:
    """Lines of one size, set close under one another."""

    lines: list[Line]
    page: int
    page_height: float

    @cached_property
    def left(self) -> float:
        return min(line.left for line in self.lines)

    @cached_property
    def right(self) -> float:
        return max(line.right for line in self.lines)

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def size(self) -> float:
        return self.lines[0].size

    @property
    def top(self) -> float:
        return self.lines[0].baseline - 0.7 * self.size

    @property
    def bottom(self) -> float:
        return self.lines[-1].baseline

    @property
    def in_margin(self) -> bool:
        margin = _MARGIN * self.page_height
        is_outside = self.bottom < margin or self.top > self.page_height - margin
        return is_outside and len(self.lines) <= 4


def overlap(one: Line | Block, two: Line | Block) -> float:
    """How far two things lie in the same column."""
    return min(one.right, two.right) - max(one.left, two.left)


def same_size(one: float, two: float) -> bool:
    return abs(one - two) <= 0.04 * one


def usual_spacing(pages: Iterable[list[Line]]) -> dict[float, float]:
    """For each type size, the commonest distance from one full line to the next."""
    steps: defaultdict[float, Counter[float]] = defaultdict(Counter)
    for lines in pages:
        for one, two in pairwise(sorted(lines, key=lambda line: (line.left // 40, line.baseline))):
            step = round(two.baseline - one.baseline, 1)
            if one.size == two.size and 0.9 < step / one.size < 3 and len(one.words) > 6:
                steps[one.size][step] += 1
    return {size: seen.most_common(1)[0][0] for size, seen in steps.items() if seen.total() > 2}


def find_blocks(
    lines: list[Line], page: int, height: float, spacing: dict[float, float]
) -> list[Block]:
    blocks: list[Block] = []
    within_reach: list[Block] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        reach = max(1.25 * spacing.get(line.size, 0), 1.5 * line.size)
        within_reach = [b for b in within_reach[-100:] if line.baseline - b.bottom < 4 * b.size]
        above = [block for block in within_reach if overlap(block.lines[-1], line) > -2 * line.size]
        above = [block for block in above if _is_under(line, block)]
        block = max(above, key=lambda block: block.bottom, default=None)
        if block and line.baseline - block.bottom <= reach and _continues(block, line):
            block.lines.append(line)
        else:
            blocks.append(Block([line], page, height))
            within_reach.append(blocks[-1])
    return blocks


def _is_under(line: Line, block: Block) -> bool:
    is_lower = line.baseline - block.bottom > 0.6 * line.size
    return is_lower and any(overlap(above, line) > 0 for above in block.lines[-2:])


def _continues(block: Block, line: Line) -> bool:
    last = block.lines[-1]
    is_aligned = (
        abs(line.left - last.left) < 5 * line.size
        or abs(line.right - last.right) < line.size
        or abs(line.left + line.right - last.left - last.right) < 2 * line.size
    )
    # A sentence may wrap just before "Fig. 2. The", but then it stays in its own font.
    opens_caption = CAPTION.match(line.text) and line.words[0].font != last.font
    edge = _EDGE * block.page_height
    is_head = last.baseline < edge < line.baseline
    is_foot = last.baseline < block.page_height - edge < line.baseline
    is_apart = opens_caption or is_head or is_foot
    return same_size(last.size, line.size) and is_aligned and not is_apart


def running_heads(blocks: list[Block]) -> set[Block]:
    """Page numbers, and whatever repeats in the same place in the margin of other pages."""
    places: defaultdict[tuple[str, int], list[Block]] = defaultdict(list)
    for block in blocks:
        if block.in_margin and not CAPTION.match(block.text):
            places[re.sub(r"[\W\d]", "", block.text), round(block.bottom / 3)].append(block)
    filled = {block.page for block in blocks if not block.in_margin}
    heads: set[Block] = set()
    for (words, _), found in places.items():
        pages = {block.page for block in found}
        if words.lower() in ("", "page", "of", "pageof") or (len(pages) > 1 and pages & filled):
            heads.update(found)
    return heads


def in_reading_order(blocks: list[Block]) -> list[Block]:
    """One page's blocks. Where the layout leaves a choice, the file's own order decides."""
    waiting = sorted(blocks, key=lambda block: block.lines[0].order)
    if len(blocks) > _MAX_SORTED_BLOCKS:
        return waiting
    # A file that draws straight across both columns has no order worth following.
    if any(
        two.lines[1].order < one.lines[-1].order for one, two in pairwise(waiting) if two.lines[1:]
    ):
        waiting.sort(key=lambda block: block.left)
    earlier = {two: {one for one in blocks if _comes_before(one, two)} for two in blocks}
    ordered: dict[Block, None] = {}
    while waiting:
        block = next((b for b in waiting if earlier[b] <= ordered.keys()), waiting[0])
        waiting.remove(block)
        ordered[block] = None
    return list(ordered)


def _comes_before(one: Block, two: Block) -> bool:
    if overlap(one, two) > 0:
        return one.top < two.top
    return one.left < two.left and one.top < two.bottom and two.top < one.bottom
