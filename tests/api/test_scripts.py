import json
import re
from pathlib import Path

import pytest

from api import exports, scripts
from db import accounts, settings
from db.requests import Train
from tests.projects import OWNER, add, document
from tests.serving import finished, wait_for
from workers.runner import run_next, run_now

MANUAL = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
MULTIPART = {"Content-Type": "multipart/form-data; boundary=a"}
MATERIALS = ["TiO2", "ZnO", "urea", "silica", "Fe2O3", "NaCl"]


def test_a_script_runs_the_loop_as_does_the_manuals(project, serve, encoder, monkeypatch):
    settings.change(project, encoder=str(encoder), retrain_every=1000)
    server, token = serve(project, worker=True), accounts.new_api_token(project, OWNER, "Test")
    client = server.client(token)
    assert client.post("/api/predict", json={"texts": ["ZnO"]}).status_code == 409

    lines = "\n".join(json.dumps(document(each, f"The {each} was dried.")) for each in MATERIALS)
    sent = client.post("/api/imports?split=train", files={"file": ("papers.jsonl", lines)})
    assert finished(client, sent)["result"]["documents"] == len(MATERIALS)

    items = client.post("/api/queue", json={"tab": "script", "count": 4}).json()["items"]
    saves = [
        {"id": f"save-{item['id']}", "sentence": item["id"]}
        | {"labels": {"spans": [{"start": 4, "end": item["end"] - 11, "label": "Material"}]}}
        for item in items
    ]
    for _ in range(2):  # A retry stores nothing twice.
        results = client.post("/api/saves", json={"saves": saves}).json()["results"]
        assert [each["error"] for each in results] == [None] * 4
    assert client.get("/api/status").json()["mine"] == 4
    assert len(client.get("/api/queue?top=50").json()) == 2

    finished(client, client.post("/api/train"))
    texts = {"texts": ["The ZnO was dried. The urea was dried.", ""]}
    wait_for(lambda: client.post("/api/predict", json=texts).status_code == 200)
    tagged, empty = client.post("/api/predict", json=texts).json()["documents"]
    assert [tagged["text"][s["start"] : s["end"]] for s in tagged["spans"]] == ["ZnO", "urea"]
    assert empty["spans"] == []

    job = finished(client, client.post("/api/exports", json={"format": "jsonl"}))
    exported = [json.loads(line) for line in client.get(job["download"]).text.splitlines()]
    assert [len(each["spans"]) for each in exported] == [1] * 4

    monkeypatch.setenv("MATSCI_URL", server.url)
    monkeypatch.setenv("TOKEN", token)
    monkeypatch.setenv("NO_PROXY", "*")
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.S)[1], {})
    assert client.get("/api/status").json()["mine"] == 5


def test_files_are_tagged_as_a_job(project, serve, encoder):
    settings.change(project, encoder=str(encoder))
    add(project, [document(e, f"The {e} was dried.", [(e, "Material")]) for e in MATERIALS])
    run_now(project, Train())
    client = serve(project).client()
    queued = client.post("/api/predictions", files={"file": ("new.txt", "The ZnO was dried.")})
    run_next(project, "predict")
    tagged = client.get(finished(client, queued)["download"]).json()
    assert (tagged["id"], [span["label"] for span in tagged["spans"]]) == ("new", ["Material"])
    assert tagged["meta"]["source"] == "new.txt"


@pytest.mark.parametrize(
    ("fields", "misspelt"),
    [({"staus": "junk"}, "staus"), ({"labels": {"spans": [], "relation": []}}, "relation")],
)
def test_a_save_with_a_misspelt_field_is_refused(lab, fields, misspelt):
    save = {"id": misspelt, "sentence": 1, "labels": {"spans": []}} | fields
    (result,) = lab.server.client().post("/api/saves", json={"saves": [save]}).json()["results"]
    assert misspelt in result["error"]


def test_a_waiting_job_is_listed_and_can_be_cancelled(lab):
    client = lab.server.client()
    job = client.post("/api/exports", json={"format": "brat", "splits": ["dev"]}).json()
    assert (job["status"], job["download"]) == ("queued", None)
    assert job in client.get("/api/jobs").json()
    assert client.post(f"{job['url']}/cancel").json()["status"] == "cancelled"
    assert client.get(f"/api/exports/{job['id']}").status_code == 404


@pytest.mark.parametrize(
    ("method", "path", "sent", "status", "words"),
    [
        ("POST", "/api/imports", {"content": b"text"}, 400, "multipart"),
        ("POST", "/api/imports?split=tests", {"files": {"f": ("a.txt", "A.")}}, 400, "split"),
        ("POST", "/api/imports?splitt=test", {"files": {"f": ("a.txt", "A.")}}, 400, "splitt"),
        (
            "POST",
            "/api/imports",
            {"files": {"f": ("a", "A")}, "data": {"as": "text"}},
            400,
            "query",
        ),
        ("POST", "/api/imports", {"content": b"torn", "headers": MULTIPART}, 400, "ultipart"),
        ("POST", "/api/train", {"json": {"recipe": "best"}}, 400, "Choose from: quick"),
        ("POST", "/api/train?recipe=deep", {}, 400, "JSON body"),
        ("POST", "/api/exports?format=brat", {}, 400, "JSON body"),
        ("POST", "/api/queue", {"json": {"tab": "script", "cuont": 5}}, 400, "cuont"),
        ("DELETE", "/api/jobs/1", {}, 404, "no such route"),
        ("POST", "/api/exports", {"json": {"format": ["x"]}}, 400, "no format"),
        ("POST", "/api/exports", {"json": {"split": "test"}}, 400, 'no option "split"'),
        ("POST", "/api/exports", {"json": {"statuses": ["done"]}}, 400, "no status"),
        ("POST", "/api/predict", {"json": {"texts": ["x" * 30_000]}}, 413, "/api/predictions"),
        ("POST", "/api/saves", {"content": b"\xff{"}, 400, "JSON"),
        ("POST", "/api/saves", {"content": b'{"saves":[{"a":' + b"[" * 50_000}, 400, "range"),
        ("GET", "/api/queue?top=0", {}, 400, "top"),
        ("GET", "/api/jobs/99999", {}, 404, "no job"),
        ("GET", f"/api/jobs/{10**30}", {}, 400, "range"),
        ("GET", "/api/backups/project.db", {}, 404, "no such"),
        ("GET", "/api/imports", {}, 404, "no such route"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_gets_its_cause_as_json(lab, method, path, sent, status, words):
    reply = lab.server.client().request(method, path, **sent)
    assert reply.status_code == status
    assert words in reply.json()["error"]


def test_every_route_is_documented():
    routes = {
        (method, re.sub(r"\{(\w+).*?\}", lambda part: part[1].upper(), route.path))
        for route in (*scripts.ROUTES, *exports.ROUTES)
        for method in route.methods - {"HEAD"}
        if "rest" not in route.path
    }
    assert set(re.findall(r"^\| `(GET|POST) (/api/[^`?]+)", MANUAL, re.M)) == routes
