"""What the first page and the file's properties say of the paper: its title, DOI and year."""

import re
from collections.abc import Iterable, Mapping
from itertools import takewhile

from matsci.formats.papers.paper import find_doi, is_usual_heading
from matsci.formats.papers.pdf.blocks import Block
from matsci.formats.papers.pdf.sorting import Body, is_reference_list

_IMPRINT = re.compile(
    r"©|\bCopyright\b|\w@\w+[\w.-]*\.[a-z]{2,3}\b|\bE-?mail\b|\bCorrespond(?:ing author|ence)"
    r"|\b(?:Received|Accepted|Published|Revised|Available online)\b.{0,25}\b(?:19|20)\d\d"
    r"|\b(?i:doi)\b|\bCite this\b|\bCitation:|Creative Commons|[Aa]ll rights reserved|\bISSN\b"
    r"|contributed equally|^Downloaded|Publisher.s Note"
    r"|^\W*\w?\W*(?:Department|Institute|School|College|Faculty) (?:of|for) "
)
_YEARS = (
    r"(?:Published|Available online)\D{0,20}(?:\d{1,2}\w{0,2} )?[A-Za-z. ]{0,12}(?:\d{1,2}, )?",
    r"(?:©|Copyright)\D{0,30}",
    r"(?:[Aa]ccepted|Dated)\D{0,20}(?:\d{1,2}\w{0,2} )?[A-Za-z. ]{0,12}(?:\d{1,2}, )?",
)
_YEAR = r"((?:19|20)\d\d)\b"


def find_title(
    blocks: list[Block], body: Body, stated: str, heads: Iterable[Block]
) -> Block | None:
    """The block that the properties name, or else the largest that is not the journal's name."""
    named = [b for b in blocks if b.page <= 2 and len(stated) > 15 and _key(b.text) == _key(stated)]
    journal = " ".join(_key(head.text) for head in heads)
    first = [block for block in blocks if block.page == blocks[0].page]
    opening = list(takewhile(lambda block: not block.text.endswith("."), first[:3]))
    candidates = named or [
        block
        for block in first
        if block.size > 1.1 * body.size or (block in opening and _is_bold_line(block, body))
        if block.top < 0.6 * block.page_height and len(block.lines) <= 6
        if len(block.text.split()) > 1 and not is_usual_heading(block.text)
        if not re.match(r"\d[\d.]* [A-Z]|(?:\w+ )?Journal of|Contents lists|www\.|http", block.text)
        if len(block.text) > 50 or not re.search(rf"{_key(block.text)}\d", journal)
    ]
    # A journal's name may be larger still, but it is short.
    long = [b for b in candidates if len(b.text.split()) > 3 and b.size > 1.3 * body.size]
    return max(long or candidates, key=lambda block: block.size, default=None)


def _is_bold_line(block: Block, body: Body) -> bool:
    is_other_font = block.size >= body.size and block.lines[0].font != body.font
    return is_other_font and len(block.lines) < 4


def is_imprint(text: str) -> bool:
    """Whether a short text is an address, a date or a licence."""
    return bool(_IMPRINT.search(text))


def stated_doi(file: bytes, properties: Mapping[str, str]) -> str:
    """From the file's properties, or from its XMP packet, which PDFium does not read."""
    packet = re.search(rb"prism:doi(?:>|=.)(?:doi:)?(10\.[^<\"'\s]{1,200})", file)
    found = map(find_doi, (*properties.values(), packet[1].decode("latin-1") if packet else ""))
    return next(filter(None, found), "")


def printed_doi(blocks: list[Block], heads: list[Block]) -> str:
    """A DOI in the text or in a reference is another paper's, so those are not looked at."""
    notes = [b for b in blocks if len(b.lines) < 12 and not is_reference_list(b)]
    lines = [line.text for block in (*heads, *notes) for line in block.lines]
    stated = [line for line in lines if re.match(r"(?i)\W*(?:doi|https?:|dx\.doi)", line)]
    in_margin = [block.text for block in (*heads, *blocks) if block.in_margin]
    cited = [block.text for block in notes if re.search("Cite this|Citation:|DOI:", block.text)]
    found = map(find_doi, (*in_margin, *stated, *cited))
    return next(filter(None, found), "")


def find_year(blocks: list[Block], heads: list[Block]) -> str:
    """The year of the journal's volume, or else of publication. A file's own date is neither."""
    notes = [b for b in blocks if len(b.lines) < 8 and not is_reference_list(b)]
    in_margin = (*heads, *(b for b in notes if b.in_margin and not b.text.endswith(".")))
    margins = " | ".join(block.text for block in in_margin if "ownload" not in block.text)
    page = " | ".join(b.text for b in (*notes, *heads) if is_imprint(b.text) or "Dated" in b.text)
    searches = [(rf"\({_YEAR}\)", margins), (rf"\b{_YEAR}[,;] ?\d", margins)]
    searches += [(lead + _YEAR, page) for lead in _YEARS] + [(rf" {_YEAR}", margins)]
    return next((found[1] for pattern, text in searches if (found := re.search(pattern, text))), "")


def _key(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())
