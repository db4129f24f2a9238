"""Signing in with a password, and choosing one from an invitation."""

import math
from collections.abc import Awaitable, Callable
from html import escape
from urllib.parse import parse_qsl

from anyio import CapacityLimiter, to_thread
from sqlalchemy.exc import OperationalError
from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from api.routing import body_of
from api.throttle import Throttle
from db import accounts, users
from matsci.errors import UserError

_FORM_BYTES = 20_000
# Each hash takes 64 MB and a core, which curators' saves need more.
_HASHING = CapacityLimiter(2)
_THROTTLE = Throttle()

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>MatSci Curator</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 22rem; margin: 16vh auto; padding: 0 1rem }
input, button { display: block; box-sizing: border-box; width: 100%; margin: .25rem 0 1rem;
  padding: .5rem; font: inherit; border: 1px solid #888; border-radius: .4rem }
button { background: #1f6fb2; border-color: #1f6fb2; color: #fff; cursor: pointer }
[role=alert] { background: #d53e2822; border-left: 4px solid #d53e28; padding: .5rem .8rem }
</style>
<main><h1>MatSci Curator</h1>"""
_LINK_ONLY = "<p>To sign in, open the link that <code>matsci serve</code> printed in the terminal."
_SIGN_IN = """<form method="post">
<label>Name <input name="name" value="{name}" autocomplete="username" required autofocus></label>
<label>Password <input name="password" type="password" autocomplete="current-password" required>
</label><button>Sign in</button></form>
<p><small>Forgotten it? An admin can send you a new invitation.</small>"""
_JOIN = """<p>Welcome. Choose the password that you will sign in with.<form method="post">
<label>Name <input value="{name}" autocomplete="username" readonly></label>
<label>Password, of at least {least} characters <input name="password" type="password"
autocomplete="new-password" minlength="{least}" required autofocus></label>
<label>The same again <input name="again" type="password" autocomplete="new-password" required>
</label><button>Start</button></form>"""


async def signed_in(request: HTTPConnection, curator: accounts.Curator, target: str) -> Response:
    """Start a session, and send the browser on to a path of this site."""
    project = request.state.project
    token = await run_in_threadpool(accounts.start_session, project, curator)
    response = _redirect(target)
    response.set_cookie(
        accounts.cookie_name(project),
        token,
        max_age=accounts.SESSION_SECONDS,
        httponly=True,
        samesite="lax",
        secure=request.headers.get("origin", str(request.url)).startswith("https:"),
    )
    return response


async def _login(request: Request, form: dict[str, str]) -> Response:
    project, target = request.state.project, request.query_params.get("next", "")
    if request.method != "POST":
        if request.state.curator:
            return _redirect(target)
        everybody = await run_in_threadpool(users.listing, project)
        has_passwords = any(each.has_password for each in everybody)
        return _page(_SIGN_IN.format(name="") if has_passwords else _LINK_ONLY)
    name, password = form.get("name", ""), form.get("password", "")
    again = _SIGN_IN.format(name=escape(name))
    attempt = (users.name_key(name), request.client.host if request.client else "")
    if wait := _THROTTLE.seconds_to_wait(*attempt):
        refusal = _page(again, f"Too many tries. Wait {math.ceil(wait / 60)} min.", 429)
        refusal.headers["Retry-After"] = str(math.ceil(wait))
        return refusal
    check = users.check_password
    if curator := await to_thread.run_sync(check, project, name, password, limiter=_HASHING):
        _THROTTLE.succeeded(*attempt)
        return await signed_in(request, curator, target)
    return _page(again, "That name and password do not match an active account.", 401)


async def _join(request: Request, form: dict[str, str]) -> Response:
    project, code = request.state.project, request.query_params.get("code", "")
    invited = await run_in_threadpool(accounts.holder_of, project, code, ("invitation",))
    if invited is None:
        used = "This invitation has been used or has expired. An admin can send you a new one."
        return _page('<p><a href="/login">Sign in</a>', used, 403)
    body = _JOIN.format(name=escape(invited.name), least=users.PASSWORD_LENGTHS[0])
    if request.method != "POST":
        return _page(body)
    password = form.get("password", "")
    if password != form.get("again"):
        return _page(body, "The two passwords differ.", 400)
    try:
        curator = await to_thread.run_sync(users.accept, project, code, password, limiter=_HASHING)
    except UserError as error:
        return _page(body, str(error), 400)
    return await signed_in(request, curator, "/")


def _redirect(target: str) -> Response:
    # Exactly one leading slash, since two would name another site.
    return RedirectResponse("/" + target.lstrip("/\\"), 303)


def _page(body: str, error: str = "", status: int = 200) -> Response:
    alert = f'<p role="alert">{escape(error)}</p>' if error else ""
    return HTMLResponse(f"{_PAGE}{alert}{body}</main>", status, {"Cache-Control": "no-store"})


def _route(path: str, handler: Callable[[Request, dict[str, str]], Awaitable[Response]]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            body = await body_of(request, _FORM_BYTES)
            return await handler(request, dict(parse_qsl(body.decode(errors="replace"))))
        except UserError as error:
            return _page("", str(error), 400)
        except OperationalError:
            return _page("", "The server cannot use its database just now. Try again.", 503)

    return Route(path, endpoint, methods=["GET", "POST"])


ROUTES = [_route("/login", _login), _route("/join", _join)]
