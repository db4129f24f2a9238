"""Writing WebAnno TSV, in the layers of INCEpTION's "Basic annotation (span/relation)" project."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from matsci.documents import Document
from matsci.formats.base import WriteReport
from matsci.formats.names import FileNames
from matsci.formats.offsets import to_utf16
from matsci.formats.parts import Holds, Part, parts
from matsci.formats.tokens import tokenized
from matsci.formats.webanno.escapes import escape_text, escape_value
from matsci.schema import Schema

_escape_label = lru_cache(maxsize=1000)(escape_value)


def write(documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport) -> None:
    """An unlabelled document goes in unlabelled/, and declares no layer."""
    path.mkdir()
    stems = FileNames()
    for part in parts(documents, schema, Holds(overlaps=True, relations=True), report):
        folder = path
        if part.status != "checked":
            folder = path / part.status
            folder.mkdir(exist_ok=True)
        (folder / f"{stems.stem(part.name)}.tsv").write_bytes("".join(_lines(part)).encode())


def _lines(part: Part) -> Iterator[str]:
    sentences = [tokens for tokens, _ in tokenized(part)]
    tokens = [token for sentence in sentences for token in sentence]
    rows = [f"{s}-{t + 1}" for s, found in enumerate(sentences, 1) for t in range(len(found))]
    cells = _cells(part, tokens, rows)
    yield "#FORMAT=WebAnno TSV 3.3\n"
    blank = ""
    if part.status == "checked":
        yield "#T_SP=custom.Span|label\n"
        blank += "_\t"
    if part.links is not None:
        yield "#T_RL=custom.Relation|label|BT_custom.Span\n"
        blank += "_\t_\t"
    yield "\n"
    text, unit, index = part.text, to_utf16(part.text), 0
    for sentence in sentences:
        yield "\n"
        for line in text[sentence[0][0] : sentence[-1][1]].split("\n"):
            yield f"#Text={escape_text(line)}\n"
        for start, end in sentence:
            columns = cells.get(index, blank)
            yield f"{rows[index]}\t{unit(start)}-{unit(end)}\t{text[start:end]}\t{columns}\n"
            index += 1


def _cells(part: Part, tokens: list[tuple[int, int]], rows: list[str]) -> dict[int, str]:
    """The annotation columns of each token that has any."""
    first = {start: index for index, (start, _) in enumerate(tokens)}
    last = {end: index for index, (_, end) in enumerate(tokens)}
    covered = [range(first[span.start], last[span.end] + 1) for span in part.spans]
    stacks = defaultdict(list)
    for position, indices in enumerate(covered):
        for index in indices:
            stacks[index].append(position)
    # A span needs a number only where it has several tokens or shares one.
    numbers = [
        position + 1 if len(indices) > 1 or len(stacks[indices[0]]) > 1 else 0
        for position, indices in enumerate(covered)
    ]
    labels = [
        _escape_label(span.label) + (f"[{number}]" if number else "")
        for span, number in zip(part.spans, numbers, strict=True)
    ]
    arriving = defaultdict(list)
    for head, tail, link in part.links or ():
        which = f"[{numbers[head]}_{numbers[tail]}]" if numbers[head] or numbers[tail] else ""
        arriving[covered[tail][0]].append(
            (_escape_label(link.label), rows[covered[head][0]] + which)
        )
    cells = {}
    for index, stack in stacks.items():
        cells[index] = "|".join([labels[position] for position in stack]) + "\t"
        if part.links is not None:
            columns = zip(*arriving.get(index, [("_", "_")]), strict=True)
            cells[index] += "".join(["|".join(column) + "\t" for column in columns])
    return cells
