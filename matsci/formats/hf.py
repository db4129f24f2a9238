"""Hugging Face token classification: one sentence on each line, as `tokens` and `ner_tags`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

from matsci.annotations import Range
from matsci.documents import Document, Split
from matsci.errors import UserError
from matsci.formats import json_records as js
from matsci.formats.base import Reader, Source, Writer, WriteReport, count
from matsci.formats.json_stream import Record, records
from matsci.formats.parts import Holds, parts
from matsci.formats.tokens import (
    UNKNOWN,
    TaggedSentence,
    document_of,
    joined,
    standard_tag,
    tokenized,
)
from matsci.schema import Schema
from matsci.text.bio import to_tags

_TOKEN_KEYS = ("tokens", "words")
_TAG_KEYS = ("ner_tags", "tags", "labels", "ner", "label")
_INFO = "dataset_info.json"


def recognises(source: Source) -> bool:
    return js.has_hint(source, lambda record: all(_keys(record)))


def read(source: Source) -> Iterator[Document]:
    """Neighbouring rows with the same "document" are one document. Any other row is its own."""
    rows = _rows(source, _tag_names(source))
    for (name, split), group in groupby(rows, key=lambda row: row[:2]):
        yield document_of(name, (sentence for _, _, sentence in group), split)


def write(documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport) -> None:
    """`datasets.load_dataset(folder)` finds the splits by these file names."""
    path.mkdir()
    files: dict[str, BinaryIO] = {}
    with ExitStack() as stack:
        for part in parts(documents, schema, Holds(unlabelled=False), report):
            split = part.split or "train"
            if split not in files:
                stem = "validation" if split == "dev" else split
                files[split] = stack.enter_context((path / f"{stem}.json").open("wb"))
            for number, (tokens, spans) in enumerate(tokenized(part), 1):
                row = {
                    "tokens": [part.text[start:end] for start, end in tokens],
                    "ner_tags": to_tags(tokens, spans),
                    "id": f"{part.name}:{number}",
                    "document": part.name,
                    "split": split,
                    "text": part.text[tokens[0][0] : tokens[-1][1]],
                }
                files[split].write(js.encode(row) + b"\n")


def _keys(record: Record) -> tuple[str, str]:
    """The keys of the tokens and of the tags, or "" where the record has none."""
    lists = {key: value for key, value in record.items() if isinstance(value, list)}
    flat = {key for key, value in lists.items() if not value or isinstance(value[0], str | int)}
    tokens = next((key for key in _TOKEN_KEYS if key in flat), "")
    return tokens, next((key for key in _TAG_KEYS if key in flat), "")


def _rows(source: Source, names: list[str]) -> Iterator[tuple[str, Split | None, TaggedSentence]]:
    known: dict[str | int | None, str] = {}
    for line, record in records(source):
        try:
            token_key, tag_key = _keys(record)
            if not token_key or not tag_key:
                raise UserError('this record needs a list of "tokens" and a list of "ner_tags".')
            words = js.convert(record[token_key], list[str])
            given = js.convert(record[tag_key], list[str | int | None])
            if len(words) != len(given):
                raise UserError(f"it has {len(words)} tokens but {len(given)} tags. Give each one.")
            known |= {tag: _tag(tag, names) for tag in given if tag not in known}
            tags = [known[tag] for word, tag in zip(words, given, strict=True) if word.strip()]
            words = [word.strip() for word in words if word.strip()]
            count(source.notes, "blank tokens skipped", len(given) - len(words))
            count(source.notes, "tokens with no tag taken as unknown", tags.count(UNKNOWN))
            # Ids often repeat, so only "document" may join rows.
            name = str(record.get("document") or js.name_of(source, None, line))
            split = js.split_of(record.get("split"))
        except js.FAULTS as error:
            raise js.fault_at(source, line, error) from None
        text = record.get("text")
        tokens = _aligned(text, words) if isinstance(text, str) else None
        if words:
            yield (
                name,
                split,
                TaggedSentence(str(text), tokens, [tags]) if tokens else joined(words, [tags]),
            )


def _tag(given: str | int | None, names: Sequence[str]) -> str:
    if given is None or given == -100:
        return UNKNOWN
    if isinstance(given, int):
        if not 0 <= given < len(names):
            raise UserError(
                f"the tag {given} is a number, and nothing says what it stands for. "
                f"Save the tags as strings, or put the data set's {_INFO} beside this file."
            )
        given = names[given]
    if tag := standard_tag(given):
        return tag
    raise UserError(f'"{given[:60]}" is not a tag. Use O, B-Type or I-Type.')


def _tag_names(source: Source) -> list[str]:
    """The ClassLabel names that `datasets` saves beside a data set."""
    info = source.beside(_INFO)
    for _, record in records(info) if info.path.is_file() else ():
        features = record.get("features")
        for key in _TAG_KEYS if isinstance(features, dict) else ():
            match record["features"].get(key):
                case {"feature": {"names": list() as names}} | [{"names": list() as names}]:
                    return list(map(str, names))
    return []


def _aligned(text: str, words: Sequence[str]) -> list[Range] | None:
    """The words' places, if the text is these words and white space."""
    tokens, end = [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0 or text[end:start].strip():
            return None
        end = start + len(word)
        tokens.append((start, end))
    return None if text[end:].strip() else tokens


READER = Reader("hf", recognises, read)
WRITER = Writer("hf", "Hugging Face: a folder of tokens and IOB2 tags, by split", "", write)
