"""BibTeX, as Scopus, Web of Science and Zotero write it."""

import logging
import re
from collections.abc import Iterator

import bibtexparser
from bibtexparser.middlewares import ResolveStringReferencesMiddleware
from bibtexparser.model import Entry, ParsingFailedBlock

from matsci.documents import Document
from matsci.formats.base import Source
from matsci.formats.papers.abstracts import Record, documents
from matsci.formats.papers.latex import text_to_tagged

# The libraries log what is reported here as one error.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)

# After a missing comma, the library takes the next field for more of this one.
_NEXT_FIELD = re.compile(r'[}"][ \t]*\r?\n\s*[\w-]{2,}\s*=\s*(?:[{"]|\d{4}\b)')
_BROKEN = "this entry is broken. Check its braces and commas."


def read(source: Source) -> Iterator[Document]:
    return documents(source, _records(source), "entries")


def _records(source: Source) -> Iterator[Record]:
    steps = [ResolveStringReferencesMiddleware()]
    for block in bibtexparser.parse_string(source.text, parse_stack=steps).blocks:
        line = (block.start_line or 0) + 1
        # Exports repeat keys and fields. The library sets those entries aside, but they are whole.
        while isinstance(block, ParsingFailedBlock):
            if block.ignore_error_block is None:
                raise source.error(_BROKEN, line)
            block = block.ignore_error_block
        if isinstance(block, Entry):
            if any(_NEXT_FIELD.search(field.value) for field in block.fields):
                raise source.error(_BROKEN, line)
            try:
                yield _record(block)
            except (RecursionError, IndexError, AttributeError, TypeError, ValueError, KeyError):
                raise source.error(
                    "this entry's LaTeX cannot be read. Check its braces.", line
                ) from None


def _record(entry: Entry) -> Record:
    fields = {field.key.lower(): _unwrapped(field.value) for field in reversed(entry.fields)}
    return {
        "id": entry.key,
        "text": text_to_tagged(fields.get("abstract", "")),
        "title": text_to_tagged(fields.get("title", "")),
        "doi": re.sub(r"[\\{}]", "", fields.get("doi", "")),
        "year": fields.get("year") or fields.get("date", ""),
        "licence": text_to_tagged(fields.get("copyright", "")),
    }


def _unwrapped(value: str) -> str:
    return value[1:-1] if value[:1] + value[-1:] in ("{}", '""') else value
