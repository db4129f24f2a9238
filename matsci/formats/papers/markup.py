"""The one walk over a paper's elements. A format only says what role each element plays."""

from collections.abc import Callable, Iterator
from typing import Literal

from matsci.formats.papers.formulae import formula_runs
from matsci.formats.papers.paper import CAPTION, Kind, Paper, is_usual_heading
from matsci.formats.papers.scripts import Run, Style, render
from matsci.formats.papers.trees import Element

Role = (
    Literal["inline", "spaced", "block", "sup", "sub", "cite", "math", "skip"]
    | Literal["title", "abstract", "caption", "table", "references"]
    | int
)
"""A number is the level of a heading. `spaced` is inline, with a space on each side."""


def roles(**tags: str) -> dict[str, Role]:
    """A table from tag to role, made from each role's tags."""
    return {tag: role for role, names in tags.items() for tag in names.split()}  # type: ignore[misc]


class Walk:
    def __init__(self, paper: Paper, role_of: Callable[[Element], Role]) -> None:
        self._paper = paper
        self._role_of = role_of
        self._runs: list[Run] = []
        self._captions: list[str] = []

    def read(self, element: Element, kind: Kind = "body") -> None:
        """Add the element's paragraphs to the paper."""
        self._flush(kind)
        self._visit(element, kind)
        self._flush(kind)

    def line(self, element: Element) -> str:
        """All the text within the element, as one line."""
        return render(self._inner_runs(element, "plain"))

    def _visit(self, element: Element, kind: Kind) -> None:
        role = self._role_of(element)
        if role in ("inline", "block", "abstract"):
            inner: Kind = "abstract" if role == "abstract" else kind
            if role != "inline":
                self._flush(kind)
            self._runs.append(Run(element.text or ""))
            for child in element:
                self._visit(child, inner)
                self._runs.append(Run(child.tail or ""))
            if role != "inline":
                self._flush(inner)
        elif role == "caption":
            # A figure may sit in mid-sentence, so its caption waits for the paragraph's end.
            self._captions.append(self.line(element))
        elif role == "title":
            self._flush(kind)
            self._paper.add(self.line(element), "title")
        elif isinstance(role, int):
            self._flush(kind)
            if kind == "body":
                self._paper.heading(self.line(element), role)
        else:
            self._runs += self._runs_of(element, "plain")

    def _runs_of(self, element: Element, style: Style) -> Iterator[Run]:
        role = self._role_of(element)
        if role == "table":
            self._paper.source.notes["tables left out, but for their caption"] += 1
        elif role == "references":
            self._paper.note_references()
        elif role == "math":
            runs = formula_runs(element)
            yield from runs if style == "plain" else [Run(render(runs), style)]
        elif role == "cite" or (role == "sup" and self._holds_citation(element)):
            yield from self._inner_runs(element, "cite")
        elif role in ("sup", "sub") and style == "plain":
            yield from self._inner_runs(element, "sup" if role == "sup" else "sub")
        elif role in ("sup", "sub") and style != "cite":
            nested = render(self._inner_runs(element, "power" if role == "sup" else "sub"))
            yield Run(nested, style)
        elif role != "skip":
            space = Run("" if role in ("inline", "sup", "sub") else " ", style)
            yield from (space, *self._inner_runs(element, style), space)

    def _inner_runs(self, element: Element, style: Style) -> Iterator[Run]:
        yield Run(element.text or "", style)
        for child in element:
            yield from self._runs_of(child, style)
            yield Run(child.tail or "", style)

    def _holds_citation(self, element: Element) -> bool:
        """Whether a superscript is all citation, and not a power with a citation beside it."""
        starts_with_mark = not (element.text or "").strip(" [(\n")
        return starts_with_mark and any(self._role_of(child) == "cite" for child in element)

    def _flush(self, kind: Kind) -> None:
        text = render(self._runs) if any(run.text.strip() for run in self._runs) else ""
        if kind == "body" and is_usual_heading(text):
            self._paper.heading(text)
        else:
            self._paper.add(text, "caption" if CAPTION.match(text) else kind)
        for caption in self._captions:
            self._paper.add(caption, "caption")
        self._runs, self._captions = [], []
