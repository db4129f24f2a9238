"""RIS, and Web of Science's plain text: records of lines that start with a two-letter tag."""

import re
from collections.abc import Iterator

from matsci.documents import Document
from matsci.formats.base import Source
from matsci.formats.papers.abstracts import Record, documents

_WOS_LINE = re.compile(r"([A-Z][A-Z0-9])(?: |$)(.*)")
_TAGS = {
    "text": ("AB", "N2"),
    "title": ("TI", "T1"),
    "doi": ("DO", "DI"),
    "year": ("PY", "Y1", "DA"),
}


def read_ris(source: Source) -> Iterator[Document]:
    # Only the file's own spacing marks a tag, so that a wrapped "UV - visible" stays text.
    spacing = re.search(r"TY(\s{1,3})-", source.head)
    tagged_line = re.compile(
        rf"([A-Z][A-Z0-9])(?:{spacing[1] if spacing else '  '}|\s\s)[-–] ?(.*)"
    )
    return documents(source, _records(source, tagged_line, "TY"), "records")


def read_wos(source: Source) -> Iterator[Document]:
    return documents(source, _records(source, _WOS_LINE, "PT"), "records")


def _records(source: Source, tagged_line: re.Pattern[str], opening: str) -> Iterator[Record]:
    # The RIS libraries drop a record with no end tag, and an abstract's later paragraphs.
    tags: dict[str, list[str]] = {}
    lines: list[str] = []
    # A record may lack its opening tag, and the tags around a file's records are no record.
    telling = {opening, *_TAGS["text"]}
    for line in source.lines:
        match = tagged_line.match(line.lstrip("\ufeff"))
        if not match:
            lines.append(line)
            continue
        tag, value = match.groups()
        if tag in ("ER", opening):
            if not telling.isdisjoint(tags):
                yield _record(source, tags, ended=tag == "ER")
            tags = {}
        lines = tags.setdefault(tag, [])
        lines += ["", value]
    if not telling.isdisjoint(tags):
        yield _record(source, tags, ended=False)


def _record(source: Source, tags: dict[str, list[str]], ended: bool) -> Record:
    if not ended:
        source.notes["records with no end tag (ER), which may be cut short"] += 1
    values = {tag: "\n".join(lines).strip() for tag, lines in tags.items()}
    return {
        field: next((values[tag] for tag in names if values.get(tag)), "")
        for field, names in _TAGS.items()
    }
