"""What the JSON formats share: recognising, checking and writing records."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from matsci.annotations import Labels
from matsci.documents import Document, Split
from matsci.errors import UserError
from matsci.formats.base import LABEL_KEYS, Source
from matsci.formats.json_stream import GAP, Record, records, shaped_records
from matsci.records import check_offsets

T = TypeVar("T")
FAULTS = (UserError, msgspec.ValidationError)

_STARTS = re.compile(r'(\[\s*)?\{\s*["}\']|\[\s*\]\s*$')
_SPLITS: dict[str, Split] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "val", "valid", "validation", "development"), "dev"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def is_json(source: Source) -> bool:
    gap = GAP.match(source.head)
    return bool(gap and _STARTS.match(source.head, gap.end()))


def has_record(source: Source, fits: Callable[[Record], bool]) -> bool:
    """Whether one of the first records fits."""
    return is_json(source) and any(map(fits, _first_records(source)))


def has_hint(source: Source, fits: Callable[[Record], bool]) -> bool:
    """As `has_record`, for keys that may also be the metadata of a file with native spans."""
    return has_record(source, fits) and not has_record(source, _has_native_spans)


def _has_native_spans(record: Record) -> bool:
    match record:
        case {"text": str(), "spans": [{"start": _, "end": _, "label": _} as span, *_]}:
            return "token_start" not in span
    return False


@lru_cache(maxsize=1)
def _first_records(source: Source) -> list[Record]:
    """Cached, since every JSON format asks. A fault in the file is left for its reader to name."""
    found, size = [], 0
    with suppress(UserError):
        for _, record in islice(records(source), 100):
            found.append(record)
            if (size := size + len(str(record))) > 300_000:
                break
    return found


def read_each(source: Source, read: Callable[[Record, int], Document]) -> Iterator[Document]:
    """The document that `read` makes of each record."""
    return _documents(source, records(source), read)


def read_shaped(
    source: Source,
    shape: type[T],
    adapt: Callable[[Record], Record],
    read: Callable[[T, int], Document],
) -> Iterator[Document]:
    """As `read_each`, for records of one shape. `adapt` brings others into that shape."""
    if found := shaped_records(source, shape):
        return _documents(source, found, read)
    return read_each(source, lambda record, line: read(convert(adapt(record), shape), line))


def _documents(
    source: Source, found: Iterable[tuple[int, T]], read: Callable[[T, int], Document]
) -> Iterator[Document]:
    for line, record in found:
        try:
            document = read(record, line)
            for annotation in document.annotations:
                # In a document, both ends of a relation are among the spans.
                check_offsets(Labels(annotation.labels.spans), len(document.text))
        except FAULTS as error:
            raise fault_at(source, line, error) from None
        yield document


def fault_at(source: Source, line: int, error: Exception) -> UserError:
    """One of the `FAULTS` of a record, with its file and line."""
    cause = str(error)
    if isinstance(error, UserError):
        return error if cause.startswith(f"{source.name} line ") else source.error(cause, line)
    cause = cause.replace("`", '"').replace("$.", "").replace("$[", "[").replace(" - at", " at")
    return source.error(f"{cause[0].lower()}{cause[1:]}. Correct it.", line)


def merge_annotators(documents: Iterable[Document]) -> Iterator[Document]:
    """Where a tool saves one record for each annotator, make one document of neighbours."""

    def shared(document: Document) -> object:
        named = document.annotations and all(item.annotator for item in document.annotations)
        return document.text if named else object()

    for _, (first, *others) in groupby(documents, shared):
        more = tuple(annotation for other in others for annotation in other.annotations)
        yield replace(first, annotations=first.annotations + more) if more else first


def convert(value: object, shape: type[T]) -> T:
    """Checked values. Numbers may be quoted, as they are after a pass through a spreadsheet."""
    return msgspec.convert(value, shape, strict=False)


def check_quoted(text: str, spans: Iterable[Record]) -> None:
    """Where well-formed spans repeat their words as "text", the offsets must cover those."""
    for span in spans:
        words = span.get("text")
        if isinstance(words, str) and not span.get("fragments"):
            covered = text[int(span["start"]) : int(span["end"])]
            if covered.split() != words.split():
                raise UserError(
                    f'a span covers "{covered[:80]}" but says "{words[:80]}". '
                    "Offsets must count code points. Was the text edited after labelling?"
                )


def text_of(source: Source, record: Mapping[str, Any], *keys: str) -> tuple[str, str]:
    """The key that holds a record's text, and that text."""
    wanted = (source.columns["text"],) if "text" in source.columns else keys
    for key in wanted:
        if isinstance(record.get(key), str):
            return key, record[key]
    found = ", ".join(islice(record, 12)) or "none"
    raise UserError(f'this record has no "{wanted[0]}" string (its keys: {found}). Add its text.')


def name_of(source: Source, given: object, line: int, number: object = None) -> str:
    """The name given, or else the file's with the tool's own number or the line."""
    if given in (None, ""):
        return f"{source.path.stem}-{line if number is None else number}"
    return str(given)


def meta_of(source: Source, record: Record, known: Iterable[str]) -> Record:
    """The record's "meta", with every key that the format does not know."""
    meta = record.get("meta")
    skipped = {*known, "meta"} if meta is None or isinstance(meta, dict) else set(known)
    rest = {key: value for key, value in record.items() if key not in skipped}
    for key, value in rest.items():
        if value and key.lower() in LABEL_KEYS:
            source.notes[f'documents whose "{key}" is kept as metadata, not as labels'] += 1
    return rest | meta if isinstance(meta, dict) else rest


def split_of(given: object) -> Split | None:
    if given in (None, ""):
        return None
    if split := _SPLITS.get(str(given).strip().lower()):
        return split
    raise UserError(f'"{given}" is not a split. Use train, dev or test.')


def write_lines(path: Path, items: Iterable[object]) -> None:
    with path.open("wb") as file:
        file.writelines(encode(item) + b"\n" for item in items)


def encode(item: object) -> bytes:
    data = msgspec.json.encode(item)
    if data.isascii():
        return data
    # Many readers split lines at these too.
    for separator in "\x85\u2028\u2029":
        data = data.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return data
