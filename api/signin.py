"""Signing in."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from db import accounts

_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Sign in</title>
<style>:root{color-scheme:light dark;font:16px system-ui}
body{max-width:26rem;margin:20vh auto}</style>
<h1>MatSci Curator</h1>
<p>To sign in, open the link that <code>matsci serve</code> printed in the terminal.</p>"""


async def signed_in(request: HTTPConnection, curator: accounts.Curator, target: str) -> Response:
    """Start a session, and send the browser on to a path of this site."""
    project = request.state.project
    token = await run_in_threadpool(accounts.start_session, project, curator)
    response = RedirectResponse(target, 303)
    response.set_cookie(
        accounts.cookie_name(project),
        token,
        max_age=accounts.SESSION_SECONDS,
        httponly=True,
        samesite="lax",
        secure=request.url.scheme == "https",
    )
    return response


async def _login(_request: Request) -> Response:
    return HTMLResponse(_PAGE)


ROUTES = [Route("/login", _login)]
