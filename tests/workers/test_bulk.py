import json
import os
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import psutil
import pytest

from db.opening import create_project
from db.requests import Bulk, Predict, Train
from matsci.bulk import plan
from matsci.errors import UserError
from tests import projects
from tests.serving import wait_for
from workers.runner import run_now


@pytest.fixture(scope="module")
def lab(tmp_path_factory, encoder):
    project = create_project(tmp_path_factory.mktemp("bulk") / "lab", encoder=str(encoder))
    spans, links = [("urea", "Material"), ("dried", "Step")], [("dried", "urea", "Of")]
    records = [
        projects.document(f"t{n}", f"The urea was dried {n} h.", spans, links) for n in range(6)
    ]
    projects.add(project, records)
    run_now(project, Train())
    return project


@pytest.fixture
def papers(tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "_FILES", 2)
    folder = tmp_path / "papers"
    folder.mkdir()
    for number in range(16):
        (folder / f"p{number:02}.txt").write_text(f"The urea was dried {number} h. " * 20)
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    return folder


def tag(lab, papers, output, **options):
    return run_now(lab, Bulk((str(papers),), str(output), **options))


def contents(output):
    return {path.name: path.read_bytes() for path in sorted(output.glob("part-*"))}


def found(lines):
    documents = map(json.loads, lines.splitlines())
    return [(d["id"], [(s["start"], s["end"], s["label"]) for s in d["spans"]]) for d in documents]


def test_the_parts_hold_what_one_file_would_and_a_bad_paper_is_reported(lab, papers, tmp_path):
    report = tag(lab, papers, tmp_path / "parts")
    run_now(lab, Predict((str(papers),), str(tmp_path / "one.jsonl")))
    whole = found(b"".join(contents(tmp_path / "parts").values()))
    assert whole == found((tmp_path / "one.jsonl").read_bytes())
    assert (report.documents, report.spans) == (16, sum(len(spans) for _, spans in whole))
    assert report.spans > 0
    assert ["broken.pdf" in line for line in report.refused] == [True]


def test_a_second_run_does_only_what_is_missing_changed_or_new(lab, papers):
    output = papers / "tagged"
    tag(lab, papers, output)
    for part in output.glob("part-*"):
        os.utime(part, (0, 0))
    (output / "part-000002.jsonl").unlink()
    (papers / "p09.txt").write_text("The urea was dried again.")
    (papers / "a new one.txt").write_text("The urea was new.")
    assert tag(lab, papers, output).documents == 17
    redone = [part.stem[-1] for part in sorted(output.glob("part-*")) if part.stat().st_mtime]
    assert redone == ["2", "5", "9"]


def test_parquet_parts_load_as_one_table(lab, papers, tmp_path):
    report = tag(lab, papers, tmp_path / "parts", output_format="parquet")
    table = pd.read_parquet(tmp_path / "parts")
    assert (len(table), table["spans"].map(len).sum()) == (16, report.spans)
    with pytest.raises(UserError, match="begun as parquet"):
        tag(lab, papers, tmp_path / "parts")


def test_a_folder_with_other_files_is_left_alone(lab, papers, tmp_path):
    with pytest.raises(UserError, match="holds something else"):
        tag(lab, papers, tmp_path)


def test_a_cluster_that_loses_a_worker_writes_the_same_bytes(lab, papers, tmp_path):
    distributed = pytest.importorskip("distributed")
    tag(lab, papers, tmp_path / "here")
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        ThreadPoolExecutor() as thread,
    ):
        address = cluster.scheduler_address
        run = thread.submit(tag, lab, papers, tmp_path / "there", scheduler=address)
        wait_for(
            lambda: (
                any((tmp_path / "there/.matsci/partial").glob("*.jsonl"))
                or (run.done() and run.result())
            )
        )
        busy = next(w for w in list(cluster.scheduler.workers.values()) if w.processing)
        psutil.Process(busy.pid).kill()
        assert run.result().documents == 16
    assert contents(tmp_path / "there") == contents(tmp_path / "here")
