"""Words into lines, with their raised and lowered characters."""

import re
from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby, pairwise

from matsci.formats.papers.pdf.words import UNREADABLE, WORD_GAP, Word
from matsci.formats.papers.scripts import Run, Style, render


class Line:
    """Words on one baseline, within one column. `order` is its place in the file."""

    def __init__(self, words: list[Word], order: int) -> None:
        self.words, self.order = words, order
        self.left = min(word.left for word in words)
        self.right = max(word.right for word in words)
        # A formula may have more lowered characters than level ones, so large type counts more.
        weights: defaultdict[tuple[float, float], float] = defaultdict(float)
        for word in words:
            weights[word.size, round(word.baseline, 1)] += len(word.text) * word.size**4
        self.size, self.baseline = max(weights, key=weights.__getitem__)
        self.font = main_font(words)

    @cached_property
    def runs(self) -> list[Run]:
        runs: list[Run] = []
        edge = self.left
        groups = [(style, list(words)) for style, words in groupby(self.words, self.style_of)]
        for index, ((one, upper), (two, lower)) in enumerate(pairwise(list(groups))):
            # In a stack, as in SO₄²⁻, the count goes before the charge.
            if (one, two) == ("sup", "sub") and lower[0].left < upper[0].right - 1:
                groups[index : index + 2] = groups[index + 1], groups[index]
        for style, words in groups:
            text = ""
            for word in words:
                gap = (word.left - edge) / self.size
                text += " " * (gap > WORD_GAP or (word.after_space and gap > -0.1)) + word.text
                edge = max(edge, word.right)
            if style == "sup":
                # Publishers' fonts often leave the minus and degree signs without a meaning.
                text = re.sub(rf"^( ?){UNREADABLE}(?=\d)", r"\1−", text)
            runs.append(Run(text, style))
        return runs

    @cached_property
    def text(self) -> str:
        return render(self.runs)

    def style_of(self, word: Word) -> Style:
        rise = (self.baseline - word.baseline) / self.size
        if word.size > 0.92 * self.size:
            return "sup" if rise > 0.28 else "sub" if rise < -0.28 else "plain"
        return "sup" if rise > 0.14 else "sub" if rise < -0.05 else "plain"


def main_font(words: Iterable[Word]) -> str:
    fonts: Counter[str] = Counter()
    for word in words:
        fonts[word.font] += len(word.text)
    return max(fonts, key=fonts.__getitem__)


def find_lines(words: list[Word]) -> list[Line]:
    pieces = _with_stray_scripts(_with_drop_capitals(_pieces(words)))
    return _rejoined(_without_line_numbers(pieces))


def _pieces(words: list[Word]) -> list[Line]:
    """The words in the file's order, cut at each new baseline and at each wide gap."""
    groups: list[list[Word]] = []
    main = last = None
    for word in words:
        if main and last and _follows(word, last, main):
            groups[-1].append(word)
            main = word if word.size >= main.size else main
        else:
            groups.append([word])
            main = word
        last = word
    return [Line(group, order) for order, group in enumerate(groups)]


def _follows(word: Word, last: Word, main: Word) -> bool:
    size = max(word.size, main.size)
    is_level = abs(word.baseline - main.baseline) < min(0.6 * size, min(word.size, main.size))
    return is_level and last.left - 2 * size < word.left < last.right + 0.85 * size


def _with_drop_capitals(pieces: list[Line]) -> list[Line]:
    """A paragraph's large first letter joins the line that it begins."""
    kept = pieces[:1]
    for letter, line in pairwise(pieces):
        first = letter.words[0]
        is_capital = len(letter.words) == len(first.text) == 1 and first.text.isupper()
        is_beside = abs(line.left - letter.right) < line.size < letter.size / 1.7
        if is_capital and is_beside and 0 < letter.baseline - line.baseline < letter.size:
            level = Word(first.text, letter.left, line.left, line.baseline, line.size, line.font)
            kept[-1] = Line([level, *line.words], line.order)
        else:
            kept.append(line)
    return kept


def _with_stray_scripts(pieces: list[Line]) -> list[Line]:
    """Some programs draw the raised and lowered characters apart from their line."""
    pieces = sorted(pieces, key=lambda piece: piece.baseline)
    baselines = [piece.baseline for piece in pieces]
    strays = set()
    for piece in pieces:
        if len(piece.words) > 3:
            continue
        start = bisect_left(baselines, piece.baseline - piece.size)
        for index in range(
            start, min(bisect_right(baselines, piece.baseline + piece.size), start + 50)
        ):
            host = pieces[index]
            if (
                piece.size < 0.92 * host.size
                and host.order not in strays
                and -0.35 < (host.baseline - piece.baseline) / host.size < 0.6
                and host.left - 0.2 * host.size < piece.right
                and piece.left < host.right + 0.3 * host.size
            ):
                for word in piece.words:
                    insort(host.words, word, key=lambda word: word.left)
                pieces[index] = Line(host.words, host.order)
                strays.add(piece.order)
                break
    return sorted((p for p in pieces if p.order not in strays), key=lambda piece: piece.order)


def _without_line_numbers(pieces: list[Line]) -> list[Line]:
    """Manuscripts number their lines in the margin."""
    long = [piece for piece in pieces if len(piece.words) > 3]
    left = min((piece.left for piece in long), default=0)
    right = max((piece.right for piece in long), default=0)
    numbers = {
        piece.order
        for piece in pieces
        if len(piece.words) == 1 and piece.words[0].text.isdecimal()
        if piece.right < left or piece.left > right
    }
    return [piece for piece in pieces if len(numbers) < 5 or piece.order not in numbers]


def _rejoined(pieces: list[Line]) -> list[Line]:
    """Close the gaps of a loose line, but never the gap between two columns."""
    starts = Counter(round(piece.left) for piece in pieces if len(piece.words) > 3)
    lines = pieces[:1]
    for piece in pieces[1:]:
        last = lines[-1]
        gap = (piece.left - last.right) / last.size
        is_label = len(last.words) == 1 and re.fullmatch(
            r"\W|[\[(]?[\dA-Z][\d.IVX]*[\]).]?", last.text
        )
        opens_column = sum(starts[round(piece.left) + step] for step in (-1, 0, 1)) > 2
        is_level = abs(piece.baseline - last.baseline) < 0.3 * last.size
        if is_level and -1 < gap < (4 if is_label else 0.85 if opens_column else 2.2):
            lines[-1] = Line(last.words + piece.words, last.order)
        else:
            lines.append(piece)
    return lines
