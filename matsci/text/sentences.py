"""Sentence boundaries that suit chemistry, and that never cut a span."""

import re
from collections.abc import Iterable, Iterator, Sequence

import nupunkt

from matsci.annotations import Range, Span

# A line break ends a sentence, unless the line was plainly wrapped in mid-sentence.
_PARAGRAPH = re.compile(r"\S(?:[^\n]+|\n(?=[ \t]*[a-z]{2})|(?<=[,;])\n|(?<=[,;]\r)\n)*")
_CONTINUES = re.compile(r"\s*(?:[%,;:.)\]}]|(?!pH|[a-z]-)[a-z])")
_ABBREVIATION = re.compile(r"\b(?:[Ff]igs?|[Ee]qs?|[Rr]efs?|No|ca|cf|vs|approx|e\.g|i\.e)\.$")
# Punkt takes these units for abbreviations: "for 2 h. The powder".
_AFTER_UNIT = re.compile(
    r"(?:\d ?(?:[°º˚] ?)?(?:[hsgKCMLV]|hrs?|min|sec|m[lLg]|[cmn]m|kg|rpm)|[°º˚]C)\.(?=\s+[A-Z])"
)


def split_sentences(text: str) -> list[Range]:
    """The sentences of a text, without the white space around them."""
    return [
        trim(text, paragraph.start() + start, paragraph.start() + end)
        for paragraph in _PARAGRAPH.finditer(text)
        for start, end in _split_paragraph(paragraph.group().rstrip())
    ]


def keep_spans_whole(sentences: Sequence[Range], spans: Iterable[Span]) -> list[Range]:
    """Join or stretch sentences until each span lies within one."""
    joined: list[Range] = []
    pieces = [(start, end, False) for start, end in sentences]
    pieces += [(span.start, span.end, True) for span in spans]
    only_space = False
    for start, end, is_span in sorted(pieces):
        if joined and (start < joined[-1][1] or only_space):
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
            only_space = only_space and is_span
        else:
            joined.append((start, end))
            only_space = is_span
    return joined


def trim(text: str, start: int, end: int) -> Range:
    piece = text[start:end]
    return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())


def _split_paragraph(text: str) -> Iterator[Range]:
    cuts = {unit.end() for unit in _AFTER_UNIT.finditer(text)}
    if any(stop in text[:-1] for stop in ".!?"):
        cuts.update(trim(text, *piece)[1] for piece in nupunkt.sent_spans(text))
    start = 0
    for cut in sorted(cuts):
        ends_sentence = (
            text[cut : cut + 1].isspace()
            and not _CONTINUES.match(text, cut)
            and not _ABBREVIATION.search(text, max(cut - 10, 0), cut)
        )
        if ends_sentence:
            yield start, cut
            start = cut
    yield start, len(text)
