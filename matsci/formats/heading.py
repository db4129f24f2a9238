"""The DOI and title of a paper in a format that has no place for them but the top of its text."""

import re
from dataclasses import replace

from matsci.documents import Document
from matsci.formats.papers.paper import describe

_HEADING = re.compile(
    r"\s{0,9}(?:doi:? ?|https?://(?:dx\.)?doi\.org/)?(?P<doi>10\.\d{4,9}/\S{1,200})[ \t]*\r?\n"
    r"(?:(?P<title>[^\r\n]{0,300}[^.\s])[ \t]*\r?\n)?",
    re.IGNORECASE,
)


def with_heading(document: Document) -> Document:
    """A first line that is only a DOI names the paper. The next is its title, if not prose."""
    heading = _HEADING.match(document.text)
    if not heading:
        return document
    found = describe((heading["title"] or "").strip(), heading["doi"])
    return replace(document, meta={**found, **document.meta})
