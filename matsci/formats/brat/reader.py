"""Reading one .ann file with its text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import msgspec

from matsci.annotations import Labels, Range, Relation, Span
from matsci.documents import Annotation, Document
from matsci.formats.base import Source
from matsci.formats.brat.conf import CONF, DETAILS, SUGGESTED, Details, DocumentDetails, parse_conf
from matsci.formats.heading import with_heading
from matsci.formats.offsets import Quote, locate
from matsci.schema import Schema

_SPAN = re.compile(r"(.+?) +(\d{1,12} +\d{1,12}(?: *; *\d{1,12} +\d{1,12})*)(?:(?:\t| +)(.*))?")
LINE_BREAK = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


@dataclass
class _Lines:
    """An .ann file's lines by kind. A link is its line, id, type, head and tail."""

    quotes: list[Quote] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    triggers: dict[str, str] = field(default_factory=dict)
    links: list[tuple[int, str, str, str, str]] = field(default_factory=list)
    attributes: list[tuple[int, str, str, str]] = field(default_factory=list)
    notes: list[tuple[int, str, str]] = field(default_factory=list)


def recognises(source: Source) -> bool:
    return source.path.suffix.lower() == ".ann" or source.path.name == CONF


def declared(source: Source) -> Schema | None:
    return _collection(source)[0]


def read(source: Source) -> Iterator[Document]:
    if source.path.name == CONF:
        return
    stem = source.path.stem
    if source.path.suffix.lower() != ".ann":
        raise source.error(f"brat keeps the labels in {stem}.ann, which is not beside this file.")
    texts = (source.beside(stem + suffix) for suffix in (".txt", ".TXT"))
    text = next((found.text for found in texts if found.path.is_file()), None)
    if text is None:
        raise source.error(f"its text, {stem}.txt, is not beside it. Import the two together.")
    schema, details = _collection(source)
    lines = _parse(source)
    guess = DocumentDetails(stem, relations_checked=bool(schema and schema.relations))
    about = details.documents.get(stem, guess)
    spans, relations, suggested = _labels(source, text, lines, details.real_names)
    labels = Labels(spans, relations if relations or about.relations_checked else None)
    annotations: tuple[Annotation, ...] = (Annotation(labels, suggested=suggested),)
    if not spans and not about.checked:
        # brat needs an empty .ann file for each document that nobody has opened yet.
        source.notes["documents with an empty .ann file taken as unlabelled"] += 1
        annotations = ()
    yield with_heading(Document(about.name, text, annotations, about.meta, about.split))


def _collection(source: Source) -> tuple[Schema | None, Details]:
    stamps = []
    for name in (CONF, DETAILS):
        path = source.path.with_name(name)
        stamps.append((path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else None)
    return _read_collection(source.beside(CONF).path, source.beside(DETAILS).name, *stamps)


@lru_cache(maxsize=1)
def _read_collection(
    conf: Path, details_name: str, conf_stamp: object, details_stamp: object
) -> tuple[Schema | None, Details]:
    """Cached, since every document of a folder asks. The stamps tell when a file has changed."""
    details = Details()
    if details_stamp:
        saved = Source(conf.with_name(DETAILS), details_name)
        try:
            details = msgspec.json.decode(saved.data, type=Details)
        except msgspec.DecodeError:
            raise saved.error("this file is damaged. Delete it to import the labels.") from None
    schema = parse_conf(Source(conf, CONF).lines, details.real_names) if conf_stamp else None
    return schema, details


def _parse(source: Source) -> _Lines:
    lines = _Lines()
    seen: set[str] = set()
    for number, line in enumerate(source.lines, 1):
        if not line.strip():
            continue
        try:
            key, rest = line.split(None, 1)
            if key in seen and key[0] in "TER":
                raise source.error(f"{key} is defined twice. Give each line its own id.", number)
            seen.add(key)
            _parse_line(lines, number, key, rest)
        except (ValueError, IndexError):
            cause = f'"{line[:60]}" is not a brat annotation, like "T1 Material 0 4 TiO2".'
            raise source.error(f"{cause} Correct or delete it.", number) from None
    return lines


def _parse_line(lines: _Lines, number: int, key: str, rest: str) -> None:
    if key[0] == "T" and (span := _SPAN.fullmatch(rest)):
        edges = list(map(int, span[2].replace(";", " ").split()))
        ranges = list(zip(edges[::2], edges[1::2], strict=True))
        words = span[3] if span[3] and ranges == sorted(ranges) else None
        lines.quotes.append(Quote(sorted(ranges), words, key, number))
        lines.types.append(span[1])
        return
    body, _, comment = rest.partition("\t")
    kind, *arguments = body.split()
    if key[0] == "R":
        (role, head), (_, tail) = (argument.split(":") for argument in arguments)
        ends = (tail, head) if role.lower() == "arg2" else (head, tail)
        lines.links.append((number, key, kind, *ends))
    elif key[0] == "E":
        lines.triggers[key] = kind.rsplit(":", 1)[1]
        pairs = [argument.rsplit(":", 1) for argument in arguments]
        roles = {role for role, _ in pairs}
        for role, target in pairs:
            # brat numbers a repeated role: Theme, Theme2.
            plain = role.rstrip("0123456789")
            lines.links.append((number, "", plain if plain in roles else role, key, target))
    elif key[0] == "*":
        lines.links += [(number, "", kind, *pair) for pair in pairwise(arguments)]
    elif key[0] in "AMN":
        lines.attributes.append((number, arguments[0], kind, " ".join(arguments[1:])))
    elif key == "#":
        return
    elif key[0] == "#":
        lines.notes.append((number, arguments[0], comment or " ".join(arguments[1:])))
    else:
        raise ValueError(key)


def _labels(
    source: Source, text: str, lines: _Lines, real_names: Mapping[str, str]
) -> tuple[tuple[Span, ...], tuple[Relation, ...], bool]:
    """The spans, the relations, and whether a model made them. An event stands for its trigger."""
    keys = {quote.name for quote in lines.quotes} | {link[1] for link in lines.links}
    attributes: defaultdict[str, dict[str, str]] = defaultdict(dict)
    notes: dict[str, str] = {}
    for _, target, name, value in lines.attributes:
        owner, name = lines.triggers.get(target, target), real_names.get(name, name)
        if owner not in keys:
            source.notes["attributes of nothing in the file left out"] += 1
        elif attributes[owner].setdefault(name, value) != value:
            attributes[owner][name] += f"|{value}"
    for _, target, note in lines.notes:
        owner = lines.triggers.get(target, target)
        if owner not in keys:
            source.notes["notes on nothing in the file left out"] += 1
        notes[owner] = f"{notes[owner]}\n{note}" if owner in notes else note
    suggested = sum(found.pop(SUGGESTED, None) is not None for found in attributes.values()) > 0
    if len(set(lines.triggers.values())) < len(lines.triggers):
        source.notes["documents in which events that share a trigger were merged"] += 1

    def extras(key: str) -> tuple[tuple[tuple[str, str], ...], str]:
        return tuple(attributes[key].items()) if key in attributes else (), notes.get(key, "")

    spans: dict[str, Span] = {}
    located = locate(source, text, lines.quotes)
    for quote, kind, ranges in zip(lines.quotes, lines.types, located, strict=True):
        fragments = _fragments(text, ranges) if len(ranges) > 1 else ()
        if any(one[1] > two[0] for one, two in pairwise(fragments)):
            raise source.error(f"the fragments of {quote.name} overlap. Correct them.", quote.line)
        label = real_names.get(kind, kind)
        spans[quote.name] = Span(ranges[0][0], ranges[-1][1], label, fragments, *extras(quote.name))
    relations = []
    for number, key, kind, *ends in lines.links:
        try:
            head, tail = (spans[lines.triggers.get(end, end)] for end in ends)
        except KeyError as missing:
            cause = f"this line names {missing.args[0]}, and no span has that id."
            raise source.error(f"{cause} Was its line deleted?", number) from None
        relations.append(Relation(head, tail, real_names.get(kind, kind), *extras(key)))
    return tuple(spans.values()), tuple(relations), suggested


def _fragments(text: str, ranges: Sequence[Range]) -> tuple[Range, ...]:
    """brat cuts a span at each line break. Such pieces are one stretch of text."""
    merged = [ranges[0]]
    for start, end in ranges[1:]:
        gap = text[merged[-1][1] : start]
        if gap.isspace() and LINE_BREAK.search(gap):
            merged[-1] = (merged[-1][0], end)
        else:
            merged.append((start, end))
    return tuple(merged) if len(merged) > 1 else ()
