"""Sentence boundaries that suit chemistry, and that never cut a span."""

import re
from collections.abc import Iterator, Sequence

from matsci.annotations import Range, Span

_LINE_BREAK = re.compile(r"(?:\r\n?|\n)\s*")
_OPEN_END = re.compile(
    r"(?:[,;(]|\b(?:a|an|the|of|at|in|on|to|by|for|from|with|into|under|and|or|as|was|were|is|are))"
    r"[ \t]*$"
)
_FULL_STOP = re.compile(r"[.!?][ \t]*$")
_LOWER_CASE = re.compile(r"[a-z]{2}|°")
_CONTINUES = re.compile(r"\s*(?:[%,;:.)\]}]|(?!pH|[a-z]-)[a-z])|(?<=deg\.)\s+[CF]\b")
_ABBREVIATION = re.compile(
    r"\b(?:[Ff]igs?|[Ee]qn?s?|[Rr]efs?|Nos?|ca|cf|vs|approx|e\.g|i\.e"
    r"|aq|conc|dil|satd?|anhyd|abs|equiv|[mb]\.p)\.$"
)
_INNER_STOP = re.compile(r"[.!?][^\s\w]{0,5}\s|\.[\[⁰¹²³⁴-⁹]")
_ENDS = (
    # Punkt takes these units for abbreviations: "for 2 h. The powder".
    re.compile(
        r"(?:\d ?(?:[°º˚] ?)?(?:[hsgKCMLV]|hrs?|min|sec|m[lLg]|[cmn]m|kg|rpm)|[°º˚]C)\.(?=\s+[A-Z])"
    ),
    # A citation may follow the stop: "is known.[3] The".
    re.compile(r"(?<!\bal)\.(?:[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,˒⁻–]{0,30}|\[\d[\d,–-]{0,30}\])(?=\s+[A-Z])"),
)


def split_sentences(text: str) -> list[Range]:
    """The sentences of a text, without the white space around them."""
    return [
        trim(text, first + start, first + end)
        for first, last in _paragraphs(text)
        for start, end in _split_paragraph(text[first:last].rstrip())
    ]


def keep_spans_whole(sentences: Sequence[Range], spans: Sequence[Span]) -> list[Range]:
    """Join or stretch sentences until each span lies within one."""
    if len(sentences) == 1:
        ((start, end),) = sentences
        return [(min([start, *[s.start for s in spans]]), max([end, *[s.end for s in spans]]))]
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
    if only_space and len(joined) > 1:
        joined[-2:] = [(joined[-2][0], joined[-1][1])]
    return joined


def trim(text: str, start: int, end: int) -> Range:
    piece = text[start:end]
    return start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())


def _paragraphs(text: str) -> Iterator[Range]:
    """A line break ends a paragraph, unless the line was plainly wrapped in mid-sentence."""
    start = len(text) - len(text.lstrip())
    for gap in _LINE_BREAK.finditer(text, start):
        before = max(gap.start() - 20, start), gap.start()
        wrapped = len(gap[0].strip(" \t").splitlines()) == 1 and (
            _OPEN_END.search(text, *before)
            or _ABBREVIATION.search(text, *before)
            or (_LOWER_CASE.match(text, gap.end()) and not _FULL_STOP.search(text, *before))
        )
        if not wrapped:
            yield start, gap.start()
            start = gap.end()
    if start < len(text):
        yield start, len(text)


def _split_paragraph(text: str) -> Iterator[Range]:
    cuts: set[int] = set()
    if _INNER_STOP.search(text):
        import nupunkt  # Slow to import, and no export needs it.

        cuts.update(end.end() for rule in _ENDS for end in rule.finditer(text))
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
