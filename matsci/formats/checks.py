"""What holds for every document that is read, whatever its format."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from matsci import limits
from matsci.documents import Document
from matsci.errors import UserError
from matsci.formats.base import Source

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """The text with U+FFFD for each character that no database holds, so no offset moves."""
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def checked(source: Source, documents: Iterable[Document]) -> Iterator[Document]:
    usable_types: set[str] = set()
    for document in documents:
        try:
            _check(document, usable_types)
            name, text, meta = storable(document.name), storable(document.text), document.meta
            meta = _storable_value(dict(meta), 0) if meta else meta
        except UserError as error:
            raise source.error(f'in "{document.name[:80]}", {error}') from None
        if text != document.text:
            source.notes["documents in which unreadable characters became \ufffd"] += 1
        if (name, text, meta) != (document.name, document.text, document.meta):
            document = replace(document, name=name, text=text, meta=meta)
        if text.strip():
            yield document
        else:
            source.notes["documents with no text skipped"] += 1


def _check(document: Document, usable_types: set[str]) -> None:
    if len(document.text) > limits.MAX_DOCUMENT_CHARS:
        raise UserError(
            f"the text has {len(document.text):,} characters, and the limit is "
            f"{limits.MAX_DOCUMENT_CHARS:,}. Split it into documents."
        )
    for annotation in document.annotations:
        labels = annotation.labels
        used = {span.label for span in labels.spans} | {r.label for r in labels.relations or ()}
        for name in sorted(used - usable_types):
            usable = name and name == name.strip() and name.isprintable()
            if not usable or len(name) > limits.MAX_TYPE_NAME_CHARS:
                raise UserError(
                    f"{name[:60]!r} cannot name a type. Use up to {limits.MAX_TYPE_NAME_CHARS} "
                    "printable characters, with no space around them."
                )
            usable_types.add(name)


def _storable_value(value: Any, depth: int) -> Any:
    if depth > limits.MAX_NESTING:
        raise UserError(f"the metadata nests deeper than the limit of {limits.MAX_NESTING}.")
    if isinstance(value, dict):
        return {storable(key): _storable_value(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable_value(item, depth + 1) for item in value]
    return storable(value) if isinstance(value, str) else value
