"""The table of values: one row for each quantity, with what it belongs to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from matsci.annotations import Labels, Range, Relation, Span
from matsci.documents import Annotation, Document, Sentence
from matsci.schema import Schema
from matsci.values.formulae import written
from matsci.values.materials import Material
from matsci.values.mentions import Mention, mentions_of
from matsci.values.paper import MATERIALS, Link, Paper, papers_of
from matsci.values.plausibility import doubt_about

_MOST_NAMES = 12


@dataclass(frozen=True, slots=True)
class Value:
    """One row. docs/values.md says what each column holds."""

    document: str
    doi: str
    subject: str
    relation: str
    property: str
    value: str
    quantity: str
    si_min: float | None
    si_max: float | None
    si_unit: str
    qualifier: str
    unread: str
    warning: str
    materials: str
    composition: str
    context: str
    elements: str
    suggested_context: str
    suggested_elements: str
    type: str
    section: str
    sentence: str
    start: int
    end: int
    confidence: float | None
    checked: bool


@dataclass(frozen=True, slots=True)
class MaterialRow:
    document: str
    doi: str
    material: str
    stands_for: str
    composition: str
    elements: str
    type: str
    section: str
    sentence: str
    start: int
    end: int
    confidence: float | None
    checked: bool


def values_of(document: Document, schema: Schema) -> list[Value]:
    papers = list(papers_of(document, schema))
    suggested = next((paper for paper in papers if not paper.checked), None)
    rows = (row for paper in papers for row in _values_in(paper, suggested))
    return sorted(rows, key=lambda row: row.start)


def _values_in(paper: Paper, suggested: Paper | None) -> Iterator[Value]:
    beside: dict[Range, list[Span]] = defaultdict(list)
    for span in paper.spans:
        if paper.role(span) in MATERIALS:
            beside[paper.sentence(span)].append(span)
    for mention in mentions_of(paper):
        yield _row(paper, mention, beside[paper.sentence(mention.spans[0])], suggested)


def materials_of(document: Document, schema: Schema) -> list[MaterialRow]:
    """One row for each mention of a material."""
    rows = [
        MaterialRow(
            **_source(paper, span),
            material=material.text,
            stands_for=material.stands_for,
            composition=written(material.composition),
            elements=" ".join(material.elements),
            type=span.label,
            start=span.start,
            end=span.end,
            confidence=span.confidence,
        )
        for paper in papers_of(document, schema)
        for span in paper.spans
        if paper.role(span) in MATERIALS and (material := paper.material(span))
    ]
    return sorted(rows, key=lambda row: row.start)


def implausible(sentence: Sentence, schema: Schema) -> list[tuple[Span, str]]:
    """The first span of each value in the sentence that cannot be right, with the reason."""

    def moved(span: Span, by: int) -> Span:
        pieces = tuple((start + by, end + by) for start, end in span.fragments)
        return replace(span, start=span.start + by, end=span.end + by, fragments=pieces)

    spans = {span: moved(span, -sentence.start) for span in sentence.labels.spans}
    links = tuple(
        Relation(spans[link.head], spans[link.tail], link.label)
        for link in sentence.labels.relations or ()
        if link.head in spans and link.tail in spans
    )
    annotation = Annotation(Labels(tuple(spans.values()), links))
    paper = Paper(Document("", sentence.text, (annotation,)), annotation, schema)
    return [
        (moved(mention.spans[0], sentence.start), warning)
        for mention in mentions_of(paper)
        if (warning := _warning(paper, mention, subjects_of(paper, mention)))
    ]


def subjects_of(paper: Paper, mention: Mention) -> list[Link]:
    """What a value belongs to: materials and steps if any, directly or through its property."""
    names = [name for name, _ in paper.links(mention.spans, "property")]
    for spans in (mention.spans, names):
        for roles in ((*MATERIALS, "operation"), ("other", "")):
            if links := paper.links(spans, *roles):
                return sorted(links)
    return []


def _row(paper: Paper, mention: Mention, beside: list[Span], suggested: Paper | None) -> Value:
    links, reading = subjects_of(paper, mention), mention.reading
    subjects = [span for span, _ in links]
    steps = [span for span in subjects if paper.role(span) == "operation"]
    handled = paper.links(steps, *MATERIALS)
    own = [span for span in subjects if paper.role(span) in MATERIALS]
    materials = [paper.material(span) for span in (*own, *sorted(span for span, _ in handled))]
    context: list[Material] = []
    guessed: list[Material] = []
    if steps and not any("product" in (paper.link_role(x), paper.role(s)) for s, x in handled):
        context = paper.made_near(steps[0])
        # The sentence that names the product may not have been checked yet.
        if paper.checked and suggested:
            guessed = [m for m in suggested.made_near(steps[0])[:_MOST_NAMES] if m not in context]
    if not materials and not context and (steps or not subjects):
        context = [paper.material(span) for span in beside]
    context = context[:_MOST_NAMES]
    joints = [link for _, link in (*links, *paper.links(mention.spans[:1], "unit"))]
    scores = [each.confidence for each in (*mention.spans, *subjects, *joints)]  # type: ignore[attr-defined]
    return Value(
        **_source(paper, mention.spans[0]),
        subject=_listed(map(paper.words, subjects)),
        relation=_listed(link.label for _, link in links),
        property=_listed(paper.words(name) for name, _ in paper.links(mention.spans, "property")),
        value=mention.text,
        quantity=reading.quantity,
        si_min=reading.si_min,
        si_max=reading.si_max,
        si_unit=reading.si_unit,
        qualifier=reading.qualifier,
        unread=reading.unread,
        warning=_warning(paper, mention, links),
        materials=_listed(map(_name, materials)),
        composition=_listed(written(m.composition) for m in materials if m.composition),
        context=_listed(map(_name, context)),
        elements=_elements([*materials, *context]),
        suggested_context=_listed(map(_name, guessed)),
        suggested_elements=_elements(guessed),
        type=mention.label,
        start=mention.start,
        end=mention.end,
        confidence=min((score for score in scores if score is not None), default=None),
    )


def _warning(paper: Paper, mention: Mention, links: list[Link]) -> str:
    subject = _listed(paper.words(span) for span, _ in links if paper.role(span) == "operation")
    types = [mention.spans[0].label, *(link.label for _, link in links)]
    return doubt_about(mention.text, mention.reading, subject, types)


def _source(paper: Paper, span: Span) -> dict[str, Any]:
    document = paper.document
    return {
        "document": document.name,
        "doi": str(document.meta.get("doi") or ""),
        "section": document.section_at(span.start),
        "sentence": document.text[slice(*paper.sentence(span))],
        "checked": paper.checked,
    }


def _name(material: Material) -> str:
    return f"{material.text} ({material.stands_for})" if material.stands_for else material.text


def _elements(materials: Iterable[Material]) -> str:
    return " ".join(dict.fromkeys(symbol for each in materials for symbol in each.elements))


def _listed(names: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(names))
