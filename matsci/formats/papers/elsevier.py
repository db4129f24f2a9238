"""Elsevier's full-text XML, alone or as its article service returns it."""

import re
from collections.abc import Iterator

from matsci.documents import Document
from matsci.formats.base import Source
from matsci.formats.papers.markup import Role, Walk, roles
from matsci.formats.papers.paper import Paper, describe
from matsci.formats.papers.scripts import clean
from matsci.formats.papers.trees import Element, first, read_xml

_ROLES = roles(
    block="para simple-para section list-item def-description",
    spaced="hsp vsp br formula def-term",
    sup="sup",
    sub="inf",
    math="math",
    caption="caption",
    table="tgroup",
    references="bibliography further-reading",
    skip="label footnote table-footnote legend alt-text nomenclature biography",
)
_GLYPHS = {"sbnd": "–", "dbnd": "=", "tbnd": "≡", "rad": "•"}


def read(source: Source) -> Iterator[Document]:
    root = read_xml(source)
    for glyph in root.iter("glyph"):
        glyph.text = _GLYPHS.get(glyph.get("name"), "\ufffd")
    paper = Paper(source)
    walk = Walk(paper, _role)
    for title in root.xpath("(//head/title | //simple-head/title)[1]") or root.xpath(
        "//coredata/title"
    ):
        paper.add(walk.line(title), "title")
    for abstract in root.xpath("//abstract[not(@class='graphical')]") or root.xpath(
        "//coredata/description"
    ):
        walk.read(abstract, "abstract")
    for part in root.xpath("//body/* | //tail/* | //simple-tail/*") + root.xpath("//floats"):
        paper.heading("")
        walk.read(part)
    if not root.xpath("//body"):
        # Older papers come as one unmarked text, and those without access as an abstract.
        if raw := clean(first(root, "//rawtext")):
            paper.add(raw)
        else:
            source.notes["papers with an abstract but no full text"] += 1
    yield paper.document(
        describe(
            doi=first(root, "//coredata/doi", "//item-info/doi", "//meta/doi"),
            date=first(root, "//coredata/coverDate", "//item-info/copyright/@year"),
            licence=first(root, "//coredata/openaccessUserLicense"),
        )
    )


def _role(element: Element) -> Role:
    if element.tag == "section-title":
        return max(1, sum(1 for _ in element.iterancestors("section")))
    if element.tag in ("cross-ref", "cross-refs"):
        target = element.get("refid", "").lower()
        if re.match(r"b[bir]*\d|bib|ref?\d", target):
            return "cite"
        return "skip" if target.startswith("fn") else "inline"
    return _ROLES.get(element.tag, "inline")
