"""The one door: every request and websocket passes the Host, Origin and sign-in checks here."""

from urllib.parse import quote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.signin import signed_in
from db import accounts
from db.project import Project

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    # Whatever text finds its way into a page, the browser fetches nothing from elsewhere.
    "Content-Security-Policy": (
        "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, project: Project) -> None:
        self._app, self._project = app, project

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        token = self._token(request)
        curator = accounts.holder_of(self._project, token) if token else None
        scope["state"] = {**scope.get("state", {}), "project": self._project, "curator": curator}
        if scope["type"] == "http":
            answer = _foreign(request) or await self._unless_signed_in(request) or self._app
            await answer(scope, receive, _with_headers(send))
        elif curator is None or _foreign(request):
            await send({"type": "websocket.close", "code": 1008})
        else:
            await self._app(scope, self._while_signed_in(receive, send, token, curator), send)

    def _token(self, request: HTTPConnection) -> str:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return token
        return request.cookies.get(accounts.cookie_name(self._project), "")

    async def _unless_signed_in(self, request: HTTPConnection) -> Response | None:
        path = request.scope["path"]
        link = request.query_params.get("token")
        if link and (holder := accounts.holder_of(self._project, link)):
            rest = request.url.remove_query_params("token").query
            target = "/" if path == "/login" else "/" + quote(path.lstrip("/"))
            return await signed_in(request, holder, f"{target}?{rest}" if rest else target)
        if request.state.curator or path == "/login":
            return None
        if "text/html" in request.headers.get("accept", ""):
            return RedirectResponse("/login", 303)
        return JSONResponse({"error": "Sign in first."}, 401)

    def _while_signed_in(
        self, receive: Receive, send: Send, token: str, curator: accounts.Curator
    ) -> Receive:
        """Every run, fragment and callback starts as a message, so each is checked here."""

        async def checked() -> Message:
            message = await receive()
            is_request = message["type"] == "websocket.receive"
            if is_request and accounts.holder_of(self._project, token) != curator:
                await send({"type": "websocket.close", "code": 1008})
                return {"type": "websocket.disconnect", "code": 1008}
            return message

        return checked


def _foreign(request: HTTPConnection) -> Response | None:
    """A refusal, if the request was meant for another name or was sent by another site."""
    host = request.headers.get("host", "")
    origin = request.headers.get("origin")
    try:
        if urlsplit(f"//{host}").hostname not in LOOPBACK or "@" in host:
            return JSONResponse({"error": "This server does not answer to that name."}, 403)
        if origin is not None and urlsplit(origin).netloc != host:
            return JSONResponse({"error": "Requests from other sites are refused."}, 403)
    except ValueError:
        return JSONResponse({"error": "The Host or Origin header is malformed."}, 400)
    return None


def _with_headers(send: Send) -> Send:
    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_HEADERS)
        await send(message)

    return send_with_headers
