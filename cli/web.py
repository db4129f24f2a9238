"""Running the web app under uvicorn, with the worker as its child."""

import importlib
import os
import re
import socket
import sys
import threading
import tomllib
import webbrowser
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import typer
import uvicorn
from streamlit.web.bootstrap import load_config_options

from cli.console import say
from db import accounts, users
from db.opening import LOOPBACK, SERVED, SERVED_NAMES
from db.project import Project
from matsci.errors import UserError
from matsci.launcher import APP_ROOT
from workers import processes, supervisor

_PORTS = range(8501, 8600)
_PRELOAD_SECONDS = 3


@dataclass(frozen=True)
class Site:
    """Where to listen, and the `url` that people open if it is another."""

    host: str
    port: int | None
    url: str | None

    @property
    def is_private(self) -> bool:
        return self.host in LOOPBACK and self.url is None

    @property
    def listens_everywhere(self) -> bool:
        return self.host in ("", "0.0.0.0", "::")

    def names(self) -> list[str]:
        """What a request may call this server, besides loopback and the address that it reached."""
        own = socket.gethostname()
        names = [own, f"{own}.local"] if self.listens_everywhere else [self.host]
        return [*names, _name_in(self.url)] if self.url else names

    def address(self, port: int) -> str:
        name = socket.gethostname() if self.listens_everywhere else self.host
        direct = f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"
        return (self.url or direct).rstrip("/")


def serve(project: Project, site: Site, worker: bool, browser: bool) -> None:
    os.environ[SERVED_NAMES] = " ".join(site.names())
    if not site.is_private and not users.has_accounts(project):
        raise UserError(
            "Serving to other machines needs an admin with a password. Set one on the Account "
            f"page, or with: matsci users password {project.folder} {accounts.OWNER}"
        )
    listener = _listen(site.host, site.port)
    port = listener.getsockname()[1]
    os.environ[SERVED] = str(project.folder)
    config = tomllib.loads((APP_ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    load_config_options(dict(_flattened(config)) | {"server.port": port})
    app = importlib.import_module("app").app
    link = _announce(project, site, port)
    child = processes.spawn(supervisor.work, project.folder) if worker else None
    if browser and site.is_private:
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    # The editor needs no pandas, and the first page with a table should not wait for it.
    preload = threading.Timer(_PRELOAD_SECONDS, importlib.import_module, ["pandas"])
    preload.daemon = True
    preload.start()
    # Each statement gives up the interpreter's lock, and by default waits 5 ms to get it back.
    sys.setswitchinterval(0.0005)
    options = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
    try:
        uvicorn.Server(options).run([listener])
    finally:
        if child:
            child.terminate()


def _announce(project: Project, site: Site, port: int) -> str:
    link = f"{site.address(port)}/"
    say(f"Serving {project.folder}. Stop with Ctrl+C.")
    if site.is_private and not users.named(project, accounts.OWNER).disabled:
        link += f"?token={accounts.owner_link_token(project)}"
        say("This link signs you in:")
    else:
        # A shared server's output ends up in logs, so nothing in it may sign anybody in.
        accounts.end_owner_link(project)
        if site.host not in LOOPBACK and link.startswith("http:"):
            say("This is not encrypted. Beyond a network that you trust, use a TLS proxy.")
        say("Sign in at:")
    typer.echo(link)
    return link


def _name_in(url: str) -> str:
    if match := re.fullmatch(r"https?://(?:([\w.-]+)|\[([\da-f:]+)\])(?::\d+)?/?", url, re.I):
        return match[1] or match[2]
    raise UserError("--url takes an address with no path, such as https://curator.example.org")


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in _PORTS if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such name"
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
