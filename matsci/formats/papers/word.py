"""Word manuscripts (.docx), with tracked changes accepted."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial

from matsci.documents import Document
from matsci.formats.base import Source
from matsci.formats.papers.markup import Role, Walk, roles
from matsci.formats.papers.paper import CAPTION, Paper, describe, is_usual_heading
from matsci.formats.papers.scripts import SYMBOL_FONT
from matsci.formats.papers.trees import Element, check_size, first, parse_xml

_ROLES = roles(
    spaced="tab br cr",
    math="oMath",
    skip="pPr rPr sdtPr del moveFrom instrText Fallback",
)
_CITATION_FIELD = re.compile("CITATION|EN.CITE")
_SHIFTS: dict[str, Role] = {"superscript": "sup", "subscript": "sub"}


def read(source: Source) -> Iterator[Document]:
    body, style_sheet, properties = _parts(source)
    styles = {style.get("styleId"): style for style in style_sheet.iter("style")}
    _settle_text(body)
    _mark_citations(body)
    paper = Paper(source)
    Walk(paper, partial(_role, styles=styles)).read(body)
    opening = " ".join(first(paragraph, ".") for paragraph in body.xpath("body/p[position() < 15]"))
    stated = re.search(r"(?:^| )DOI:? ?(\S+)", opening)
    yield paper.document(
        describe(
            paper.title or first(properties, "title"),
            first(properties, "identifier") or (stated[1] if stated else ""),
        )
    )


def _parts(source: Source) -> list[Element]:
    """The text, the styles and the properties. Only the text must be there."""
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            names = archive.namelist()
            main = [name for name in names if re.fullmatch(r"word/document\d?\.xml", name)][0]
            parts = []
            for name in (main, "word/styles.xml", "docProps/core.xml"):
                check_size(source, archive.getinfo(name).file_size if name in names else 0)
                parts.append(archive.read(name).decode("utf-8-sig") if name in names else "<none/>")
    except (zipfile.BadZipFile, zlib.error, IndexError, RuntimeError, UnicodeDecodeError, EOFError):
        raise source.error(
            "it is an old, damaged or password-protected Office file. "
            "Save it as .docx or .xlsx, with no password."
        ) from None
    return [parse_xml(source, part) for part in parts]


def _settle_text(body: Element) -> None:
    """Leave text only where Word shows it, and as Word shows it."""
    for element in body.iter():
        element.tail = None
        if element.tag == "noBreakHyphen":
            element.text = "-"
        elif element.tag == "sym" and re.fullmatch("[0-9A-Fa-f]{2,4}", element.get("char", "")):
            is_symbol = element.get("font") == "Symbol"
            element.text = (
                chr(0xF000 + int(element.get("char")[-2:], 16)) if is_symbol else "\ufffd"
            )
        elif element.tag not in ("t", "instrText"):
            element.text = None
    # In the Symbol font "mm" is stored where the reader sees "μm".
    for text in body.xpath("//r[rPr/rFonts/@ascii='Symbol']/t"):
        text.text = (text.text or "").translate(SYMBOL_FONT)


def _mark_citations(body: Element) -> None:
    """Mark the runs that Zotero, Mendeley, EndNote or Word itself put in as citations."""
    for paragraph in body.iter("p"):
        fields: list[str] = []
        for run in paragraph.iter("r"):
            for part in run:
                if part.get("fldCharType") == "begin":
                    fields.append("")
                elif fields and part.get("fldCharType") == "end":
                    fields.pop()
                elif fields and part.tag == "instrText":
                    fields[-1] = (fields[-1] + (part.text or ""))[:100]
            if any(map(_CITATION_FIELD.search, fields)):
                run.set("citation", "yes")


def _role(element: Element, styles: dict[str, Element]) -> Role:
    if element.tag == "p":
        return _paragraph_role(element, styles)
    if element.tag == "tbl":
        # A table of one cell is a box of text, or a figure with its caption.
        return "table" if len(element.xpath("tr/tc")) > 1 else "block"
    if element.tag != "r":
        return _ROLES.get(element.tag, "inline")
    if element.get("citation"):
        return "cite"
    shift = element.find("rPr/vertAlign")
    if shift is None and (named := element.find("rPr/rStyle")) is not None:
        shift = styles.get(named.get("val"), element).find("rPr/vertAlign")
    return "inline" if shift is None else _SHIFTS.get(shift.get("val"), "inline")


def _paragraph_role(paragraph: Element, styles: dict[str, Element]) -> Role:
    style_id = first(paragraph, "pPr/pStyle/@val")
    style = styles.get(style_id, paragraph)
    name = (first(style, "name/@val") or style_id).lower()
    text = first(paragraph, ".")
    if text and (level := re.fullmatch(r"heading ?([1-9])", name)):
        return int(level[1])
    if text and re.fullmatch("[0-8]", outline := first(style, "pPr/outlineLvl/@val")):
        return int(outline) + 1
    if is_usual_heading(text):
        return 1
    if re.search(r"bibliography|references|^toc ?\d|author|affiliation|address", name):
        return "skip"
    if re.search(r"(?<!sub)title$", name):
        return "title"
    if "caption" in name or CAPTION.match(text):
        return "caption"
    if "abstract" in name:
        return "abstract"
    # Many authors make a heading by setting a short line in bold.
    not_bold = paragraph.xpath(
        ".//r[normalize-space(t)][not(rPr/b[not(@val='0' or @val='false')])]"
    )
    if not not_bold and 0 < len(text) < 200 and not text.endswith("."):
        is_first = not paragraph.xpath("preceding-sibling::p[normalize-space()][1]")
        return "title" if is_first else 2
    return "block"
