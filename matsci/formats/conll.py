"""CoNLL: one token on each line, with its tag. Reads IOB1, IOB2 and BIOES, and writes IOB2."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from matsci.documents import Document
from matsci.formats.base import Reader, Source, Writer, WriteReport
from matsci.formats.names import TypeNames
from matsci.formats.parts import Holds, parts
from matsci.formats.token_rows import MARK, TAG_HEADING, numbered
from matsci.formats.tokens import (
    UNKNOWN,
    TaggedSentence,
    document_of,
    joined,
    standard_tag,
    tokenized,
)
from matsci.limits import PART_CHARS
from matsci.schema import Schema
from matsci.text.bio import to_tags

_WIDEST = 50


@dataclass(frozen=True)
class _Layout:
    """Which of a row's `width` columns hold the token and its tags, as `rows` rows show."""

    separator: str | None
    width: int
    token: int
    tags: tuple[int, ...]
    prefixed: bool
    rows: int


def recognises(source: Source) -> bool:
    named = source.path.suffix.lower() in (".conll", ".iob", ".iob2", ".bio")
    if named or source.head.startswith(MARK):
        return bool(source.head)
    layout = _layout([line for _, line in numbered(islice(source.head.splitlines(), 2000))])
    # One line of prose can hold "O" or "B-site" too.
    return layout is not None and layout.rows > 1


def read(source: Source) -> Iterator[Document]:
    layout = _layout([line for _, line in islice(numbered(source.lines), 10_000)])
    if layout is None:
        raise source.error("no column holds tags. Put a token and its tag (O, B-…) on each line.")
    if layout.width > layout.token + 1 + len(layout.tags):
        source.notes["files with further columns, which were not read"] += 1
    longest = PART_CHARS if _marks_documents(source) else 0
    sentences: list[TaggedSentence] = []
    number = size = 0
    for sentence in _sentences(source, chain(numbered(source.lines), [(0, MARK)]), layout):
        if sentence:
            sentences.append(sentence)
            size += len(sentence.text)
        if sentences and (not sentence or size > longest):
            number += 1
            yield document_of(f"{source.path.stem}-{number}", sentences)
            sentences, size = [], 0


def write(documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport) -> None:
    names = TypeNames(r"\s", report.notes, schema.coverage.spans)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for part in parts(documents, schema, Holds(), report):
            file.write(f"{MARK} -X- O O\n\n")
            text = part.text
            if part.status == "unlabelled":
                report.notes[f'unlabelled documents, whose tokens are tagged "{UNKNOWN}"'] += 1
            for tokens, spans in tokenized(part):
                tags = to_tags(tokens, spans)
                if part.status == "unlabelled":
                    tags = [UNKNOWN] * len(tokens)
                elif any(names[span.label] != span.label for span in spans):
                    tags = [tag if tag == "O" else tag[:2] + names[tag[2:]] for tag in tags]
                rows = [f"{text[a:b]}\t{tag}\n" for (a, b), tag in zip(tokens, tags, strict=True)]
                file.write("".join(rows) + "\n")


def _marks_documents(source: Source) -> bool:
    """Where no marks part the documents, each sentence is one."""
    marks = list(islice((line.split() for line in source.lines if MARK in line), 2))
    # Label Studio opens its export with this one mark, however many texts follow.
    return marks not in ([], [[MARK, "-X-", "O"]])


def _layout(lines: Sequence[str]) -> _Layout | None:
    lines = [line.strip() for line in lines if line.strip() and not line.startswith((MARK, "#"))]
    separator = "\t" if sum("\t" in line for line in lines) * 2 > len(lines) else None
    rows = [[cell.strip() for cell in line.split(separator)] for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return None
    width, regular = widths.most_common(1)[0]
    if regular * 2 < len(rows) or width > _WIDEST:
        return None
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    tags = [index for index in range(1, width) if _holds_tags(columns[index])]
    prefixed = bool(tags)
    if not tags and width == 2 and columns[1].count("O") * 3 > regular > 5:
        tags = [1]
    if not tags and set(columns[-1]) == {UNKNOWN} and width == 2:
        tags, prefixed = [1], True
    if not tags:
        return None
    token = int(tags[0] > 1 and all(cell.isdigit() for cell in columns[0][1:]))
    # Tags right after the token are layers of nested names. Otherwise the last are names.
    nested = tags[0] == token + 1 and not {"B-NP", "I-NP"} & set(columns[tags[0]])
    return _Layout(separator, width, token, tuple(tags if nested else tags[-1:]), prefixed, regular)


def _holds_tags(cells: Sequence[str]) -> bool:
    tags = [standard_tag(cell) for cell in cells if not TAG_HEADING.fullmatch(cell)]
    known = [tag for tag in tags if tag != UNKNOWN]
    # A column of type names with no prefix is mostly O too.
    bare = None in known and not any(tag and tag != "O" for tag in known)
    plain = "O" in known or any(cell[1:2] == "-" for cell in cells)
    return plain and not bare and known.count(None) * 4 < len(known)


def _sentences(
    source: Source, lines: Iterable[tuple[int, str]], layout: _Layout
) -> Iterator[TaggedSentence | None]:
    """The sentences, with None at each document mark."""
    rows: list[list[str]] = []
    known: dict[str, str] = {}
    separator, width, token, last = layout.separator, layout.width, layout.token, layout.tags[-1]
    simple = len(layout.tags) == 1
    for number, line in lines:
        cells = line.split(separator)
        if len(cells) == width and simple and cells[last] in known:
            word = cells[token].strip()
            if word and word != MARK:
                rows.append([word, known[cells[last]]])
                continue
        if line.strip() and not line.lstrip().startswith(MARK):
            if row := _row(source, layout, line, number, known):
                rows.append(row)
            continue
        if rows:
            words, *layers = zip(*rows, strict=True)
            yield joined(words, layers)
            rows = []
        if line.strip():
            yield None


def _row(
    source: Source, layout: _Layout, line: str, number: int, known: dict[str, str]
) -> list[str] | None:
    """A token and its tags, from a line that may be irregular. New tags are added to `known`."""
    cells = [cell.strip() for cell in line.rstrip().split(layout.separator)]
    if len(cells) == 1 and standard_tag(cells[0].split()[-1]) not in (None, UNKNOWN):
        cells = cells[0].split()
    short = layout.width - len(cells)
    if short > 0 and line[0].isspace() and standard_tag(cells[-1]) not in (None, UNKNOWN):
        cells = [""] * short + cells
    elif short < 0:  # The token has a space in it.
        cells[layout.token : layout.token + 1 - short] = [
            " ".join(cells[layout.token : layout.token + 1 - short]).strip()
        ]
    cells += [""] * (layout.width - len(cells))
    row = [cells[layout.token]]
    for column in layout.tags:
        cell = cells[column]
        tag = standard_tag(cell) if layout.prefixed or cell in ("O", "") else f"I-{cell}"
        if line.startswith("#") and line.strip() != "#" and (short or tag is None):
            return None
        if not known and TAG_HEADING.fullmatch(cell):
            return None
        if tag is None:
            raise source.error(f'"{cell[:60]}" is not a tag. Use O, B-Type or I-Type.', number)
        if tag != UNKNOWN:
            known[cell] = tag
        row.append(tag)
    if not row[0]:
        source.notes["rows with no token skipped"] += 1
        return None
    if row[1] == UNKNOWN:
        source.notes["tokens with no tag taken as unknown"] += 1
    return row


READER = Reader("conll", recognises, read)
WRITER = Writer("conll", "CoNLL: a token and its IOB2 tag on each line", ".conll", write)
