"""Events, each a trigger with its arguments, and a paper's procedure: its events in order."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec

from matsci.annotations import Span
from matsci.documents import Document
from matsci.schema import Schema
from matsci.values.formulae import Composition
from matsci.values.mentions import mentions_of
from matsci.values.paper import MATERIALS, Paper, papers_of
from matsci.values.table import subjects_of


class Argument(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a relation joins to a trigger. A material has the next four fields, a value the rest."""

    relation: str
    text: str
    type: str
    start: int
    end: int
    stands_for: str = ""
    composition: Composition = {}
    elements: tuple[str, ...] = ()
    amounts: tuple["Argument", ...] = ()
    quantity: str = ""
    si_min: float | None = None
    si_max: float | None = None
    si_unit: str = ""
    qualifier: str = ""
    unread: str = ""


class Step(msgspec.Struct, frozen=True):
    """Steps count from 1. `next` lists those that a relation says come straight after."""

    step: int
    operation: str
    type: str
    start: int
    end: int
    materials: list[Argument]
    conditions: list[Argument]
    others: list[Argument]
    next: list[int]
    sentence: str
    confidence: float | None
    checked: bool

    @property
    def arguments(self) -> list[Argument]:
        return sorted((*self.materials, *self.conditions, *self.others), key=lambda a: a.start)


def steps_of(document: Document, schema: Schema) -> list[Step]:
    """The steps in the order that their links give, and otherwise in the order of the text."""
    homes: dict[Span, tuple[Paper, dict[Span, list[Argument]]]] = {}
    links: set[tuple[Span, Span]] = set()
    for paper in papers_of(document, schema):
        values = _values_by_subject(paper)
        homes |= {span: (paper, values) for span in paper.spans if paper.role(span) == "operation"}
        links |= {(x.head, x.tail) for x in paper.relations if paper.link_role(x) == "next"}
    after: dict[Span, list[Span]] = {span: [] for span in homes}
    for head, tail in links:
        if head != tail and head in homes and tail in homes:
            after[head].append(tail)
    numbers = {span: number for number, span in enumerate(_ordered(after), 1)}
    return [
        _step(*homes[span], span, number, sorted(numbers[each] for each in after[span]))
        for span, number in numbers.items()
    ]


def events_of(steps: Sequence[Step]) -> list[dict[str, Any]]:
    """The steps as events, in the order of the text."""
    return [
        {
            "trigger": {"text": e.operation, "type": e.type, "start": e.start, "end": e.end},
            "arguments": e.arguments,
            "sentence": e.sentence,
            "confidence": e.confidence,
            "checked": e.checked,
        }
        for e in sorted(steps, key=lambda step: step.start)
    ]


def _ordered(after: dict[Span, list[Span]]) -> list[Span]:
    """Always the earliest step that waits for no other. A circle is entered at its earliest."""
    waits = dict.fromkeys(sorted(after), 0)
    for span in (span for spans in after.values() for span in spans):
        waits[span] += 1
    ready = [span for span, count in waits.items() if not count]
    by_text, order = iter(list(waits)), []
    while waits:
        span = heapq.heappop(ready) if ready else next(each for each in by_text if each in waits)
        order.append(span)
        del waits[span]
        for follower in filter(waits.__contains__, after[span]):
            waits[follower] -= 1
            if not waits[follower]:
                heapq.heappush(ready, follower)
    return order


def _values_by_subject(paper: Paper) -> dict[Span, list[Argument]]:
    values = defaultdict(list)
    for mention in mentions_of(paper):
        reading = msgspec.to_builtins(mention.reading)
        place = (mention.text, mention.label, mention.start, mention.end)
        for subject, relation in {s: link.label for s, link in subjects_of(paper, mention)}.items():
            values[subject].append(Argument(relation, *place, **reading))
    return values


def _step(
    paper: Paper, values: dict[Span, list[Argument]], span: Span, number: int, following: list[int]
) -> Step:
    materials, others, conditions = [], [], values[span]
    for other, link in sorted(set(paper.links([span]))):
        place = (link.label, paper.words(other), other.label, other.start, other.end)
        amounts = tuple(values[other])
        if paper.role(other) in MATERIALS:
            found = paper.material(other)
            makeup = (found.stands_for, found.composition, found.elements)
            materials.append(Argument(*place, *makeup, amounts))
        elif paper.link_role(link) != "next" and not _is_part_of(paper, other, conditions):
            others.append(Argument(*place, amounts=amounts))
    return Step(
        step=number,
        operation=paper.words(span),
        type=span.label,
        start=span.start,
        end=span.end,
        materials=materials,
        conditions=conditions,
        others=others,
        next=following,
        sentence=paper.document.text[slice(*paper.sentence(span))],
        confidence=span.confidence,
        checked=paper.checked,
    )


def _is_part_of(paper: Paper, span: Span, values: Sequence[Argument]) -> bool:
    is_linked_unit = paper.role(span) == "unit" and bool(paper.links([span], "number"))
    return is_linked_unit or any(span.overlaps(value.start, value.end) for value in values)
