import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from db import accounts, corpus, users
from tests.projects import OWNER, add, document
from tests.serving import MATSCI, wait_for

PASSWORD = "a long enough phrase"
# The app takes this for another machine's way in, though nothing but this machine can reach it.
ELSEWHERE = "127.0.0.2"
needs_second_address = pytest.mark.skipif(sys.platform != "linux", reason=f"Needs {ELSEWHERE}.")


def free_port():
    with socket.create_server((ELSEWHERE, 0)) as listener:
        return listener.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex((ELSEWHERE, port)) == 0


@pytest.fixture
def proxy(tmp_path):
    """Starts nginx with the manual's own configuration."""
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if nginx is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This test needs nginx.")
    started = []

    def start(port, backend):
        manual = (Path(__file__).parents[2] / "docs" / "deployment.md").read_text(encoding="utf-8")
        block = re.search(r"```nginx\n(.*?)```", manual, re.S)[1]
        block = block.replace("/etc/ssl/curator", str(tmp_path)).replace(":8501", f":{backend}")
        block = block.replace("listen 443", f"listen {ELSEWHERE}:{port}")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} "
            f"http {{ access_log off; {scratch} {block} }}"
        )
        certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test"
        command = f"{certify} -keyout privkey.pem -out fullchain.pem".split()
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        started.append(subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]))
        wait_for(lambda: listens(port))

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.mark.parametrize("options", [["--host", ELSEWHERE], ["--url", f"https://{ELSEWHERE}"]])
def test_serving_to_others_needs_an_admin_with_a_password(project, options):
    command = [*MATSCI, "serve", project.folder, "--port", "0", "--no-worker", *options]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert ended.returncode == 1 and "matsci users password" in ended.stderr


@needs_second_address
def test_a_server_for_others_has_no_link_and_its_worker_dies_with_it(project, serve):
    earlier = accounts.owner_link_token(project)
    users.set_password(project, OWNER, PASSWORD)
    server = serve(project, worker=True, options=["--host", ELSEWHERE])
    assert server.link == f"http://{ELSEWHERE}:{server.port}/"
    assert server.client(earlier).get("/api/status").status_code == 401
    client = server.client("")
    client.post("/login", data={"name": "owner", "password": PASSWORD})
    assert client.get("/api/status").status_code == 200
    assert client.get("/api/status", headers={"Host": "rebound.invalid"}).status_code == 403
    children = wait_for(psutil.Process(server.process.pid).children)
    server.kill()
    wait_for(lambda: not any(map(is_working, children)))


def is_working(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@needs_second_address
def test_a_lab_works_behind_the_documented_tls_proxy(project, serve, proxy, browser):
    add(project, [document("paper", "The TiO2 was dried. It was then weighed.")])
    users.set_password(project, OWNER, PASSWORD)
    port = free_port()
    url = f"https://{ELSEWHERE}:{port}"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        backend = listener.getsockname()[1]
    serve(project, options=["--url", url], port=backend)
    proxy(port, backend)
    contexts = [browser.new_context(ignore_https_errors=True) for _ in range(2)]
    admin, colleague = (context.new_page() for context in contexts)
    requested = set()
    for context in contexts:
        context.set_default_timeout(60_000)
        context.on("request", lambda request: requested.add(request.url))

    admin.goto(f"{url}/people")
    admin.get_by_label("Name").fill("owner")
    admin.get_by_label("Password").fill(PASSWORD)
    admin.keyboard.press("Enter")
    admin.get_by_label("A colleague's name", exact=True).fill("*Second* curator")
    admin.get_by_role("button", name="Invite").click()
    colleague.goto(admin.get_by_test_id("stCode").inner_text())
    for label in ("Password, of at least", "The same again"):
        colleague.get_by_label(label).fill(PASSWORD)
    colleague.keyboard.press("Enter")
    expect(colleague.get_by_test_id("sentence")).to_contain_text("TiO2")
    colleague.keyboard.press("Enter")
    wait_for(lambda: corpus.progress(project, "*Second* curator").mine == 1)
    (session,) = (each for each in contexts[1].cookies() if each["name"].startswith("matsci"))
    assert session["secure"] and session["httpOnly"]

    admin.get_by_role("button", name="Disable").click()
    expect(colleague).to_have_url(f"{url}/login")
    assert all(each.startswith((url, "blob:", "data:")) for each in requested)
    for context in contexts:
        context.close()
