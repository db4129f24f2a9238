"""Readers for papers and abstracts. Each loads its libraries when it first reads a file."""

from collections.abc import Callable, Iterator
from importlib import import_module

from matsci.documents import Document
from matsci.formats.base import Reader, Source
from matsci.formats.papers import recognition


def _lazy(module: str, function: str = "read") -> Callable[[Source], Iterator[Document]]:
    return lambda source: getattr(import_module(f"{__name__}.{module}"), function)(source)


READERS: tuple[Reader, ...] = (
    Reader("pdf", recognition.is_pdf, _lazy("pdf")),
    Reader("docx", recognition.is_word, _lazy("word")),
    Reader("excel", recognition.is_excel, _lazy("tables")),
    Reader("elsevier", recognition.is_elsevier, _lazy("elsevier")),
    Reader("tei", recognition.is_tei, _lazy("tei")),
    Reader("jats", recognition.is_jats, _lazy("jats")),
    Reader("html", recognition.is_html, _lazy("webpage")),
    Reader("ris", recognition.is_ris, _lazy("tagged", "read_ris")),
    Reader("wos", recognition.is_wos, _lazy("tagged", "read_wos")),
    Reader("bibtex", recognition.is_bibtex, _lazy("bibtex")),
    Reader("csv", recognition.is_table, _lazy("tables")),
    # The same reader finds the separator, so this is only another name to ask for it by.
    Reader("tsv", lambda source: False, _lazy("tables")),
)
