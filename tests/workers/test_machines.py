"""Folders that share nothing but a PostgreSQL database stand for separate machines."""

import json
import subprocess

import pytest

from db import jobs, models, settings
from db.opening import join_project
from tests.projects import document
from tests.serving import MATSCI, finished, wait_for


@pytest.fixture
def machine(tmp_path, database):
    started = []

    def start(name, *leave):
        assert join_project(tmp_path / name, database)
        options = [f"--leave={lane}" for lane in leave]
        started.append(subprocess.Popen([*MATSCI, "worker", tmp_path / name, *options]))
        return tmp_path / name

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_a_server_and_two_workers_run_the_loop_with_no_shared_disk(
    project, serve, machine, encoder
):
    settings.change(project, encoder=str(encoder))
    client = serve(project).client()
    trainer = machine("trainer", "predictor")
    predictor = machine("predictor", "quick")
    names = ["TiO2", "ZnO", "urea", "silica"]
    records = [document(each, f"The {each} was dried.", [(each, "Material")]) for each in names]
    lines = "\n".join(map(json.dumps, records))
    finished(client, client.post("/api/imports?split=train", files={"f": ("a.jsonl", lines)}))

    texts = {"texts": ["The ZnO was dried."]}
    wait_for(lambda: client.post("/api/predict", json=texts).status_code == 200, 600)
    (span,) = client.post("/api/predict", json=texts).json()["documents"][0]["spans"]
    assert (span["start"], span["end"], span["label"]) == (4, 7, "Material")
    (model,) = models.listing(project)
    assert all((each / "models" / model.folder).is_dir() for each in (trainer, predictor))
    assert not project.models.exists()

    exports = [client.post("/api/exports") for _ in range(10)]
    for export in exports:
        assert len(client.get(finished(client, export)["download"]).text.splitlines()) == 4
    assert {job.attempt for job in jobs.latest(project, (), 100)} == {1}
