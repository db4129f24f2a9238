"""JATS, the XML of PubMed Central and of many publishers."""

import re
from collections.abc import Iterator

from matsci.documents import Document
from matsci.formats.base import Source
from matsci.formats.papers.markup import Role, Walk, roles
from matsci.formats.papers.paper import Paper, describe
from matsci.formats.papers.trees import Element, first, read_xml

_ROLES = roles(
    block="p sec list-item def-item disp-quote boxed-text statement ack app notes",
    spaced="break disp-formula term",
    sup="sup",
    sub="sub",
    math="math tex-math",
    caption="caption",
    table="table array",
    references="ref-list",
    skip="label object-id fn fn-group alt-text long-desc permissions attrib table-wrap-foot "
    "sec-meta kwd-group glossary bio",
)
_SECTIONS = ("sec", "ack", "app", "notes")


def read(source: Source) -> Iterator[Document]:
    articles = read_xml(source).xpath("//article[not(ancestor::article)]")
    if not articles:
        raise source.error("it has no <article>, so it is not JATS.")
    for article in articles:
        paper = _paper(source, article)
        meta = describe(
            doi=first(article, "front//article-id[@pub-id-type='doi']"),
            date=first(article, "front//pub-date/year", "front//copyright-year"),
            licence=first(
                article,
                "front//license/@href",
                "front//license/license_ref",
                "front//license//@href",
                "front//license",
            ),
        )
        if len(articles) == 1:
            yield paper.document(meta)
        elif paper.has_text:
            yield paper.document(meta, meta.get("doi", ""))
        else:
            source.notes["articles with no text left out"] += 1


def _paper(source: Source, article: Element) -> Paper:
    paper = Paper(source)
    walk = Walk(paper, _role)
    for title in article.xpath("(front//title-group/article-title)[1]"):
        paper.add(walk.line(title), "title")
    for abstract in article.xpath("front//abstract"):
        walk.read(abstract, "abstract")
    for part in article.xpath("body | back/* | floats-group | floats-wrap"):
        paper.heading("")
        walk.read(part)
    return paper


def _role(element: Element) -> Role:
    parent = element.getparent()
    if element.tag == "xref":
        is_citation = re.match(r"(?i)(?:b|bib|cr|cit|ref|r)[-_]?\d", element.get("rid", ""))
        kind = element.get("ref-type", "bibr" if is_citation else "")
        return (
            "cite"
            if kind in ("bibr", "ref")
            else "skip"
            if kind in ("fn", "aff", "table-fn", "author-notes")
            else "inline"
        )
    if element.tag == "title" and parent.tag != "caption":
        if parent.tag in _SECTIONS:
            return sum(1 for _ in element.iterancestors(*_SECTIONS))
        return "skip" if parent.tag == "abstract" else "block"
    if element.tag == "title":
        return "spaced"
    if element.tag == "tex-math" and parent.find("math") is not None:
        return "skip"
    return _ROLES.get(element.tag, "inline")
