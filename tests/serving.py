"""A real `matsci serve` process on loopback, which a test can kill and start again."""

import subprocess
import sys
import time
from urllib.parse import parse_qs, urlsplit

import httpx

MATSCI = [sys.executable, "-m", "matsci.launcher"]


class Server:
    """`link` signs the owner in. A restart keeps the port, and browsers stay signed in."""

    def __init__(self, folder, worker=False, options=(), port=0):
        self._command = [*MATSCI, "serve", str(folder), "--no-browser", *options]
        self._command += [] if worker else ["--no-worker"]
        self.port = port

    def start(self):
        command = [*self._command, "--port", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.link = self.process.stdout.readline().strip()
        assert self.link, "The server ended before it printed its link."
        parts = urlsplit(self.link)
        self.port, self.url = parts.port, f"{parts.scheme}://{parts.netloc}"
        self.token = parse_qs(parts.query).get("token", [""])[0]
        return self

    def client(self, token=None):
        """An HTTP client that is signed in as the owner, or with this token."""
        token = self.token if token is None else token
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False)

    def open(self, page, path="", query="", token=None):
        """Take a browser page to one of the app's, as the owner or with a session's token."""
        page.goto(f"{self.url}/{path}?token={token or self.token}{'&' if query else ''}{query}")
        return page

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    stop = kill


def wait_for(condition, seconds=120):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.1)
    return value


def finished(client, queued):
    """The job that a request queued, once it has succeeded."""
    assert queued.status_code == 202, queued.text
    url = queued.json()["url"]
    wait_for(lambda: client.get(url).json()["status"] not in ("queued", "running"))
    job = client.get(url).json()
    assert job["status"] == "done", job["error"]
    return job
