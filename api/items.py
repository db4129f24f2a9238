"""A sentence as the editor receives it, with live relation suggestions where they help."""

from dataclasses import asdict, replace
from typing import Any

from db import live
from db.editing import Item, Neighbour
from db.project import Project
from db.sentences import StoredSentence
from matsci.annotations import Labels
from matsci.documents import Sentence
from matsci.records import to_record
from matsci.text.tokens import tokenize


def relations_for(project: Project, item: Item, task: live.Task) -> Labels | None:
    """The model's relations among the item's spans, and to those of its checked neighbours."""
    shown = [(0, item.sentence, item.labels)]
    shown += [(place, each.sentence, each.labels) for place, each in _checked_neighbours(item)]
    shown.sort(key=lambda each: each[0])
    question = [
        Sentence(item.paper.name, place + 1, sentence.start, sentence.text, Labels(labels.spans))
        for place, sentence, labels in shown
    ]
    answer = live.ask(project, task, question)
    return answer[[place for place, _, _ in shown].index(0)] if answer else None


def with_fresh_relations(project: Project, item: Item) -> Item:
    """Stored suggestions know nothing of the terms and the checked neighbours that came since."""
    if item.origin != "suggested" or item.model is None:
        return item
    if not item.reworked and not _checked_neighbours(item):
        return item
    fresh = relations_for(project, item, "relate")
    if fresh is None:
        return item
    bounds = item.sentence.bounds
    # Links that a curator drew from another sentence stay, and so do those to unchecked ones.
    checked = [each.sentence.bounds for _, each in _checked_neighbours(item)]
    kept = [
        link
        for link in item.labels.relations or ()
        if link.confidence is None
        or not (link.within(*bounds) or any(link.touches(*each) for each in checked))
    ]
    taken = {frozenset((link.head, link.tail)) for link in kept}
    new = [link for link in fresh.relations or () if frozenset((link.head, link.tail)) not in taken]
    return replace(item, labels=Labels(item.labels.spans, (*kept, *new)))


def item_json(item: Item) -> dict[str, Any]:
    return {
        **_sentence_json(item.sentence),
        "labels": to_record(item.labels),
        "origin": item.origin,
        "state": item.sentence.state,
        "note": item.note,
        "parent": item.parent,
        "model": item.model,
        "schema": item.schema,
        "reason": item.reason,
        "document": {**asdict(item.paper), "section": item.sentence.section},
        "before": [_neighbour_json(each) for each in item.before],
        "after": [_neighbour_json(each) for each in item.after],
        "opinions": [
            {
                "revision": each.id,
                "curator": each.curator or "an imported file",
                "status": each.status,
                "note": each.note,
                "labels": to_record(each.labels),
            }
            for each in item.opinions
        ],
    }


def _checked_neighbours(item: Item) -> list[tuple[int, Neighbour]]:
    beside = [(-1, each) for each in item.before[-1:]] + [(1, each) for each in item.after[:1]]
    return [(place, each) for place, each in beside if each.checked]


def _sentence_json(sentence: StoredSentence) -> dict[str, Any]:
    return {
        "id": sentence.id,
        "start": sentence.start,
        "end": sentence.end,
        "text": sentence.text,
        "tokens": tokenize(sentence.text, sentence.start),
    }


def _neighbour_json(neighbour: Neighbour) -> dict[str, Any]:
    spans = to_record(Labels(neighbour.labels.spans)).spans
    return {**_sentence_json(neighbour.sentence), "checked": neighbour.checked, "spans": spans}
