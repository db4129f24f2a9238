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
from matsci.formats.papers.paper import (
    CAPTION,
    MAX_HEADING_CHARACTERS,
    Paper,
    describe,
    is_usual_heading,
)
from matsci.formats.papers.scripts import SYMBOL_FONT
from matsci.formats.papers.trees import Element, check_size, first, parse_xml

_ROLES = roles(
    spaced="tab br cr",
    math="oMath",
    skip="pPr rPr sdtPr del moveFrom Fallback",
)
_CITATION_FIELD = re.compile("CITATION|EN.CITE")
_SHIFTS: dict[str, Role] = {"superscript": "sup", "subscript": "sub"}


def read(source: Source) -> Iterator[Document]:
    body, style_sheet, properties = _parts(source)
    styles = {style.get("styleId"): style for style in style_sheet.iter("style")}
    _mark_citations(body)
    _settle_text(body)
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
            main = next(name for name in names if re.fullmatch(r"word/document\d?\.xml", name))
            parts = []
            for name in (main, "word/styles.xml", "docProps/core.xml"):
                check_size(source, archive.getinfo(name).file_size if name in names else 0)
                parts.append(archive.read(name).decode("utf-8-sig") if name in names else "<none/>")
    except (
        zipfile.BadZipFile,
        zlib.error,
        StopIteration,
        RuntimeError,
        UnicodeDecodeError,
        EOFError,
    ):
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
        elif element.tag != "t":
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
        # Authors also use tables to frame a box of text, or figures with their captions.
        cells = [text for cell in element.xpath("tr/tc") if (text := first(cell, "."))]
        return "table" if len(cells) > 1 and not all(map(CAPTION.match, cells)) else "block"
    if element.tag != "r":
        return _ROLES.get(element.tag, "inline")
    if element.xpath("rPr/vanish[not(@val='0' or @val='false')]"):
        return "skip"
    if element.get("citation"):
        return "cite"
    shift = element.find("rPr/vertAlign")
    if shift is None and (named := element.find("rPr/rStyle")) is not None:
        shift = styles.get(named.get("val"), element).find("rPr/vertAlign")
    if shift is not None:
        return _SHIFTS.get(shift.get("val"), "inline")
    # Text may also be raised by hand, in half points. Slight shifts only adjust the line.
    raised = element.xpath("number(rPr/position/@val)")
    return "sup" if raised >= 5 else "sub" if raised <= -4 else "inline"


def _paragraph_role(paragraph: Element, styles: dict[str, Element]) -> Role:
    style_id = first(paragraph, "pPr/pStyle/@val")
    style = styles.get(style_id, paragraph)
    name = (first(style, "name/@val") or style_id).lower()
    text = first(paragraph, ".")
    if len(text) > MAX_HEADING_CHARACTERS and name.startswith("heading"):
        return "block"  # A heading's style was left on, and a heading is not labelled.
    if text and (level := re.fullmatch(r"heading ?([1-9])", name)):
        return int(level[1])
    outline = first(paragraph, "pPr/outlineLvl/@val") or first(style, "pPr/outlineLvl/@val")
    if (
        0 < len(text) <= MAX_HEADING_CHARACTERS
        and re.fullmatch("[0-8]", outline)
        and "title" not in name
    ):
        return int(outline) + 1
    if is_usual_heading(text):
        return 1
    if re.search(r"bibliography|references|^toc ?\d|author|affiliation|address", name):
        return "skip"
    if re.search(r"caption|legend|(?:table|figure|scheme|chart).?title", name) or CAPTION.match(
        text
    ):
        return "caption"
    if re.search(r"(?<!sub)title$", name):
        return "title"
    if "abstract" in name:
        return "abstract"
    # Many authors make a heading by setting a short line in bold.
    not_bold = paragraph.xpath(
        ".//r[normalize-space(t)][not(rPr/b[not(@val='0' or @val='false')])]"
    )
    if not not_bold and 0 < len(text) <= MAX_HEADING_CHARACTERS and not text.endswith("."):
        is_first = not paragraph.xpath("preceding-sibling::p[normalize-space()][1]")
        return "title" if is_first else 2
    return "block"
