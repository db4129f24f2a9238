"""Turning a plain function into a JSON route, with its role check and its errors."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import IO, Any, TypeVar

import msgspec
from sqlalchemy.exc import DataError, OperationalError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from db.accounts import Curator, Role
from db.project import Project
from matsci.errors import UserError
from matsci.limits import MAX_FILE_BYTES

T = TypeVar("T")
MAX_BODY_BYTES = 20_000_000
MAX_FILES = 1000


class Refusal(UserError):
    """A mistake with a status of its own. Any other gets 400."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Strict(msgspec.Struct, forbid_unknown_fields=True):
    """A misspelt option is refused, or it would quietly take its default."""


@dataclass(frozen=True)
class Call:
    project: Project
    curator: Curator
    path: Mapping[str, Any]
    query: Mapping[str, str]
    body: bytes = b""
    files: Sequence[tuple[str, IO[bytes]]] = ()

    def json(self, kind: type[T]) -> T:
        return msgspec.json.decode(self.body or b"{}", type=kind)

    def options(self, kind: type[T]) -> T:
        return msgspec.convert(dict(self.query), kind, strict=False)


Handler = Callable[[Call], Any]


def route(
    method: str, path: str, handler: Handler, role: Role = "curator", files: bool = False
) -> Route:
    """The handler runs in a thread, and returns a response or a value to send as JSON."""

    async def endpoint(request: Request) -> Response:
        state = request.state
        if not state.curator.may(role):
            return lacking_role(role)
        call = Call(state.project, state.curator, request.path_params, request.query_params)
        try:
            return await (_with_files if files else _with_body)(request, handler, call)
        except Refusal as error:
            return error_response(error.status, str(error))
        except (UserError, msgspec.DecodeError, MultiPartException, UnicodeError) as error:
            return error_response(400, str(error))
        except (OverflowError, DataError, RecursionError, ClientDisconnect):
            return error_response(400, "The request is cut short, or holds a value out of range.")
        except OperationalError as error:
            return error_response(503, f"Nothing was stored: {error.orig}. Try again.")
        except OSError as error:
            return error_response(503, f"Nothing was stored: {error.strerror}. Try again.")

    return Route(path, endpoint, methods=[method])


def json_response(value: Any, status: int = 200) -> Response:
    headers = {"Cache-Control": "no-store"}
    return Response(msgspec.json.encode(value), status, headers, media_type="application/json")


def error_response(status: int, message: str) -> Response:
    return json_response({"error": message}, status)


def lacking_role(role: Role) -> Response:
    return error_response(403, f"This needs the {role} role.")


async def body_of(request: Request, limit: int) -> bytes:
    return b"".join([chunk async for chunk in _chunks(request, limit)])


async def _with_body(request: Request, handler: Handler, call: Call) -> Response:
    body = await body_of(request, MAX_BODY_BYTES)
    return await run_in_threadpool(_answer, handler, replace(call, body=body))


async def _with_files(request: Request, handler: Handler, call: Call) -> Response:
    how = "Send files as multipart/form-data, as `curl -F file=@paper.pdf` does."
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        raise UserError(how)
    chunks: Any = _chunks(request, MAX_FILE_BYTES)
    form = await MultiPartParser(request.headers, chunks, max_files=MAX_FILES).parse()
    try:
        sent = [part for _, part in form.multi_items()]
        files = [(e.filename or "file", e.file) for e in sent if isinstance(e, UploadFile)]
        if not files or len(files) < len(sent):
            raise UserError(f"{how} Options go in the query.")
        return await run_in_threadpool(_answer, handler, replace(call, files=files))
    finally:
        await form.close()


async def _chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    too_large = Refusal(413, f"This request can have {limit:,} bytes.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    size = 0
    async for chunk in request.stream():
        size += len(chunk)
        if size > limit:
            raise too_large
        yield chunk


def _answer(handler: Handler, call: Call) -> Response:
    result = handler(call)
    return result if isinstance(result, Response) else json_response(result)
