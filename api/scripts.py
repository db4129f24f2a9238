"""The routes for scripts, described in docs/api.md. They queue the jobs that the pages queue."""

from dataclasses import asdict, replace
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta
from starlette.responses import Response

from api import editor
from api.exports import download_path
from api.routing import Call, Refusal, Strict, json_response, route
from db import corpus, jobs, live, models, queue, schemas, uploads
from db.backups import Backup
from db.gold import STATUSES, Selection
from db.jobs import Job
from db.requests import Export, ImportAs, Ingest, Predict, Request, Train
from matsci.documents import Sentence, Split
from matsci.errors import UserError, one_of
from matsci.limits import MAX_SENTENCE_CHARS
from matsci.recipes import RECIPES
from matsci.records import to_record

T = TypeVar("T")
# Live predictions share the predictor with the editor, so one request must not keep it long.
_LIVE_CHARS = MAX_SENTENCE_CHARS
_LIVE_SECONDS = 30
_LISTED_JOBS = 100
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


class _Import(Strict):
    """`columns` and `map` are JSON objects."""

    mode: ImportAs = msgspec.field(name="as", default="gold")
    split: Split | None = None
    format: str | None = None
    add_types: bool = False
    columns: str = "{}"
    map: str = "{}"


class _Top(Strict):
    top: Annotated[int, Meta(ge=1, le=10_000)] = 20


class _Train(Strict):
    recipe: str = "quick"
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 0


class _Texts(Strict):
    texts: Annotated[list[str], Meta(max_length=1000)]


class _Format(Strict):
    format: str | None = None


def status(call: Call) -> dict[str, Any]:
    progress = corpus.progress(call.project, call.curator.name)
    return asdict(progress) | {"splits": corpus.by_split(call.project), "you": call.curator}


def schema(call: Call) -> dict[str, Any]:
    history = schemas.load(call.project)
    return {"version": history.version, **asdict(history.schema)}


def import_files(call: Call) -> Response:
    options = call.options(_Import)
    columns = msgspec.json.decode(options.columns, type=dict[str, str])
    types = msgspec.json.decode(options.map, type=dict[str, str | None])
    request = Ingest(
        (uploads.receive(call.project, call.files),),
        options.mode,
        options.split,
        options.format,
        columns=columns,
        types=types,
        add_types=options.add_types,
        name=", ".join(name for name, _ in call.files[:3]),
        curator=call.curator.name,
    )
    return _queued(call, request)


def ranked(call: Call) -> list[queue.Waiting]:
    return queue.top(call.project, call.options(_Top).top)


def train(call: Call) -> Response:
    body = _body(call, _Train)
    return _queued(call, Train(one_of(body.recipe, RECIPES, "recipe"), body.seed))


def predict_texts(call: Call) -> dict[str, Any]:
    texts = _body(call, _Texts).texts
    if sum(map(len, texts)) > _LIVE_CHARS:
        remedy = "Send more as files, to /api/predictions."
        raise Refusal(413, f"The texts can have {_LIVE_CHARS:,} characters in all. {remedy}")
    _require_model(call)
    question = [Sentence(str(key), 0, 0, text) for key, text in enumerate(texts)]
    answer = live.ask(call.project, "read", question, _LIVE_SECONDS)
    if answer is None:
        raise Refusal(503, "No worker has the model loaded. Start one, or try again shortly.")
    records = (msgspec.to_builtins(to_record(labels)) for labels in answer)
    return {"documents": [{"text": text} | each for text, each in zip(texts, records, strict=True)]}


def predict_files(call: Call) -> Response:
    format = call.options(_Format).format
    _require_model(call)
    received = uploads.receive(call.project, call.files)
    output = uploads.export_path(call.project, "predictions.jsonl")
    return _queued(call, Predict((received,), output, format))


def export(call: Call) -> Response:
    from matsci.formats.writing import WRITERS

    body = _body(call, dict[str, Any])
    format = one_of(str(body.pop("format", "jsonl")), WRITERS, "format")
    version = str(body.pop("version", None) or "")
    options = {one_of(name, asdict(Selection()), "option"): value for name, value in body.items()}
    selection = msgspec.convert(options, Selection)
    statuses = tuple(one_of(each, STATUSES, "status") for each in selection.statuses)
    selection = replace(selection, statuses=statuses)
    path = uploads.labels_path(call.project, WRITERS[format])
    return _queued(call, Export(format, path, selection, version=version))


def back_up(call: Call) -> Response:
    return _queued(call, Backup())


def list_jobs(call: Call) -> list[dict[str, Any]]:
    return [_described(job) for job in jobs.latest(call.project, (), _LISTED_JOBS)]


def one_job(call: Call) -> dict[str, Any]:
    job = jobs.get(call.project, call.path["job"])
    if job is None:
        raise Refusal(404, f"There is no job {call.path['job']}, or it is no longer kept.")
    return _described(job)


def cancel_job(call: Call) -> dict[str, Any]:
    jobs.cancel(call.project, call.path["job"])
    return one_job(call)


def unknown(call: Call) -> None:
    raise Refusal(404, "There is no such route with this method. See docs/api.md.")


def _body(call: Call, kind: type[T]) -> T:
    if call.query:
        raise UserError(f'Send "{min(call.query)}" in the JSON body, not in the query.')
    return call.json(kind)


def _queued(call: Call, request: Request) -> Response:
    job = jobs.get(call.project, jobs.enqueue(call.project, request))
    return json_response(job and _described(job), 202)


def _described(job: Job) -> dict[str, Any]:
    facts = {name: value for name, value in asdict(job).items() if name != "request"}
    links = {"url": f"/api/jobs/{job.id}", "download": download_path(job)}
    return facts | links | {"result": job.result_as(Any)}


def _require_model(call: Call) -> None:
    if models.serving(call.project) is None:
        raise Refusal(409, "No model has been trained yet.")


ROUTES = [
    route("GET", "/api/status", status),
    route("GET", "/api/schema", schema),
    route("POST", "/api/imports", import_files, "admin", files=True),
    route("GET", "/api/queue", ranked),
    route("POST", "/api/queue", editor.next_sentences),
    route("GET", "/api/sentences/{id:int}", editor.one_sentence),
    route("POST", "/api/saves", editor.save),
    route("POST", "/api/train", train, "reviewer"),
    route("POST", "/api/predict", predict_texts),
    route("POST", "/api/predictions", predict_files, "reviewer", files=True),
    route("POST", "/api/exports", export, "reviewer"),
    route("POST", "/api/backups", back_up, "admin"),
    route("GET", "/api/jobs", list_jobs, "reviewer"),
    route("GET", "/api/jobs/{job:int}", one_job, "reviewer"),
    route("POST", "/api/jobs/{job:int}/cancel", cancel_job, "reviewer"),
    # Last of all, or Streamlit would answer a mistaken address with its page.
    *(route(method, "/api/{rest:path}", unknown) for method in _METHODS),
]
