"""A paper saved as a web page."""

import re
from collections.abc import Iterator

from matsci.documents import Document
from matsci.formats.base import Source
from matsci.formats.papers.markup import Role, Walk, roles
from matsci.formats.papers.paper import CAPTION, Paper, describe, is_usual_heading
from matsci.formats.papers.scripts import render, tagged_runs
from matsci.formats.papers.trees import Element, first, parse_html

_ROLES = roles(
    block="p div section article main header li dd dt blockquote pre tr td ul ol center hr",
    spaced="br",
    sup="sup",
    sub="sub",
    math="math",
    caption="figcaption caption",
    skip="head title script style noscript template nav aside footer button select textarea svg "
    "iframe dialog mjx-math",
)
_MARKED: dict[Role, str] = {
    "references": "references|ref-?list|bibliography|doc-endnotes",
    "skip": r"navigation|navbar|breadcrumbs?|cookies?(?:-\w+)?|authors|author-(?:list|group)"
    "|affiliations?",
    "caption": "caption",
    "abstract": "abstract",
}
_TO_REFERENCE = re.compile(
    r"#\S*(?:ref|bib|cit)|#(?:b|r|cr)\d|bibr|biblioref|\bref\d", re.IGNORECASE
)
_SHIFT = re.compile(r"vertical-align: *(sup|sub)|^(sup|sub)(?:script|erscript)?$")


def read(source: Source) -> Iterator[Document]:
    root = parse_html(source)
    content = _content(root)
    for caption in content.xpath(".//table/caption"):
        caption.getparent().addprevious(caption)
    title = render(tagged_runs(_meta(root, "citation_title", "dc.title")))
    # A site may set its own name as a first-level heading too.
    headlines = list(content.iter("h1"))
    named = [each for each in headlines if title and first(each, ".")[:15] == title[:15]]
    headline = next(iter(named or headlines), None)
    if headline is not None and is_usual_heading(first(headline, ".")):
        headline = None
    paper = Paper(source)

    def role(element: Element) -> Role:
        return "title" if element is headline else _role(element)

    Walk(paper, role).read(content)
    yield paper.document(
        describe(
            title or paper.title or first(root, "//title"),
            _meta(root, "citation_doi", "prism.doi", "dc.identifier"),
            _meta(root, "citation_publication_date", "citation_date", "citation_year", "dc.date"),
            first(
                root, "//*[@rel='license']/@href", "//a/@href[contains(., 'creativecommons.org/')]"
            ),
        )
    )


def _content(root: Element) -> Element:
    """The part of the page that holds the paper, without the site around it."""
    prose = sum(map(_length, root.iter("p")))
    for tag in ("article", "main"):
        for part in root.xpath(f"//{tag}[not(ancestor::{tag})]"):
            if sum(map(_length, part.iter("p"))) > 0.6 * prose:
                return part
    return root


def _length(element: Element) -> int:
    return int(element.xpath("string-length(normalize-space())"))


def _meta(root: Element, *names: str) -> str:
    found = {meta.get("name", "").lower(): meta.get("content", "") for meta in root.iter("meta")}
    return next((found[name] for name in names if found.get(name)), "")


def _role(element: Element) -> Role:
    tag, classes = element.tag, element.get("class", "")
    if re.fullmatch("h[1-6]", tag):
        return int(tag[1])
    if tag == "a":
        target = f"{element.get('href', '')} {classes} {element.get('role', '')}"
        return "cite" if _TO_REFERENCE.search(target) else "inline"
    if shift := _SHIFT.search(element.get("style", "")) or _SHIFT.search(classes):
        return "sup" if "sup" in shift.groups() else "sub"
    if tag == "table":
        return "block" if _lays_out_page(element) else "table"
    if tag == "header" and element.getparent().tag == "body" and element.find(".//h1") is None:
        return "skip"
    # A formula is drawn once for the eye and given once more as MathML.
    is_drawing = tag in ("span", "nobr") and element.get("aria-hidden") == "true"
    if is_drawing or re.search("sr-only|visually-hidden|MathJax_Preview", classes):
        return "skip"
    if tag in ("li", "p") and _is_only_links(element):
        return "skip"
    role = _ROLES.get(tag, "inline")
    if role == "block" and element.attrib:
        names = f"{classes} {element.get('id', '')} {element.get('role', '')}"
        for marked, words in _MARKED.items():
            # A wrapper round the whole paper may have a class such as "has-references".
            if re.search(rf"(?i)(?:^|[ _-])(?:{words})(?: |$)", names) and not _is_wrapper(element):
                return marked
    return role


def _is_only_links(element: Element) -> bool:
    """Menus and buttons, such as "Download PDF"."""
    return not element.xpath(".//text()[normalize-space()][not(ancestor::a[@href])][1] or .//math")


def _is_wrapper(element: Element) -> bool:
    return bool(element.xpath(".//h1 or count(.//h2) > 1"))


def _lays_out_page(table: Element) -> bool:
    has_prose = any(
        _length(cell) > 300 or CAPTION.match(first(cell, ".")) for cell in table.iter("td")
    )
    return table.find(".//th") is None and (has_prose or bool(table.xpath(".//h1 | .//h2")))
