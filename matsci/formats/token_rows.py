"""Tokens and tags, however they were saved, as numbered lines of CoNLL."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from matsci.formats.tokens import UNKNOWN, standard_tag

MARK = "-DOCSTART-"
TAG_HEADING = re.compile(r"(?i)(ner|bio|iob2?|entity)?[ _-]?(tags?|labels?)|ner|bio|iob2?|entity")
_TOKEN_HEADING = re.compile(r"(?i)tokens?|words?")
_SENTENCE_HEADING = re.compile(r"(?i)sent(ence)?[ _]?(#|id|no\.?|number)?")

Lines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class _Table:
    """A spreadsheet's columns. Its rows follow line `header`."""

    separator: str
    header: int
    width: int
    token: int
    tag: int
    sentence: int | None = None


def numbered(lines: Iterator[str]) -> Lines:
    first = list(islice(lines, 30))
    everything = enumerate(chain(first, lines), 1)
    words = [word for line in first if MARK not in line for word in line.split()]
    if words and all("|" in word and standard_tag(word.rpartition("|")[2]) for word in words):
        return _from_sentences(everything)
    table = _with_header(first) or _without_header(first)
    return _from_table(everything, table) if table else everything


def _from_sentences(lines: Lines) -> Lines:
    """spaCy's `word|POS|tag` puts a whole sentence on one line."""
    for number, line in lines:
        for word in (*([line] if MARK in line else line.split()), ""):
            yield number, word.replace("|", "\t")


def _with_header(lines: Sequence[str]) -> _Table | None:
    for number, line in enumerate(lines[:10], 1):
        for separator in "\t;,":
            names = [name.strip(' "') for name in line.split(separator)]
            token, tag = _column(names, _TOKEN_HEADING), _column(names[::-1], TAG_HEADING)
            if token is not None and tag is not None:
                sentence = _column(names, _SENTENCE_HEADING)
                return _Table(separator, number, len(names), token, len(names) - 1 - tag, sentence)
    return None


def _column(names: Iterable[str], heading: re.Pattern[str]) -> int | None:
    return next((index for index, name in enumerate(names) if heading.fullmatch(name)), None)


def _without_header(lines: Sequence[str]) -> _Table | None:
    """A token and its tag, with a spreadsheet's separator or quotes."""
    for separator in ";,\t":
        rows = [line for line in lines if line.strip(f' "{separator}') and MARK not in line]
        ends = [row.rpartition(separator)[2] for row in rows if separator in row]
        tags = [standard_tag(end.strip(' "')) for end in ends]
        is_plain = separator == "\t" and not all(end.startswith('"') for end in ends)
        if len(tags) == len(rows) > 1 and not is_plain and not {None, UNKNOWN} & set(tags):
            return _Table(separator, 0, 2, 0, 1)
    return None


def _from_table(lines: Lines, table: _Table) -> Lines:
    sentence = ""
    for number, line in islice(lines, table.header, None):
        # spaCy makes a token of a line break, which then stands in quotes.
        while line.count('"') == 1 and line.count(table.separator) < table.width - 1:
            if (more := next(lines, None)) is None:
                break
            line += f" {more[1]}"
        cells = _cells(line, table)
        if sentence and not "".join(cells).strip():
            continue
        # A sentence's id is on each of its rows, or only on the first.
        if table.sentence is not None and cells[table.sentence] not in ("", sentence):
            sentence = cells[table.sentence]
            yield number, ""
        yield number, f"{cells[table.token]}\t{cells[table.tag]}"


def _cells(line: str, table: _Table) -> list[str]:
    cells = line.split(table.separator)
    if '"' in line and len(line) < csv.field_size_limit():
        quoted = next(csv.reader([line], delimiter=table.separator))
        cells = quoted if len(quoted) >= table.width else cells  # A token may be a bare quote.
    if (extra := len(cells) - table.width) > 0 and cells[-1].strip():  # Or hold the separator.
        token = slice(table.token, table.token + extra + 1)
        cells[token] = [table.separator.join(cells[token])]
    return cells + [""] * (table.width - len(cells))
