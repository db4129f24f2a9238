"""A project of each format version still opens whole.

Each archive in `fixtures` holds a project, `lab`, and the export of its frozen version. The text,
the labels and the randomly initialised encoder were made for this test. Never rewrite an archive:
a new format version adds its own.
"""

import shutil
from pathlib import Path

import pytest

from db import gold, revisions
from db.opening import open_project
from db.requests import Evaluate, Export
from db.upgrades import VERSIONS
from tests import projects
from workers.runner import run_now

ARCHIVES = sorted(Path(__file__).with_name("fixtures").glob("format-*.zip"))


def test_todays_format_has_a_stored_project():
    assert ARCHIVES[-1].stem == f"format-{VERSIONS[-1]}"


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.stem)
def test_labels_history_versions_and_the_model_are_all_there(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    project = open_project(tmp_path / "lab")

    *imported, edited = gold.snapshot(project, ["train"]).sentences["train"]
    assert len(imported) == 8
    words = [(span.words(edited.text), span.label) for span in edited.labels.spans]
    assert words == [("ceria", "Material"), ("milled", "Operation")]
    assert [link.label for link in edited.labels.relations] == ["Of"]

    corrected, flagged, _ = projects.sentences(project)[-3:]
    with project.read() as connection:
        history = revisions.histories(connection, [corrected.id, flagged.id])
    assert [len(each.labels.spans) for each in history[corrected.id]] == [1, 2]
    assert [each.note for each in history[flagged.id]] == ['Is "It" a material?']

    run_now(project, Export("jsonl", str(tmp_path / "again.jsonl"), version="first"))
    assert (tmp_path / "again.jsonl").read_bytes() == (tmp_path / "first.jsonl").read_bytes()

    scores = run_now(project, Evaluate("train"))
    assert (scores.spans.micro.f1, scores.relations.micro.f1) == (1, 1)
