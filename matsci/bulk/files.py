"""Tagging the documents of many files, in bounded memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from matsci.annotations import Labels
from matsci.documents import Document, Sentence
from matsci.errors import UserError
from matsci.formats.reading import FileResult
from matsci.formats.spool import in_lots, spooled
from matsci.preparation import with_sentences
from matsci.tagging import tagged


def tag_files(
    files: Iterable[FileResult],
    label: Callable[[Sequence[Sentence]], Sequence[Labels]],
    refused: list[str],
    watch: Callable[[float], None] = lambda fraction: None,
) -> Iterator[Document]:
    """A file that cannot be read gives nothing but a line in `refused`."""
    for lot in in_lots(_documents(files, refused, watch)):
        yield from tagged(lot, label)


def _documents(
    files: Iterable[FileResult], refused: list[str], watch: Callable[[float], None]
) -> Iterator[Document]:
    before = 0.0
    for file in files:
        refused += [file.error] if file.error else []
        try:
            documents = spooled(_prepared(each, file.name) for each in file.documents)
        except UserError as error:
            refused.append(f"{file.name}: {error}")
            continue
        for done, document in enumerate(documents):
            watch(before + (file.fraction - before) * done / len(documents))
            yield document
        before = file.fraction


def _prepared(document: Document, source: str) -> Document:
    # Labels that came with a file must not steer its sentences, or they would leak in.
    return with_sentences(
        replace(document, annotations=(), meta={"source": source, **document.meta})
    )
