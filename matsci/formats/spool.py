"""Holding any number of documents in bounded memory."""

import weakref
from array import array
from collections.abc import Iterable, Iterator, Sequence
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec

from matsci.documents import Document

_CHARS_IN_MEMORY = 4_000_000
_CHARS_PER_LOT = 200_000
_CHARS_PER_DOCUMENT = 100
_DECODER = msgspec.json.Decoder(Document)


class Spool(Sequence[Document]):
    """A list of documents that moves to a temporary file once it is large."""

    def __init__(self) -> None:
        self._held: list[Document] = []
        self._chars = 0
        self._file: IO[bytes] | None = None
        self._edges = array("q", [0])

    @property
    def on_disk(self) -> bool:
        return self._file is not None

    def append(self, document: Document) -> None:
        self._held.append(document)
        self._chars += len(document.text) + _CHARS_PER_DOCUMENT
        if self._chars > _CHARS_IN_MEMORY:
            self._write_out()

    def __len__(self) -> int:
        return len(self._edges) - 1 + len(self._held)

    def __getitem__(self, index: Any) -> Any:
        place = range(len(self))[index]
        if isinstance(place, range):
            return [self[each] for each in place]
        if self._file is None:
            return self._held[place]
        self._file.seek(self._edges[place])
        return _DECODER.decode(self._file.read(self._edges[place + 1] - self._edges[place]))

    def _write_out(self) -> None:
        if self._file is None:
            self._file = TemporaryFile(prefix="matsci-")  # noqa: SIM115 - closed with the spool
            weakref.finalize(self, self._file.close)
        if self._file.tell() != self._edges[-1]:
            self._file.seek(self._edges[-1])
        for document in self._held:
            self._edges.append(self._edges[-1] + self._file.write(msgspec.json.encode(document)))
        self._held.clear()


def spooled(documents: Iterable[Document]) -> Sequence[Document]:
    """All the documents, so that a fault in the last shows before the first is used."""
    spool = Spool()
    for document in documents:
        spool.append(document)
    return spool if spool.on_disk else tuple(spool)


def in_lots(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """A few hundred short documents at a time, and fewer long ones."""
    lot: list[Document] = []
    chars = 0
    for document in documents:
        lot.append(document)
        chars += len(document.text) + _CHARS_PER_DOCUMENT
        if chars > _CHARS_PER_LOT:
            yield lot
            lot, chars = [], 0
    if lot:
        yield lot
