"""Doing one part, in this process or on a cluster's worker."""

import threading
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from matsci.annotations import Labels
from matsci.bulk import parquet
from matsci.bulk.files import tag_files
from matsci.bulk.plan import File, Outcome, Part, model_folder, replacing
from matsci.documents import Document, Sentence
from matsci.errors import UserError
from matsci.formats import jsonl
from matsci.formats.base import WriteReport
from matsci.formats.reading import FileResult, read_listed
from matsci.formats.walking import Found
from matsci.schema import Schema

if TYPE_CHECKING:
    from matsci.extraction import Extractor

# PDFium is not thread-safe, and torch has threads of its own.
_ONE_AT_A_TIME = threading.Lock()


def tag_part(part: Part, format: str | None, fatal: Collection[File] = ()) -> None:
    """Write the part and its outcome. The `fatal` files are reported, and not opened."""
    folder = model_folder(part.output)
    if not folder.exists():
        raise UserError(f"A worker cannot see {part.output}. Use a folder that all machines share.")
    outcome = Outcome(refused=[f"{file.name}: reading it stops the worker." for file in fatal])

    def label(sentences: Sequence[Sentence]) -> list[Labels]:
        return _extractor(folder, folder.stat().st_mtime_ns).labels(sentences)

    with _ONE_AT_A_TIME, replacing(part.path, part.output) as partial:
        files = _read([file for file in part.files if file not in fatal], format)
        documents = _counted(tag_files(files, label, outcome.refused), outcome)
        if part.output_format == "parquet":
            parquet.write(documents, partial)
        else:
            jsonl.write(documents, Schema(), partial, WriteReport())
    with replacing(part.outcome_path, part.output) as partial:
        partial.write_bytes(msgspec.json.encode(outcome))


def try_reading(file: File, format: str | None) -> None:
    with _ONE_AT_A_TIME:
        for _ in _read([file], format):
            pass


def _read(files: Sequence[File], format: str | None) -> Iterator[FileResult]:
    return read_listed([Found(Path(f.path), f.name, f.named, f.size) for f in files], format)


def _counted(documents: Iterator[Document], outcome: Outcome) -> Iterator[Document]:
    for document in documents:
        labels = document.annotations[0].labels
        outcome.documents += 1
        outcome.spans += len(labels.spans)
        outcome.relations += len(labels.relations or ())
        yield document


@lru_cache(maxsize=1)
def _extractor(folder: Path, _written: int) -> "Extractor":
    """A cluster outlives a run, and a later run can put another model in the same place."""
    from matsci.extraction import Extractor

    return Extractor(folder)
