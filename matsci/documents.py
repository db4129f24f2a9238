"""Documents as they are imported and exported, and sentences as the models see them."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from matsci.annotations import Labels, Range

Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = ("train", "dev", "test")
_SECTION_NAMES = {"title": "Title", "abstract": "Abstract", "caption": "Captions"}


@dataclass(frozen=True, slots=True)
class Section:
    """A stretch of a paper. Sections do not overlap, and one that crosses a page is cut there."""

    start: int
    end: int
    title: str
    kind: Literal["title", "abstract", "body", "caption"] = "body"
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Annotation:
    """One annotator's labels on a document.

    `unknown` lists the ranges that they did not check: the lack of a span there means nothing.
    `suggested` marks a model's output, which nobody has checked.
    """

    labels: Labels
    annotator: str = ""
    unknown: tuple[Range, ...] = ()
    suggested: bool = False


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its labels. With no annotations it is unlabelled.

    `meta` holds JSON values; "doi", "title", "year" and "licence" are shown to curators.
    `sentences` is empty unless the source gives them.
    """

    name: str
    text: str
    annotations: tuple[Annotation, ...] = ()
    meta: Mapping[str, Any] = field(default_factory=dict)
    split: Split | None = None
    sentences: tuple[Range, ...] = ()
    sections: tuple[Section, ...] = ()

    def section_at(self, offset: int) -> str:
        """The title of the section that holds this offset, if any does."""
        index = bisect_right(self.sections, offset, key=lambda section: section.start) - 1
        if index < 0 or self.sections[index].end <= offset:
            return ""
        section = self.sections[index]
        return _SECTION_NAMES.get(section.kind, section.title)


@dataclass(frozen=True, slots=True)
class Coverage:
    """The types that were looked for. Any other type is unknown, and is never a negative."""

    spans: frozenset[str] = frozenset()
    relations: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Sentence:
    """One sentence. `start`, `labels` and `unknown` count from the start of the document.

    Two sentences are neighbours when they share a document and their positions differ by one.
    A relation between two sentences is in the labels of both.
    """

    document: str
    position: int
    start: int
    text: str
    labels: Labels = Labels()
    coverage: Coverage = Coverage()
    unknown: tuple[Range, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.text)
