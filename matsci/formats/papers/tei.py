"""TEI, as GROBID writes it."""

from collections.abc import Iterator

from matsci.documents import Document
from matsci.formats.base import Source
from matsci.formats.papers.markup import Role, Walk, roles
from matsci.formats.papers.paper import Paper, describe
from matsci.formats.papers.trees import Element, first, read_xml

_ROLES = roles(
    block="p div ab item",
    spaced="s lb formula",
    math="math",
    caption="figDesc",
    table="table",
    references="listBibl",
    skip="label note fw",
)


def read(source: Source) -> Iterator[Document]:
    papers = read_xml(source).xpath("//TEI | //tei")
    if not papers:
        raise source.error("it has no <TEI> element, so it is not TEI.")
    for root in papers:
        paper = Paper(source)
        walk = Walk(paper, _role)
        for title in root.xpath("(teiHeader//titleStmt/title)[1]"):
            paper.add(walk.line(title), "title")
        for abstract in root.xpath("teiHeader//abstract"):
            walk.read(abstract, "abstract")
        for part in root.xpath("text/body | text/back/*"):
            paper.heading("")
            walk.read(part)
        yield paper.document(
            describe(
                doi=first(root, "teiHeader//idno[@type='DOI' or @type='doi']"),
                date=first(
                    root,
                    "teiHeader//date[@type='published']/@when",
                    "teiHeader//publicationStmt/date",
                ),
                licence=first(root, "teiHeader//licence/@target", "teiHeader//licence"),
            )
        )


def _role(element: Element) -> Role:
    match element.tag:
        case "head" if element.getparent().tag == "div":
            # GROBID does not nest sections. Their numbers give the level.
            return element.get("n", "").rstrip(".").count(".") + 1
        case "head":
            return "skip"
        case "ab" | "p" if "caption" in element.get("type", "").lower():
            return "caption"
        case "ref" if element.get("type") == "bibr":
            return "cite"
        case "ref" if element.get("type") == "foot":
            return "skip"
        case "hi" if "sup" in element.get("rend", ""):
            return "sup"
        case "hi" if "sub" in element.get("rend", ""):
            return "sub"
    return _ROLES.get(element.tag, "inline")
