"""The routes that the triage page calls."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta

from api.editor import Id, Key, editor_route, owner_of
from api.routing import Call
from db import guesses, marks, off_topic, questions
from matsci.triage import KEYS

_AHEAD = 30


class _Next(msgspec.Struct):
    question: Id
    kept_out: bool = False
    exclude: Annotated[list[Id], Meta(max_length=5000)] = []


class _Mark(msgspec.Struct):
    id: Key
    question: Id
    item: Id
    label: str


class _Saves(msgspec.Struct):
    saves: list[_Mark]


def next_items(call: Call) -> dict[str, Any]:
    body, project = call.json(_Next), call.project
    asked = questions.get(project, body.question)
    counts, name = marks.counts(project, asked), call.curator.name
    return {
        "owner": owner_of(call),
        "classes": [
            {"name": each, "key": key, "marks": counts.get(each, 0)}
            for each, key in zip(asked.question.classes, KEYS, strict=False)
        ],
        "items": guesses.next_items(project, asked, name, _AHEAD, body.exclude, body.kept_out),
        "classifier": asked.assessment.line() if asked.assessment else "",
        "keptOut": off_topic.count(project).line() if asked.question.off_topic else "",
    }


def save(call: Call) -> dict[str, Any]:
    sent = [marks.Mark(*msgspec.structs.astuple(each)) for each in call.json(_Saves).saves]
    errors = marks.save(call.project, call.curator.name, sent)
    return {"results": [{"id": m.id, "error": e} for m, e in zip(sent, errors, strict=True)]}


ROUTES = [
    editor_route("POST", "triage/next", next_items),
    editor_route("POST", "triage/saves", save),
]
