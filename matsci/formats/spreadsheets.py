"""Tables of spans and of relations, as CSV files that a spreadsheet opens. Written only."""

import csv
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from matsci.annotations import Relation, Span
from matsci.documents import Document
from matsci.formats.base import Writer, WriteReport
from matsci.schema import Schema

_SOURCE = ("document", "doi", "split", "status", "annotator")
_DETAILS = ("attributes", "note", "confidence", "sentence")
_SPAN = ("text", "label", "start", "end")
_FORMULA = frozenset("=+-@")
_ENDS = tuple(f"{end}_{column}" for end in ("head", "tail") for column in _SPAN)


def write(documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport) -> None:
    """A row only says what is there, so a partly labelled document needs no cutting."""
    path.mkdir()
    with (
        csv_table(path / "spans.csv", (*_SOURCE, *_SPAN, "fragments", *_DETAILS)) as add_span,
        csv_table(path / "relations.csv", (*_SOURCE, "label", *_ENDS, *_DETAILS)) as add_relation,
    ):
        for document in documents:
            report.documents += bool(document.annotations)
            if not document.annotations:
                report.notes["unlabelled documents left out, for lack of rows"] += 1
            for annotation in document.annotations:
                status = "suggested" if annotation.suggested else "checked"
                doi = document.meta.get("doi")
                about = (
                    document.name,
                    doi and str(doi),
                    document.split,
                    status,
                    annotation.annotator,
                )
                for span in annotation.labels.spans:
                    fragments = "; ".join(f"{start} to {end}" for start, end in span.fragments)
                    add_span(
                        *about, *_span(document, span), fragments, *_details(document, span, span)
                    )
                    report.spans += 1
                for link in annotation.labels.relations or ():
                    ends = (*_span(document, link.head), *_span(document, link.tail))
                    add_relation(*about, link.label, *ends, *_details(document, link, link.head))
                    report.relations += 1


def is_exported(head: str) -> bool:
    """Whether a text starts as these tables do, also once a spreadsheet has saved it."""
    return re.split(r"\W+", head.lstrip('"'), maxsplit=len(_SOURCE))[:-1] == list(_SOURCE)


def as_text(cell: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if isinstance(cell, str) and (cell.lstrip()[:1] in _FORMULA or cell[:1] in ("\t", "\r")):
        return f"'{cell}"
    return cell


@contextmanager
def csv_table(path: Path, header: tuple[str, ...]) -> Iterator[Callable[..., object]]:
    # Without the byte-order mark, Excel shows °C as Â°C.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        # Quoting keeps a semicolon from starting a new cell where that is the separator.
        rows = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        rows.writerow(header)
        yield lambda *cells: rows.writerow(map(as_text, cells))


def _span(document: Document, span: Span) -> tuple[object, ...]:
    return span.words(document.text), span.label, span.start, span.end


def _details(document: Document, item: Span | Relation, place: Span) -> tuple[object, ...]:
    index = bisect_right(document.sentences, (place.start, len(document.text)))
    start, end = document.sentences[index - 1] if index else (0, 0)
    attributes = "; ".join(f"{name}: {value}" if value else name for name, value in item.attributes)
    return attributes, item.note, item.confidence, document.text[start:end]


WRITER = Writer("csv", "Spreadsheets: a folder with spans.csv and relations.csv", "", write)
