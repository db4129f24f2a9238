"""The routes that the editor calls. Offsets are code points from the start of the document."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta
from starlette.responses import JSONResponse
from starlette.routing import Route

from api.items import item_json, relations_for, with_fresh_relations
from api.routing import Call, Strict, route
from db import corpus, editing, jobs, queue, recuts, saves, schemas, settings
from db.sentences import StoredSentence
from matsci.annotations import Labels
from matsci.errors import UserError
from matsci.records import LabelsRecord, SpanRecord, from_record, to_record
from matsci.revisions import Status

Mode = Literal["label", "review"]
Id = Annotated[int, Meta(ge=0, lt=2**53)]
Key = Annotated[str, Meta(min_length=1, max_length=100)]


class _Draft(msgspec.Struct):
    sentence: Id
    labels: LabelsRecord
    shown: LabelsRecord


class _Next(Strict):
    """See `queue.Ask`. The tab already has the sentences `ahead`, as of the queue's `edition`,
    and wants only the first few sent again: `refresh` of them, with what the `draft` teaches."""

    tab: Key
    count: Annotated[int, Meta(ge=0, le=50)] = 1
    ahead: Annotated[tuple[Id, ...], Meta(max_length=5000)] = ()
    edition: str = ""
    refresh: Id = 0
    exclude: Annotated[tuple[Id, ...], Meta(max_length=5000)] = ()
    mode: Mode = "label"
    document: Id | None = None
    after: Id = 0
    skipped: bool = False
    draft: _Draft | None = None


class _Labels(LabelsRecord, forbid_unknown_fields=True):
    """Misspelt relations would be acknowledged and lost."""


class _Save(Strict):
    id: Key
    sentence: Id
    labels: _Labels
    status: Status = "done"
    shown: LabelsRecord | None = None
    parent: Key | None = None
    schema: Id | None = None
    model: Id | None = None
    seconds: Annotated[float, Meta(ge=0)] | None = None
    reason: str = ""
    note: str = ""
    settles: bool = False


class _Saves(Strict):
    saves: list[dict[str, Any]]


class _Spans(msgspec.Struct):
    sentence: Id
    spans: list[SpanRecord]


class _Recut(msgspec.Struct):
    sentence: Id
    action: recuts.Action
    at: Id | None = None
    mode: Mode = "label"


def start(call: Call) -> dict[str, Any]:
    history = schemas.load(call.project)
    return {
        "owner": owner_of(call),
        "schema": {"version": history.version, **asdict(history.schema)},
        "likely": editing.likely_relations(call.project),
        "progress": _progress(call),
    }


def next_sentences(call: Call) -> dict[str, Any]:
    """The ids that this tab now holds, in order, and the items that it lacks."""
    body = call.json(_Next)
    review = _reviews(call, body.mode)
    progress, schema = _progress(call), schemas.load(call.project).version
    edition = f"{progress['ranking']}.{schema}"
    ahead = body.ahead if body.edition == edition else ()
    ask = queue.Ask(
        tab=body.tab,
        count=body.count,
        ahead=ahead,
        exclude=body.exclude,
        review=review,
        document=body.document,
        after=body.after,
        skipped=body.skipped,
        shares=True,
    )
    chosen = queue.take(call.project, call.curator.name, ask)
    lacking = [each for i, each in enumerate(chosen) if i < body.refresh or each.id not in ahead]
    draft = None
    if sent := body.draft:
        draft = editing.Draft(sent.sentence, from_record(sent.labels), from_record(sent.shown))
    return {
        "queue": [each.id for each in chosen],
        "items": _items(call, lacking, review, draft),
        "edition": edition,
        "progress": progress,
        "schema": schema,
    }


def one_sentence(call: Call) -> dict[str, Any]:
    review = _reviews(call, call.query.get("mode", "label"))
    return _items(call, [editing.find(call.project, call.path["id"])], review)[0]


def recent(call: Call) -> list[editing.RecentSave]:
    return editing.recent(call.project, call.curator)


def save(call: Call) -> dict[str, Any]:
    sent = call.json(_Saves).saves
    errors: dict[int, str | None] = {}
    readable: dict[int, saves.Save] = {}
    for index, raw in enumerate(sent):
        try:
            readable[index] = _read_save(raw)
        except (UserError, msgspec.ValidationError) as error:
            errors[index] = str(error)
    stored = saves.save_all(call.project, call.curator, list(readable.values()))
    errors.update(zip(readable, stored, strict=True))
    return {"results": [{"id": raw.get("id"), "error": errors[i]} for i, raw in enumerate(sent)]}


def relations(call: Call) -> dict[str, LabelsRecord | None]:
    body = call.json(_Spans)
    (item,) = editing.items(call.project, call.curator, [editing.find(call.project, body.sentence)])
    spans = from_record(LabelsRecord(body.spans)).inside(*item.sentence.bounds).spans
    item = replace(item, labels=Labels(spans))
    found = {
        "relations": relations_for(call.project, item, "relate"),
        "likeliest": relations_for(call.project, item, "likeliest"),
    }
    return {name: to_record(labels) if labels else None for name, labels in found.items()}


def recut(call: Call) -> dict[str, Any]:
    body = call.json(_Recut)
    review = _reviews(call, body.mode)
    new, retired = recuts.recut(call.project, body.sentence, body.action, body.at)
    found = [editing.find(call.project, sentence) for sentence in new]
    return {"items": _items(call, found, review), "retired": retired}


def _reviews(call: Call, mode: str) -> bool:
    if mode == "review" and not call.curator.may("reviewer"):
        raise UserError("Only a reviewer can settle disagreements.")
    return mode == "review"


def _read_save(raw: dict[str, Any]) -> saves.Save:
    sent = msgspec.convert(raw, _Save)
    labels: dict[str, Any] = {
        "labels": from_record(sent.labels),
        "shown": from_record(sent.shown) if sent.shown else None,
    }
    return saves.Save(**msgspec.structs.asdict(sent) | labels)


def _items(
    call: Call,
    chosen: list[StoredSentence],
    review: bool = False,
    draft: editing.Draft | None = None,
) -> list[dict[str, Any]]:
    items = editing.items(call.project, call.curator, chosen, review, draft)
    return [item_json(item) for item in with_fresh_relations(call.project, items)]


def _progress(call: Call) -> dict[str, Any]:
    doing = {"train": "Training", "score": "Ranking", "ingest": "Importing"}
    running = (job for job in jobs.active(call.project) if job.status == "running")
    activity = [f"{doing[job.kind]}, {job.progress:.0%}" for job in running if job.kind in doing]
    counts = corpus.progress(call.project, call.curator.name)
    if not activity and any(job.error for job in jobs.latest(call.project, ("train",), 1)):
        activity = ["Training failed: see the Models page"]
    return asdict(counts) | {"activity": activity[0] if activity else ""}


def owner_of(call: Call) -> str:
    return f"{settings.load(call.project).project_id}:{call.curator.id}"


def editor_route(method: str, name: str, handler: Callable[[Call], Any]) -> Route:
    """A tab says whom it was opened for, so its saves never go to whoever signs in next."""

    def checked(call: Call) -> Any:
        if call.query.get("owner") not in (None, owner_of(call)):
            return JSONResponse({"error": "Somebody else has signed in on this browser."}, 401)
        return handler(call)

    return route(method, f"/api/editor/{name}", checked)


ROUTES = [
    editor_route("GET", "start", start),
    editor_route("POST", "next", next_sentences),
    editor_route("GET", "sentences/{id:int}", one_sentence),
    editor_route("GET", "recent", recent),
    editor_route("POST", "saves", save),
    editor_route("POST", "relations", relations),
    editor_route("POST", "recut", recut),
]
