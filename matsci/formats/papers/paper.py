"""A paper as it is put together, paragraph by paragraph, whatever file it comes from."""

import re
from dataclasses import replace
from pathlib import PurePath
from typing import Any, Literal
from urllib.parse import unquote

from matsci.documents import Document, Section
from matsci.formats.base import Source

Kind = Literal["title", "abstract", "body", "caption"]

MAX_HEADING_CHARACTERS = 200
SECTION_NUMBER = re.compile(
    r"[■’\ufffd] ?|(\d{1,2}(?:\.\d{1,2})*)(?:\. ?(?!\d)| \| | (?![a-z]))"
    r"|(?:[IVX]+|[A-H])\. (?![a-z])"
)
FIGURE_NAME = (
    r"(?:Supplementary |Extended Data )?(?i:fig(?:ure)?|table|scheme|chart)\.? ?"
    r"(?:S?\d+|[IVX]+\b)(?:\.\d+)?"
)
CAPTION = re.compile(
    rf"{FIGURE_NAME}(?: ?[.:|—–](?!\d)| (?:- |\(?a\b(?:[,–-] ?[b-z]\b)*\)? )?[A-Z]|$)"
)
_REFERENCES = (
    r"(?:notes (?:and|&) )?references?(?: (?:and|&) notes| cited| list)?|bibliography"
    r"|(?:literature|works) cited"
)
_USUAL_HEADINGS = re.compile(
    rf"{_REFERENCES}|abstract|introduction|background|experimental(?: (?:section|details|methods"
    r"|procedures?))?|(?:materials and )?methods|results(?: and discussions?)?|discussion"
    r"|conclusions?|acknowledge?ments?|appendix(?: \w)?|(?:figure )?(?:captions|legends)",
    re.IGNORECASE,
)
_TITLES = {"title": "Title", "abstract": "Abstract", "caption": "Captions"}


def heading_words(text: str) -> str:
    """A heading without its number, so that the same section has one name in every paper."""
    number = SECTION_NUMBER.match(text)
    words = text[number.end() if number else 0 :].strip(" .:")
    return words.replace(" ", "") if re.fullmatch(r"(?:\w ){4,}\w", words) else words


def is_usual_heading(text: str) -> bool:
    """A lower-case word is the end of a sentence, unless it is spaced out: "a b s t r a c t"."""
    return not re.match("[a-z]{2}", text) and bool(_USUAL_HEADINGS.fullmatch(heading_words(text)))


def without_marks(title: str) -> str:
    """A title without the signs at its end that point to footnotes."""
    return re.sub(r"\^\((?:\W|[a-z]\b){1,20}\)$", "", title).rstrip(" *∗⋆☆★†‡")


def is_references(heading: str) -> bool:
    return bool(re.fullmatch(_REFERENCES, heading_words(heading), re.IGNORECASE))


def numbered_level(heading: str) -> int | None:
    """2 for "3.1 Synthesis"."""
    number = SECTION_NUMBER.match(heading)
    return number[1].count(".") + 1 if number and number[1] else None


def find_doi(text: str) -> str:
    found = re.search(r"\b10\.\d{4,9}/[^\s\"]+", unquote(text))
    doi = found.group().rstrip(".,;") if found else ""
    return doi[:-1] if doi.endswith(")") and "(" not in doi else doi


def describe(title: str = "", doi: str = "", date: str = "", licence: str = "") -> dict[str, Any]:
    """A document's `meta`, without what is not known."""
    year = re.search(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)", date)
    meta = {"title": title, "doi": find_doi(doi), "year": year and int(year[0]), "licence": licence}
    return {key: value for key, value in meta.items() if value}


class Paper:
    """Gathers paragraphs under their headings, and leaves the reference list out."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.title = ""
        self._parts: list[str] = []
        self._length = 0
        self._has_references = False
        self._sections: list[Section] = []
        self._headings: list[tuple[int, str]] = []

    def heading(self, text: str, level: int = 1) -> None:
        """Start a section. With no text, only end the sections at this level and below."""
        level = numbered_level(text) or level
        outer = [] if (self.in_references or self.in_abstract) and text else self._headings
        if self.in_abstract and level > self._headings[-1][0]:
            return  # "Methods" within a structured abstract.
        self._headings = [heading for heading in outer if heading[0] < level]
        if words := heading_words(text):
            self._headings.append((level, words.capitalize() if is_usual_heading(text) else words))
        if self.in_references:
            self.note_references()

    def note_references(self) -> None:
        self.source.notes["reference lists left out"] += not self._has_references
        self._has_references = True

    def add(self, text: str, kind: Kind = "body") -> None:
        self.add_pages([(text, None)], kind)

    def add_pages(self, pieces: list[tuple[str, int | None]], kind: Kind = "body") -> None:
        """Add one paragraph, given as its text on each page."""
        text = "".join(piece for piece, _ in pieces)
        if not text or (kind == "body" and self.in_references):
            return
        if kind == "title":
            self.title = self.title or text
        if kind == "body" and self.in_abstract:
            kind = "abstract"
        title = _TITLES.get(kind) or " / ".join(words for _, words in self._headings)
        self._length += 2 * bool(self._parts)
        self._parts.append(text)
        for piece, page in pieces:
            section = Section(self._length, self._length + len(piece.rstrip()), title, kind, page)
            self._length += len(piece)
            last = self._sections[-1] if self._sections else None
            if last and (last.title, last.kind, last.page) == (title, kind, page):
                self._sections[-1] = replace(last, end=section.end)
            else:
                self._sections.append(section)

    @property
    def has_text(self) -> bool:
        """Whether there is anything to label but a title."""
        return any(section.kind != "title" for section in self._sections)

    def document(self, meta: dict[str, Any], name: str = "") -> Document:
        if not self.has_text:
            raise self.source.error("it has no abstract or body text. Is it the full paper?")
        return Document(
            name or PurePath(self.source.name).stem,
            "\n\n".join(self._parts),
            meta=describe(self.title) | meta,
            sections=tuple(self._sections),
        )

    @property
    def in_references(self) -> bool:
        return bool(self._headings) and is_references(self._headings[-1][1])

    @property
    def in_abstract(self) -> bool:
        return bool(self._headings) and self._headings[-1][1] == "Abstract"
