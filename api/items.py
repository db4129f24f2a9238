"""A sentence as the editor receives it, with live relation suggestions where they help."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any

from db import live
from db.context import Neighbour, topped_up
from db.editing import Item
from db.project import Project
from db.sentences import StoredSentence
from matsci.annotations import Labels
from matsci.documents import Sentence
from matsci.records import to_record
from matsci.text.tokens import tokenize

# The time that one request may spend on live relations. The sentences that come first get it.
_LIVE_SECONDS = 0.4


def relations_for(
    project: Project, item: Item, task: live.Task, seconds: float = 6.0
) -> Labels | None:
    """The model's relations among the item's spans, and to those of the sentences beside it."""
    own = Neighbour(item.sentence, item.labels)
    before = item.before[-1:]
    after = [each for each in item.after[:1] if each.is_linkable_from(item.sentence)]
    question = [
        Sentence("", place, each.sentence.start, each.sentence.text, Labels(each.labels.spans))
        for place, each in enumerate((*before, own, *after))
    ]
    answer = live.ask(project, task, question, seconds)
    return answer[len(before)] if answer else None


def with_fresh_relations(project: Project, items: Iterable[Item]) -> Iterator[Item]:
    """Stored suggestions know nothing of the terms and the checked neighbours that came since."""
    deadline = time.monotonic() + _LIVE_SECONDS
    for item in items:
        beside = (*item.before[-1:], *item.after[:1])
        is_stale = item.reworked or any(each.checked for each in beside)
        left = deadline - time.monotonic()
        asks = is_stale and item.model is not None and item.parent is None and left > 0
        if asks and (fresh := relations_for(project, item, "relate", left)):
            drawn = tuple(link for link in item.labels.relations or () if link.confidence is None)
            labels = topped_up(Labels(item.labels.spans, drawn), fresh.relations or ())
            item = replace(item, labels=labels)
        yield item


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
