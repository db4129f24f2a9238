"""Running the web app under uvicorn, with the worker as its child."""

import importlib
import os
import socket
import threading
import tomllib
import webbrowser
from collections.abc import Iterator
from typing import Any

import typer
import uvicorn
from streamlit.web.bootstrap import load_config_options

from cli.console import say
from db import accounts
from db.opening import SERVED
from db.project import Project
from matsci.errors import UserError
from matsci.launcher import APP_ROOT
from workers import processes, supervisor

_PORTS = range(8501, 8600)


def serve(project: Project, host: str, port: int | None, worker: bool, browser: bool) -> None:
    if host not in ("127.0.0.1", "localhost", "::1"):
        raise UserError("Serving beyond this machine needs accounts.")
    listener = _listen(host, port)
    port = listener.getsockname()[1]
    os.environ[SERVED] = str(project.folder)
    config = tomllib.loads((APP_ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    load_config_options(dict(_flattened(config)) | {"server.address": host, "server.port": port})
    app = importlib.import_module("app").app
    child = processes.spawn(supervisor.work, project.folder) if worker else None
    name = f"[{host}]" if ":" in host else host
    link = f"http://{name}:{port}/?token={accounts.owner_link_token(project)}"
    say(f"Serving {project.folder}. Stop with Ctrl+C. This link signs you in:")
    typer.echo(link)
    if browser:
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    options = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
    try:
        uvicorn.Server(options).run([listener])
    finally:
        if child:
            child.terminate()


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in _PORTS if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else str(error)
        else:
            # Without this, a small reply can wait 40 ms for the acknowledgement of its headers.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise UserError(f"Cannot listen on {host}, port {candidate}: {cause}. Try another --port.")


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
