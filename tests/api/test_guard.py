import importlib
import pkgutil
import re
import socket
from contextlib import contextmanager

import psutil
import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import api
from db import accounts, users

HTML = {"Accept": "text/html"}
STREAMLIT = [
    *(("GET", path) for path in ("/", "/people", "/static/index.js", "/editor/main.js")),
    *(("GET", f"/_stcore/{name}") for name in ("health", "metrics", "host-config")),
    ("GET", "/media/0123.csv"),
    ("PUT", "/_stcore/upload_file/a/b"),
    ("GET", "/login/../api/status"),
    ("GET", "/login/"),
]
LEAST_ROLES = {
    ("POST", "/api/imports"): "admin",
    ("POST", "/api/backups"): "admin",
    ("GET", "/api/backups/9999"): "admin",
    ("POST", "/api/train"): "reviewer",
    ("POST", "/api/predictions"): "reviewer",
    ("POST", "/api/exports"): "reviewer",
    ("GET", "/api/exports/9999"): "reviewer",
    ("GET", "/api/jobs"): "reviewer",
    ("GET", "/api/jobs/9999"): "reviewer",
    ("POST", "/api/jobs/9999/cancel"): "reviewer",
}


def our_routes():
    modules = (importlib.import_module(f"api.{m.name}") for m in pkgutil.iter_modules(api.__path__))
    return [
        (method, re.sub(r"\{.*?\}", "9999", route.path))
        for module in modules
        for route in getattr(module, "ROUTES", ())
        for method in sorted(route.methods - {"HEAD"})
    ]


def guarded():
    return STREAMLIT + [each for each in our_routes() if each[1] not in ("/login", "/join")]


@contextmanager
def websocket(lab, headers, host="127.0.0.1", origin=None):
    port = lab.server.port
    with (
        socket.create_connection(("127.0.0.1", port)) as line,
        connect(
            f"ws://{host}:{port}/_stcore/stream",
            sock=line,
            origin=origin or f"http://{host}:{port}",
            additional_headers=headers,
            subprotocols=["streamlit"],
            open_timeout=60,
        ) as opened,
    ):
        yield opened


def run_page(opened, name):
    """The messages that draw a page."""
    opened.send(BackMsg(rerun_script={"page_name": name}).SerializeToString())
    while (message := ForwardMsg.FromString(opened.recv(60))).WhichOneof(
        "type"
    ) != "script_finished":
        yield message


def test_the_server_listens_on_loopback_alone(lab):
    lab.server.client().get("/").raise_for_status()
    sockets = psutil.Process(lab.server.process.pid).net_connections("inet")
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    assert {each.raddr.ip for each in sockets if each.raddr} <= {"127.0.0.1"}


@pytest.mark.parametrize("token", ["", "wrong"])
def test_nothing_answers_without_a_session(lab, token):
    client = lab.server.client(token)
    for method, path in guarded():
        assert client.request(method, path, params={"token": token}).status_code == 401, path
        assert client.request(method, path, headers=HTML).headers["location"].startswith("/login")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.invalid"},
        {"Host": "127.0.0.1.rebound.invalid"},
        {"Host": "rebound.invalid@127.0.0.1"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_another_name_or_site_is_refused_even_when_signed_in(lab, headers):
    client = lab.server.client()
    for method, path in STREAMLIT + our_routes():
        assert client.request(method, path, headers=headers).status_code == 403, path


def test_the_link_starts_a_session_and_leaves_the_address(lab):
    client = lab.server.client("")
    reply = client.get("/corpus", params={"token": lab.server.token, "document": "3"})
    assert reply.headers["location"] == "/corpus?document=3"
    cookie = reply.headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and lab.server.token not in cookie
    assert client.get("/api/status").json()["you"]["name"] == "owner"
    assert "frame-ancestors 'none'" in client.get("/").headers["content-security-policy"]


def test_signing_in_never_leads_to_another_site(lab):
    client = lab.server.client()
    reply = client.get(f"{lab.server.url}//other.invalid/?token={lab.server.token}")
    assert reply.headers["location"] == "/other.invalid/"
    for target in ("//other.invalid", "/\\other.invalid", "/\t/other.invalid", "http://a.invalid"):
        assert re.match(
            r"/[\w%]", client.get("/login", params={"next": target}).headers["location"]
        )


def test_a_token_serves_only_its_own_purpose(lab):
    curator, _ = lab.session("purposes")
    code = users.invite(lab.project, curator).partition("=")[2]
    script = accounts.new_api_token(lab.project, curator, "A script")
    assert lab.server.client(code).get("/api/status").status_code == 401
    assert lab.server.client(script).get("/api/status").status_code == 200
    for token in (code, script):
        assert "set-cookie" not in lab.server.client("").get("/", params={"token": token}).headers
    assert lab.server.client("").get("/join", params={"code": script}).status_code == 403


@pytest.mark.parametrize("role", ["curator", "reviewer"])
def test_each_route_needs_its_role(lab, role):
    curator, token = lab.session(f"only a {role}", role)
    client = lab.server.client(token)
    for (method, path), least in LEAST_ROLES.items():
        status = client.request(method, path, content=b"[").status_code
        assert (status != 403) == curator.may(least), path


def test_a_websocket_needs_a_session_and_our_own_name_and_origin(lab):
    _, token = lab.session("socket")
    cookie = lab.cookie(token)
    for attempt in (
        {"headers": {}},
        {"headers": lab.cookie("wrong") | {"Authorization": f"Bearer {token}"}},
        {"headers": cookie, "origin": "http://127.0.0.1:1"},
        {"headers": cookie, "host": "rebound.invalid"},
    ):
        with pytest.raises(InvalidStatus, match="403"), websocket(lab, **attempt):
            pass


@pytest.mark.parametrize("ending", ["signed out", "disabled", "demoted"])
def test_an_open_websocket_runs_nothing_once_its_session_has_changed(lab, ending):
    curator, token = lab.session(ending, "reviewer")
    with websocket(lab, lab.cookie(token)) as opened:
        assert list(run_page(opened, "account"))
        if ending == "signed out":
            accounts.end_session(lab.project, token)
        elif ending == "disabled":
            users.set_disabled(lab.project, curator, True)
        else:
            users.set_role(lab.project, curator, "curator")
        with pytest.raises(ConnectionClosed):
            for message in run_page(opened, "account"):
                assert not message.HasField("delta")


def test_a_page_is_drawn_only_for_its_role(lab):
    _, token = lab.session("no admin", "reviewer")
    for name in ("people", "backups", "settings", "import"):
        with websocket(lab, lab.cookie(token)) as opened:
            assert any(message.HasField("page_not_found") for message in run_page(opened, name))


def test_a_pages_download_needs_the_role_that_it_was_offered_to(lab):
    (_, admin), (_, curator) = lab.session("offered", "admin"), lab.session("not offered")
    with websocket(lab, lab.cookie(admin)) as opened:
        urls = [m.delta.new_element.download_button.url for m in run_page(opened, "schema")]
        url = next(filter(None, urls))
        statuses = [lab.server.client(token).get(url).status_code for token in (admin, curator, "")]
    assert statuses == [200, 403, 401]
