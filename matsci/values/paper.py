"""A labelled document, arranged for looking things up."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from matsci.annotations import Range, Relation, Span
from matsci.documents import Annotation, Document
from matsci.schema import Schema
from matsci.values.abbreviations import find_abbreviations
from matsci.values.materials import Material, read_material
from matsci.values.roles import roles_of

MATERIALS = ("material", "product")

Link = tuple[Span, Relation]
"""A relation, and the span at its other end."""


class Paper:
    """`spans` are those of one annotation, in reading order.

    Suggestions may lean on what a person has checked elsewhere in the paper, never the reverse.
    """

    def __init__(self, document: Document, annotation: Annotation, schema: Schema) -> None:
        self.document = document
        self.checked = not annotation.suggested
        self.roles = roles_of(schema)
        self._starts = [start for start, _ in document.sentences]
        gaps = sorted(annotation.unknown)
        self.spans = sorted(span for span in annotation.labels.spans if not _inside(span, gaps))
        checked = (each for each in document.annotations if not each.suggested)
        known = [annotation] if self.checked else [*checked, annotation]
        self._known_spans = [span for each in known for span in each.labels.spans]
        self.relations = [link for each in known for link in each.labels.relations or ()]
        self._links: dict[Span, list[Link]] = defaultdict(list)
        for link in self.relations:
            self._links[link.head].append((link.tail, link))
            self._links[link.tail].append((link.head, link))
        self._materials: dict[str, Material] = {}

    def role(self, span: Span) -> str:
        return self.roles.spans.get(span.label, "")

    def link_role(self, link: Relation) -> str:
        return self.roles.relations.get(link.label, "")

    def words(self, span: Span) -> str:
        return span.words(self.document.text)

    def sentence(self, span: Span) -> Range:
        index = bisect_right(self._starts, span.start) - 1
        return self.document.sentences[index] if index >= 0 else (0, len(self.document.text))

    def links(self, spans: Iterable[Span], *roles: str) -> list[Link]:
        """The links from these spans, other than to their aliases. `roles` choose the far ends."""
        return [
            (other, link)
            for span in spans
            for other, link in self._links.get(span, ())
            if self.link_role(link) != "alias" and (not roles or self.role(other) in roles)
        ]

    def material(self, span: Span) -> Material:
        words = self.words(span)
        if words not in self._materials:
            self._materials[words] = read_material(words, self._abbreviations)
        return self._materials[words]

    def made_near(self, span: Span) -> list[Material]:
        """What the procedure around a span makes or, if that says nothing, starts from.

        A paper may hold several procedures, so the span's own paragraph comes first.
        """
        products, precursors = self._ingredients
        own = self._paragraph(span)
        for choice in (
            products.get(own),
            products.get(None),
            precursors.get(own),
            precursors.get(None),
        ):
            if choice:
                return list(choice.values())
        return []

    @cached_property
    def _ingredients(self) -> list[dict[int | None, dict[str, Material]]]:
        """The products and the precursors that have elements, by paragraph, and all under None."""
        found: dict[str, list[Span]] = {"product": [], "precursor": []}
        found["product"] += (span for span in self._known_spans if self.role(span) == "product")
        for link in self.relations:
            if (role := self.link_role(link)) in found:
                found[role] += (
                    end for end in (link.head, link.tail) if self.role(end) in MATERIALS
                )
        groups = []
        for spans in found.values():
            group: dict[int | None, dict[str, Material]] = defaultdict(dict)
            for span in sorted(spans):
                if (material := self.material(span)).elements:
                    group[self._paragraph(span)][material.text] = material
                    group[None][material.text] = material
            groups.append(group)
        return groups

    def _paragraph(self, span: Span) -> int:
        return bisect_right(self._breaks, span.start)

    @cached_property
    def _breaks(self) -> list[int]:
        text = self.document.text
        return [start for start in self._starts if "\n" in text[max(start - 3, 0) : start]]

    @cached_property
    def _abbreviations(self) -> dict[str, str]:
        aliases = (link for link in self.relations if self.link_role(link) == "alias")
        names = [(self.words(link.head), self.words(link.tail)) for link in aliases]
        return find_abbreviations(self.document.text, names)


def papers_of(document: Document, schema: Schema) -> Iterator[Paper]:
    return (Paper(document, annotation, schema) for annotation in document.annotations)


def _inside(span: Span, ranges: list[Range]) -> bool:
    index = bisect_right(ranges, span.start, key=lambda each: each[0]) - 1
    return index >= 0 and span.within(*ranges[index])
