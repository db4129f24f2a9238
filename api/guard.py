"""The one door: every request and websocket passes the Host, Origin and sign-in checks here."""

import asyncio
import os
from urllib.parse import quote, urlencode, urlsplit

from sqlalchemy.exc import OperationalError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.AuthRedirect_pb2 import AuthRedirect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from api import signin
from api.media import Offers
from api.routing import error_response, lacking_role
from db import accounts
from db.accounts import Curator
from db.opening import LOOPBACK, SERVED_NAMES
from db.project import Project

_PUBLIC = {route.path for route in signin.ROUTES}
_IDLE_CHECK_SECONDS = 1.0
_HEADERS = {
    # Whatever text finds its way into a page, the browser fetches nothing from elsewhere.
    "Content-Security-Policy": (
        "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, project: Project) -> None:
        self._app, self._project = app, project
        self._names = {*LOOPBACK, *os.environ.get(SERVED_NAMES, "").lower().split()}
        self._cookie = accounts.cookie_name(project)
        self._offers = Offers()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        scope["state"] = {**scope.get("state", {}), "project": self._project}
        request = HTTPConnection(scope)
        try:
            refusal = self._if_foreign(request) or await self._unless_signed_in(request)
        except OperationalError:
            refusal = error_response(503, "The server cannot use its database just now. Try again.")
        if scope["type"] == "http":
            await (refusal or self._app)(scope, receive, _with_headers(send))
        elif refusal or request.state.curator is None:
            await send({"type": "websocket.close", "code": 1008})
        else:
            checked = self._while_signed_in(request, receive, send)
            await self._app(scope, checked, self._noting_offers(request.state.curator, send))

    def _if_foreign(self, request: HTTPConnection) -> Response | None:
        """A refusal, if the request was meant for another name or was sent by another site."""
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        reached, _ = request.scope["server"]
        try:
            if urlsplit(f"//{host}").hostname not in {*self._names, reached} or "@" in host:
                remedy = "If the name is right, start it with --url."
                return error_response(403, f"This server does not answer to that name. {remedy}")
            if origin is not None and urlsplit(origin).netloc != host:
                return error_response(403, "Requests from other sites are refused.")
        except ValueError:
            return error_response(400, "The Host or Origin header is malformed.")
        return None

    async def _unless_signed_in(self, request: HTTPConnection) -> Response | None:
        request.state.curator = await self._holder(request)
        path, project = request.scope["path"], self._project
        rest = [pair for pair in request.query_params.multi_items() if pair[0] != "token"]
        here = quote(path) + (f"?{urlencode(rest)}" if rest else "")
        if link := request.query_params.get("token"):
            kinds: tuple[accounts.TokenKind, ...] = ("link", "session")
            if holder := await run_in_threadpool(accounts.holder_of, project, link, kinds):
                return await signin.signed_in(request, holder, here)
        if curator := request.state.curator:
            role = self._offers.role_for(path)
            return None if curator.may(role) else lacking_role(role)
        if path in _PUBLIC:
            return None
        if "text/html" in request.headers.get("accept", ""):
            back = "" if here == "/" else f"?{urlencode({'next': here})}"
            return RedirectResponse(f"/login{back}", 303)
        return error_response(401, "Sign in first, or send an API token.")

    async def _holder(self, request: HTTPConnection) -> Curator | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        # Pages go by the cookie, so that is what their websocket must be checked against.
        if scheme.lower() != "bearer" or request.scope["type"] == "websocket":
            token = request.cookies.get(self._cookie, "")
        if not token:
            return None
        if self._project.shared:
            return await run_in_threadpool(accounts.holder_of, self._project, token)
        # SQLite answers sooner than a thread could take over, and its readers never wait.
        return accounts.holder_of(self._project, token)

    def _while_signed_in(self, request: HTTPConnection, receive: Receive, send: Send) -> Receive:
        """Every run, fragment and callback starts as a message, so each is checked here.
        A tab that sends none is checked too, and leaves the page when its session ends."""

        async def checked() -> Message:
            coming = asyncio.ensure_future(receive())
            try:
                while True:
                    arrived, _ = await asyncio.wait([coming], timeout=_IDLE_CHECK_SECONDS)
                    if arrived and coming.result()["type"] != "websocket.receive":
                        return coming.result()
                    if await self._holder(request) != request.state.curator:
                        leave = ForwardMsg(auth_redirect=AuthRedirect(url="/login"))
                        await send({"type": "websocket.send", "bytes": leave.SerializeToString()})
                        return await _close(send, 1008)
                    if arrived:
                        return coming.result()
            except OperationalError:
                return await _close(send, 1013)  # The browser connects again by itself.
            finally:
                coming.cancel()

        return checked

    def _noting_offers(self, curator: Curator, send: Send) -> Send:
        async def noted(message: Message) -> None:
            self._offers.note(message.get("bytes") or b"", curator)
            await send(message)

        return noted


async def _close(send: Send, code: int) -> Message:
    await send({"type": "websocket.close", "code": code})
    return {"type": "websocket.disconnect", "code": code}


def _with_headers(send: Send) -> Send:
    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_HEADERS)
        await send(message)

    return send_with_headers
