"""Telling paper formats apart by their first bytes, without the libraries that read them."""

import io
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
    return re.match(rb"(?:\xef\xbb\xbf)?\s*%PDF-", source.data[:1024]) is not None


def is_office_file(source: Source) -> bool:
    return source.data.startswith((b"PK\x03\x04", _OLD_OFFICE))


def is_word(source: Source) -> bool:
    """Old and encrypted files count too, so that the reader can say how to save them."""
    return _holds(source, "word/document", "WordDocument") or _holds(source, "", "EncryptedPackage")


def is_excel(source: Source) -> bool:
    return _holds(source, "xl/workbook", "Workbook")


def is_elsevier(source: Source) -> bool:
    root = _root(source)
    if root == "full-text-retrieval-response":
        return True
    return root not in ("", "html") and bool(re.search("<ce:[a-z]", _head(source)))


def is_tei(source: Source) -> bool:
    return _root(source) in ("tei", "teicorpus")


def is_jats(source: Source) -> bool:
    root = _root(source)
    if root == "article":
        return bool(re.search(r"<(?:front|body|sec)[\s>]", _head(source)))
    return root not in ("", "html") and "<article-meta" in _head(source)


def is_html(source: Source) -> bool:
    root = _root(source)
    declared = root and re.search("<!doctype html", _head(source)[:1000], re.IGNORECASE)
    return bool(declared) or root in _HTML_ROOTS or (root == "article" and not is_jats(source))


def is_ris(source: Source) -> bool:
    return _has_lines(source, r"TY  ?- ?\w+\s*$", r"[A-Z][A-Z0-9]  ?-")


def is_wos(source: Source) -> bool:
    return _has_lines(source, r"PT [A-Z]\s*$", r"(?:TI|AU|AB) \S+ \S")


def is_bibtex(source: Source) -> bool:
    entry = r"[ \t]*@[A-Za-z]+\s*[{(][^\r\n=]{0,200},\s*[\w-]+\s*="
    return _has_lines(source, entry)


def is_table(source: Source) -> bool:
    head = _head(source)
    if re.match(r"\s*(?:[{\[<]|#FORMAT=|-DOCSTART-)", head) or not head.strip():
        return False
    suffix = source.path.suffix.lower()
    rows = columns.first_rows(head, columns.find_delimiter(head, source.columns))
    index = columns.find_header(rows, source.columns)[1]
    header, body = rows[index], [row for row in rows[index + 1 :] if any(row)]
    found = columns.positions(header, source.columns)
    # CoNLL is a table too, but no row of it holds several words in a cell.
    has_phrases = any(len(cell.split()) > 3 for row in body if len(row) > 1 for cell in row)
    if suffix == ".csv" or (suffix == ".tsv" and (has_phrases or "title" in found)):
        return True
    if suffix == ".tsv" and len(header) == 1:
        return "text" in found
    is_even = sum(len(row) >= len(header) for row in body) > 0.8 * len(body)
    return (
        len(header) > 1
        and is_even
        and has_phrases
        and (len(found) > 1 or "text" in found and index == 0)
    )


def _head(source: Source) -> str:
    return "" if is_office_file(source) or is_pdf(source) else source.text[:100_000]


def _root(source: Source) -> str:
    """The first element's name, if the file starts as XML or HTML does."""
    head = _head(source)
    prologue = _PROLOGUE.match(head)
    root = re.match(r"<(?:[\w-]+:)?([\w-]+)[\s>/]", head[prologue.end() if prologue else 0 :])
    return root[1].lower() if root else ""


def _has_lines(source: Source, *patterns: str) -> bool:
    head = re.sub(r"\r\n?", "\n", _head(source)[:20_000])
    return all(re.search(f"^{pattern}", head, re.MULTILINE) for pattern in patterns)


def _holds(source: Source, part: str, stream: str) -> bool:
    """Whether an Office file has this part (the zip formats) or this stream (the old ones)."""
    if source.data.startswith(_OLD_OFFICE):
        return f"{stream}\0".encode("utf-16-le") in source.data
    if not (part and is_office_file(source)):
        return False
    try:
        return any(
            name.startswith(part) for name in zipfile.ZipFile(io.BytesIO(source.data)).namelist()
        )
    except zipfile.BadZipFile:
        return False
