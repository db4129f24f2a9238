"""One document for each record of a table or a reference manager's export."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePath

from matsci.documents import Document
from matsci.formats.base import Source
from matsci.formats.papers.paper import Paper, describe
from matsci.formats.papers.scripts import clean, render, tagged_runs

Record = Mapping[str, str]
"""Any of "text", "title", "doi", "year", "licence" and "id"."""

_NO_ABSTRACT = re.compile(
    r"\[?no abstract(?: available)?\.?\]?|#?n/?a|nan|null|none|-|#(?:name\?|ref!|value!)", re.I
)
_NOTICE = re.compile(
    r"(?<=[.!?])\s*(?:Copyright )?(?:© ?|\([Cc]\) (?=\d+ [A-Z][a-z]))(?=(?:19|20)\d\d\b|The Author)"
)
_MAX_NOTICE_CHARACTERS = 250


def documents(source: Source, records: Iterable[Record], unit: str) -> Iterator[Document]:
    """`unit` is what the file's records are called in messages, such as "rows"."""
    found = False
    for number, record in enumerate(records, 1):
        paper = Paper(source)
        abstract, notice = _without_notice(record.get("text", ""))
        for paragraph in re.split(r"\n[ \t\r]*\n", abstract):
            text = render(tagged_runs(paragraph))
            paper.add("" if _NO_ABSTRACT.fullmatch(text) else text, "abstract")
        if not paper.has_text:
            source.notes[f"{unit} with no abstract left out"] += 1
            continue
        found = True
        meta = describe(
            render(tagged_runs(record.get("title", ""))),
            record.get("doi", ""),
            record.get("year", ""),
            clean(record.get("licence", "")),
        )
        if notice:
            meta["copyright"] = clean(notice)
            source.notes["copyright notices moved from the abstract to its details"] += 1
        name = clean(record.get("id", "")) or meta.get("doi")
        yield paper.document(meta, name or f"{PurePath(source.name).stem}-{number}")
    if not found:
        raise source.error(f"it has no {unit} with an abstract. Export it again, with abstracts.")


def _without_notice(abstract: str) -> tuple[str, str]:
    """Scopus and Web of Science end an abstract with "© 2021 ...", which nobody wants to label."""
    notice = _NOTICE.search(abstract, max(len(abstract) - _MAX_NOTICE_CHARACTERS, 0))
    return (abstract[: notice.start()], abstract[notice.start() :]) if notice else (abstract, "")
