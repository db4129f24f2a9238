"""Reading a PDF's pages, and refusing one that holds no text."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from threading import Lock

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from matsci.documents import Document
from matsci.formats.base import Source, count
from matsci.formats.papers.limits import MAX_PAGE_CHARACTERS, MAX_PDF_PAGES
from matsci.formats.papers.paper import Paper, describe, without_marks
from matsci.formats.papers.pdf import front
from matsci.formats.papers.pdf.blocks import (
    Block,
    find_blocks,
    in_reading_order,
    running_heads,
    usual_spacing,
)
from matsci.formats.papers.pdf.captions import take_captions
from matsci.formats.papers.pdf.hyphens import Hyphens
from matsci.formats.papers.pdf.lines import Line, find_lines
from matsci.formats.papers.pdf.outline import Outline
from matsci.formats.papers.pdf.paragraphs import whole
from matsci.formats.papers.pdf.sorting import Body, running_text
from matsci.formats.papers.pdf.words import UNREADABLE, read_words

_Page = tuple[list[Line], float]
"""A page's lines and its height."""

_OCR = "Run it through OCR first, or import the paper's HTML or XML."
_MAX_STAMP_CHARACTERS = 300
_PDFIUM = Lock()
"""PDFium may be in use in only one thread at a time."""


def read(source: Source) -> Iterator[Document]:
    with _PDFIUM:
        pages, properties = _load(source)
    spacing = usual_spacing(lines for lines, _ in pages)
    blocks = [
        block
        for number, (lines, height) in enumerate(pages, 1)
        for block in find_blocks(lines, number, height, spacing)
    ]
    running = running_heads(blocks)
    heads = [block for block in blocks if block in running]
    blocks = [block for block in blocks if block not in running]
    _check_legible(source, blocks)
    body = Body.of(blocks)
    title = front.find_title(blocks, body, properties.get("Title", ""), heads)
    paper = _paper(source, blocks, body, title)
    first = [block for block in blocks if block.page == (title or blocks[0]).page]
    doi = front.stated_doi(source.data, properties) or front.printed_doi(first, heads)
    document = paper.document(describe(doi=doi, date=front.find_year(first, heads)))
    undefined = document.text.count(UNREADABLE)
    count(source.notes, f"characters that a PDF does not define, shown as {UNREADABLE}", undefined)
    yield document


def _paper(source: Source, blocks: list[Block], body: Body, title: Block | None) -> Paper:
    paper = Paper(source)
    hyphens = Hyphens(line.text for block in blocks for line in block.lines)
    if title:
        paper.add_pages([(without_marks(whole(title).text(hyphens)), title.page)], "title")
    outline = Outline(paper, body, hyphens, title.page if title else None)
    for page in _by_page(blocks):
        captions, others = take_captions([block for block in page if block is not title], body)
        text = running_text(others, body)
        left_out = sum(len(block.lines) for block in set(others) - set(text))
        count(source.notes, "lines in figures, tables and equations left out", left_out)
        for block in in_reading_order(text):
            outline.add_text(block)
        outline.add_captions(in_reading_order(captions))
    outline.finish()
    return paper


def _by_page(blocks: list[Block]) -> Iterator[list[Block]]:
    return (list(page) for _, page in groupby(blocks, lambda block: block.page))


def _load(source: Source) -> tuple[list[_Page], dict[str, str]]:
    try:
        with closing(pdfium.PdfDocument(source.data)) as file:
            if len(file) > MAX_PDF_PAGES:
                cause = f"it has {len(file):,} pages, and the limit is {MAX_PDF_PAGES:,}"
                raise source.error(f"{cause}. Split it.")
            pages = []
            for page in file:
                pages.append(_page(source, page))
                source.watch(len(pages) / len(file))
            names = ("doi", "Subject", "Title")
            return pages, {name: file.get_metadata_value(name) for name in names}
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise source.error("it is protected by a password. Save a copy without one.") from None
        raise source.error("this PDF is damaged or cut short. Download it again.") from None


def _page(source: Source, page: pdfium.PdfPage) -> _Page:
    with closing(page), closing(page.get_textpage()) as text:
        length = text.count_chars()
        if length > MAX_PAGE_CHARACTERS:
            raise source.error(
                f"a page has more than the limit of {MAX_PAGE_CHARACTERS:,} characters."
            )
        # A scan's only text may be a library's stamp.
        if length < _MAX_STAMP_CHARACTERS and _is_picture(page):
            source.notes["scanned pages with no text left out"] += 1
            return [], page.get_height()
        words, height = read_words(page, text)
        return find_lines(words), height


def _is_picture(page: pdfium.PdfPage) -> bool:
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > 0.75 * page.get_width() * page.get_height())


def _check_legible(source: Source, blocks: list[Block]) -> None:
    text = "".join(block.text for block in blocks)
    if not text.strip():
        raise source.error(f"it holds no text, so it is probably a scan. {_OCR}")
    if len(re.findall(f"[{UNREADABLE}\ue000-\uf8ff]", text)) > 0.2 * len(text):
        raise source.error(f"its fonts do not say which letters they draw. {_OCR}")
