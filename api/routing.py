"""Turning a plain function into a JSON route, with its role check and its errors."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec
from sqlalchemy.exc import OperationalError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from db.accounts import Curator, Role
from db.project import Project
from matsci.errors import UserError

T = TypeVar("T")
MAX_BODY_BYTES = 20_000_000


@dataclass(frozen=True)
class Call:
    project: Project
    curator: Curator
    path: Mapping[str, Any]
    query: Mapping[str, str]
    body: bytes

    def json(self, kind: type[T]) -> T:
        return msgspec.json.decode(self.body or b"{}", type=kind)


def route(method: str, path: str, handler: Callable[[Call], Any], role: Role = "curator") -> Route:
    """The handler runs in a thread, and returns a response or a value to send as JSON."""

    async def endpoint(request: Request) -> Response:
        if not request.state.curator.may(role):
            return _json({"error": f"This needs the {role} role."}, 403)
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                return _json({"error": f"A request can have {MAX_BODY_BYTES:,} bytes."}, 413)
        state = request.state
        call = Call(
            state.project, state.curator, request.path_params, request.query_params, bytes(body)
        )
        return await run_in_threadpool(_answer, handler, call)

    return Route(path, endpoint, methods=[method])


def _answer(handler: Callable[[Call], Any], call: Call) -> Response:
    try:
        result = handler(call)
    except (UserError, msgspec.DecodeError, UnicodeError, OverflowError) as error:
        return _json({"error": str(error)}, 400)
    except OperationalError as error:
        return _json({"error": f"Nothing was stored: {error.orig}. Try again."}, 503)
    return result if isinstance(result, Response) else _json(result)


def _json(value: Any, status: int = 200) -> Response:
    headers = {"Cache-Control": "no-store"}
    return Response(msgspec.json.encode(value), status, headers, media_type="application/json")
