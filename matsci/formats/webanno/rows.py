"""A WebAnno TSV file as its layers, its text and its rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from matsci.annotations import Range
from matsci.formats.base import Source
from matsci.formats.offsets import from_utf16
from matsci.formats.webanno.escapes import unescape

_ROW = re.compile(r"(\d+-\d+(?:\.\d+)?)\t(\d{1,12})-(\d{1,12})\t([^\t]*)\t?(.*)")
_WIDEST_GAP = 100


@dataclass(frozen=True)
class Layer:
    """`kind` is SP, RL or CH. The layer's cells start at `column`, one for each feature."""

    kind: str
    name: str
    features: tuple[str, ...]
    column: int


@dataclass(slots=True)
class Row:
    """A token or a part of one. Its offsets are code points in the rebuilt text."""

    line: int
    id: str
    start: int
    end: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    layers: list[Layer]
    text: str
    sentences: list[Range]
    rows: list[Row]


def parse(source: Source) -> Table:
    layers: list[Layer] = []
    width = 0
    for line in source.lines:
        if header := re.match(r"#T_(SP|RL|CH)=([^|]*)\|?(.*)", line):
            layers.append(Layer(header[1], header[2], tuple(header[3].strip().split("|")), width))
            width += len(layers[-1].features)
    pieces: list[str] = []
    sentences: list[Range] = []
    rows: list[Row] = []
    length = units = 0
    for sentence, found in _sentences(source):
        # The text between sentences is not stored. INCEpTION fills it in the same way.
        begin = int(found[0][1][2])
        gap = min(max(begin - units, 0), _WIDEST_GAP)
        pieces += ["\n".ljust(gap)[:gap], sentence]
        start = length + gap
        convert = from_utf16(sentence)
        for number, row in found:
            first, last = convert(int(row[2]) - begin), convert(int(row[3]) - begin)
            words = sentence[first:last]
            if not 0 <= first <= last <= len(sentence) or not _same(words, row[4]):
                cause = f'its offsets cover "{words[:60]}" but it says "{row[4][:60]}".'
                raise source.error(f"{cause} Was the file edited by hand?", number)
            cells = row[5].split("\t")
            if len(cells) < width or "" in cells[:width]:
                cause = f"the header declares {width} columns of labels, and this row has fewer."
                raise source.error(f"{cause} Is the file cut short?", number)
            rows.append(Row(number, row[1], start + first, start + last, cells))
        length, units = start + len(sentence), begin + len(sentence.encode("utf-16-le")) // 2
        sentences.append((start, length))
    return Table(layers, "".join(pieces), sentences, rows)


def _same(words: str, written: str) -> bool:
    """Older versions escape a token, and a spreadsheet may put quotes round it."""
    return words == written or words in (unescape(written), written[1:-1].replace('""', '"'))


def _sentences(source: Source) -> Iterator[tuple[str, list[tuple[int, re.Match[str]]]]]:
    """Each sentence's text, and its rows with their line numbers."""
    lines = ((number, line) for number, line in enumerate(source.lines, 1) if line.strip())
    text: list[str] = []
    for is_header, group in groupby(lines, key=lambda item: item[1].lstrip().startswith("#")):
        if is_header:
            text = [unescape(line[6:]) for _, line in group if line.startswith("#Text=")]
            continue
        rows = []
        for number, line in group:
            if not (row := _ROW.fullmatch(line)):
                cause = (
                    "this is not a token's row, which has tabs between its id, offsets and text."
                )
                raise source.error(cause, number)
            rows.append((number, row))
        yield "\n".join(text).rstrip("\t"), rows
