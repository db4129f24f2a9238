"""Label Studio as a peer: started on loopback, with every outside contact off, and signed in.

It needs a virtual environment of its own:

    python -m venv ls-venv && ls-venv/bin/pip install label-studio==1.23.2
"""

import os
import secrets
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx

_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}
_START_SECONDS = 600


@dataclass(frozen=True)
class LabelStudio:
    url: str
    client: httpx.Client
    pid: int

    def create_project(self, title: str, config: str, **settings: Any) -> int:
        body = {"title": title, "label_config": config, **settings}
        return int(self.client.post("/api/projects/", json=body).raise_for_status().json()["id"])

    def import_tasks(self, project: int, path: Path) -> dict[str, Any]:
        """Upload a JSON file, as the import dialog does. The answer counts what was stored."""
        with path.open("rb") as file:
            answer = self.client.post(f"/api/projects/{project}/import", files={path.name: file})
        return dict(answer.raise_for_status().json())

    def export(self, project: int, kind: str = "JSON") -> bytes:
        answer = self.client.get(f"/api/projects/{project}/export", params={"exportType": kind})
        return answer.raise_for_status().content

    def admit(self, context: Any) -> None:
        """Sign a Playwright browser context in, and keep it and the server from calling out."""
        cookies = self.client.cookies.items()
        context.add_cookies([{"name": k, "value": v, "url": self.url} for k, v in cookies])

        # Asked for its tips, the server fetches them from GitHub.
        def calls_out(url: str) -> bool:
            return "/heidi-tips" in url or not url.startswith(f"{self.url}/")

        context.route(calls_out, lambda route: route.abort())


@contextmanager
def label_studio(venv: Path, data: Path | None = None) -> Iterator[LabelStudio]:
    """A `data` folder that is kept saves the migrations of the first start, nearly a minute."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url, password = f"http://127.0.0.1:{port}", secrets.token_hex(16)
    email = f"benchmark-{secrets.token_hex(4)}@example.org"
    with (
        TemporaryDirectory(prefix="label-studio-") as scratch,
        Path(scratch, "log").open("w+") as log,
        httpx.Client(base_url=url, timeout=3600, trust_env=False) as client,
    ):
        command = [str(venv.absolute() / "bin" / "label-studio"), "start", "--no-browser"]
        command += ["--internal-host", "127.0.0.1", "--port", str(port)]
        command += ["--data-dir", str(data.absolute() if data else scratch)]
        account = {"LABEL_STUDIO_USERNAME": email, "LABEL_STUDIO_PASSWORD": password}
        server = subprocess.Popen(
            command,
            cwd=scratch,
            env=os.environ | _OFFLINE | account,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        try:
            if not _came_up(server, client):
                log.seek(0)
                raise RuntimeError(f"Label Studio did not start:\n{log.read()[-2000:]}")
            token = client.cookies["csrftoken"]
            form = {"email": email, "password": password, "csrfmiddlewaretoken": token}
            if not client.post("/user/login/", data=form).is_redirect:
                raise RuntimeError("Label Studio refused the sign-in.")
            client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
            yield LabelStudio(url, client, server.pid)
        finally:
            server.terminate()
            server.wait()


def _came_up(server: subprocess.Popen[bytes], client: httpx.Client) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            return client.get("/user/login/").is_success
        except httpx.ConnectError:
            time.sleep(0.5)
    return False
