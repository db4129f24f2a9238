"""Telling paper formats apart by their first bytes, without the libraries that read them."""

import re
import zipfile

from matsci.formats.base import Source
from matsci.formats.papers import columns

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_PROLOGUE = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+", re.I | re.S
)
_HTML_ROOTS = {"html", "head", "body", "meta", "title", "div", "p", "h1", "h2", "section", "main"}


def is_pdf(source: Source) -> bool:
    return re.match(rb"(?:\xef\xbb\xbf)?\s*%PDF-", source.start) is not None or (
        source.path.suffix.lower() == ".pdf" and b"%PDF-" in source.start[:1024]
    )


def is_office_file(source: Source) -> bool:
    return source.start.startswith((b"PK\x03\x04", _OLD_OFFICE))


def is_word(source: Source) -> bool:
    """Old and encrypted files count too, so that the reader can say how to save them."""
    return _holds(source, "word/document", "WordDocument") or _holds(source, "", "EncryptedPackage")


def is_excel(source: Source) -> bool:
    return _holds(source, "xl/workbook", "Workbook")


def is_elsevier(source: Source) -> bool:
    root = _root(source)
    if root == "full-text-retrieval-response":
        return True
    return root not in ("", "html") and bool(re.search("<ce:[a-z]", source.head))


def is_tei(source: Source) -> bool:
    return _root(source) in ("tei", "teicorpus")


def is_jats(source: Source) -> bool:
    root = _root(source)
    if root == "article":
        return bool(re.search(r"<(?:front|body|sec)[\s>]", source.head))
    return root not in ("", "html") and "<article-meta" in source.head


def is_html(source: Source) -> bool:
    root = _root(source)
    declared = root and re.search("<!doctype html", source.head[:1000], re.IGNORECASE)
    return bool(declared) or root in _HTML_ROOTS or (root == "article" and not is_jats(source))


def is_ris(source: Source) -> bool:
    return _has_lines(source, r"TY\s{1,3}- ?\w[\w ]*\s*$", r"[A-Z][A-Z0-9]\s{1,3}-")


def is_wos(source: Source) -> bool:
    return _has_lines(source, r"PT [A-Z]\s*$", r"(?:TI|AU|AB) \S+ \S")


def is_bibtex(source: Source) -> bool:
    entry = r"[ \t]*@[A-Za-z]+\s*[{(][^\r\n=]{0,200},\s*[\w-]+\s*="
    return _has_lines(source, entry)


def is_table(source: Source) -> bool:
    """By its name, or by a header with the usual names over rows of the same width."""
    head, suffix = source.head, source.path.suffix.lower()
    if not head or suffix == ".csv":
        return bool(head)
    is_likely = suffix == ".tsv" or source.columns or columns.has_usual_name(head)
    if not is_likely or re.match(r"[{\[<]|#FORMAT=|-DOCSTART-", head):
        return False
    rows = columns.first_rows(head, columns.find_delimiter(head, source.columns))
    index = columns.find_header(rows, source.columns)[1]
    header, body = rows[index], [row for row in rows[index + 1 :] if any(row)]
    found = columns.positions(header, source.columns)
    # CoNLL is a table too, but no row of it holds several words in a cell.
    has_phrases = any(len(cell.split()) > 3 for row in body if len(row) > 1 for cell in row)
    if suffix == ".tsv":
        return has_phrases or "title" in found or (len(header) == 1 and "text" in found)
    # The last row may be cut off where the head ends.
    is_even = sum(len(row) >= len(header) for row in body) >= max(0.8 * (len(body) - 1), 1)
    is_named = len(found) > 1 or ("text" in found and index == 0)
    return len(header) > 1 and is_even and has_phrases and is_named


def _root(source: Source) -> str:
    """The first element's name, if the file starts as XML or HTML does."""
    head = source.head
    prologue = _PROLOGUE.match(head)
    root = re.match(r"<(?:[\w-]+:)?([\w-]+)[\s>/]", head[prologue.end() if prologue else 0 :])
    return root[1].lower() if root else ""


def _has_lines(source: Source, *patterns: str) -> bool:
    head = re.sub(r"\r\n?", "\n", source.head[:20_000])
    return all(re.search(f"^{pattern}", head, re.MULTILINE) for pattern in patterns)


def _holds(source: Source, part: str, stream: str) -> bool:
    """Whether an Office file has this part (the zip formats) or this stream (the old ones)."""
    if source.start.startswith(_OLD_OFFICE):
        return f"{stream}\0".encode("utf-16-le") in source.data
    if not (part and is_office_file(source)):
        return False
    try:
        with zipfile.ZipFile(source.path) as archive:
            return any(name.startswith(part) for name in archive.namelist())
    except zipfile.BadZipFile:
        return (
            source.path.suffix.lower() == {"word/document": ".docx", "xl/workbook": ".xlsx"}[part]
        )
