"""The records of a JSON file: one per line, in one list, or indented one after another."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from matsci.documents import Document, Split
from matsci.errors import UserError
from matsci.formats.base import Source
from matsci.records import check_offsets

Record = dict[str, Any]
T = TypeVar("T")

_STARTS = re.compile(r'(\[\s*)?\{\s*["}\']|\[\s*\]\s*$')
_GAP = re.compile(r"[\s,\ufeff]*")
# An escaped backslash, a surrogate pair, or else (captured) what no database can store.
_ESCAPES = re.compile(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..|\\u0000)")
_SUSPECT = re.compile(r"\\u(?:[dD][89a-fA-F]|0000)")
# pandas writes NaN for an empty cell.
_DECODER = json.JSONDecoder(parse_constant=lambda constant: None, strict=False)
_SPLITS: dict[str, Split] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "val", "valid", "validation", "development"), "dev"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def is_json(source: Source) -> bool:
    return bool(_STARTS.match(source.head))


def has_record(source: Source, fits: Callable[[Record], bool]) -> bool:
    """Whether one of the first records fits. A fault in the file is left for its reader to name."""
    with suppress(UserError):
        return is_json(source) and any(fits(record) for _, record in islice(records(source), 100))
    return False


def records(source: Source) -> Iterator[tuple[int, Record]]:
    """Each record, with the line that it starts on."""
    text = source.text
    if _SUSPECT.search(text):
        text = _ESCAPES.sub(lambda match: "\\ufffd" if match[1] else match[0], text)
    line_end = "\n" if "\n" in text else "\r"
    line, counted, position, in_list = 1, 0, 0, False
    while (position := _skip_gap(text, position)) < len(text):
        if text[position] == ("]" if in_list else "["):
            position, in_list = position + 1, not in_list
            continue
        line += text.count(line_end, counted, position)
        counted = position
        try:
            record, position = _DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            # In a file of one record per line, a cut line shows only on the line after it.
            indented = text[position + 1 : position + 2] in "\r\n"
            cause = f"this is not valid JSON ({error.msg.removesuffix(' at').lower()})."
            raise source.error(
                f"{cause} Is the file cut short?", error.lineno if indented else line
            ) from None
        except (RecursionError, ValueError):
            raise source.error(
                "this record nests too deeply, or has a huge number.", line
            ) from None
        if not isinstance(record, dict):
            raise source.error('each record must be a JSON object, like {"text": "…"}.', line)
        yield line, record
    if in_list:
        raise source.error("the list of records never ends. Is the file cut short?", line)


def read_each(source: Source, read: Callable[[Record, int], Document]) -> Iterator[Document]:
    """The document that `read` makes of each record."""
    for line, record in records(source):
        with faults_at(source, line):
            document = read(record, line)
            for annotation in document.annotations:
                check_offsets(annotation.labels, len(document.text))
        yield document


@contextmanager
def faults_at(source: Source, line: int) -> Iterator[None]:
    """Give any fault in a record its file and line."""
    try:
        yield
    except msgspec.ValidationError as error:
        cause = str(error).replace("`", '"').replace("$.", "").replace(" - at", " at")
        raise source.error(f"{cause[0].lower()}{cause[1:]}. Correct it.", line) from None
    except UserError as error:
        if str(error).startswith(f"{source.name} line "):
            raise
        raise source.error(str(error), line) from None


def merge_annotators(documents: Iterable[Document]) -> Iterator[Document]:
    """Where a tool saves one record for each annotator, make one document of them."""
    merged: list[Document] = []
    place: dict[str, int] = {}
    for document in documents:
        named = document.annotations and all(item.annotator for item in document.annotations)
        if named and document.text in place:
            first = merged[place[document.text]]
            annotations = first.annotations + document.annotations
            merged[place[document.text]] = replace(first, annotations=annotations)
            continue
        if named:
            place[document.text] = len(merged)
        merged.append(document)
    return iter(merged)


def convert(value: object, shape: type[T]) -> T:
    """Checked values. Numbers may be quoted, as they are after a pass through a spreadsheet."""
    return msgspec.convert(value, shape, strict=False)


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


def meta_of(record: Record, known: Iterable[str]) -> Record:
    """The record's "meta", with every key that the format does not know."""
    meta = record.get("meta")
    skipped = {*known, "meta"} if meta is None or isinstance(meta, dict) else set(known)
    rest = {key: value for key, value in record.items() if key not in skipped}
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


def _skip_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position
