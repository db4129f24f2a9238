import hashlib
import json
import os
import subprocess
import sys

import pytest

from db import imports, retyping, schemas, versions
from db.accounts import Curator
from db.gold import Selection
from db.requests import Export
from db.versions import Freeze
from matsci import schema_changes
from matsci.errors import UserError
from matsci.schema import SpanType
from tests.projects import add, document, save, sentences
from workers.runner import run_now

SPANS = [("Fe₂O₃", "Material"), ("dried", "Operation"), ("ground", "Operation")]
LINKS = [("dried", "Fe₂O₃", "Recipe_Target"), ("dried", "ground", "Next_Operation")]
META = {"doi": "10.1/x", "title": "Li*x*|<b>", "licence": "CC BY 4.0", "abstract": "Secret."}
EXPORT_ALL = """
import importlib.util, sys
from pathlib import Path
from db.opening import open_project
from db.requests import Export
from matsci.formats.writing import WRITERS
from workers.runner import run_now
project = open_project(Path(sys.argv[1]))
for name in WRITERS:
    if name != "spacy" or importlib.util.find_spec("spacy"):
        run_now(project, Export(name, f"{sys.argv[2]}/{name}.zip", version="v1"))
"""


@pytest.fixture
def frozen(project):
    add(project, [document("a", "The Fe₂O₃ was dried. It was ground.", SPANS, LINKS, meta=META)])
    add(project, [document("b", "Urea melts. It is white. It boils.")], split="test")
    agreed, disputed, _ = sentences(project)[2:]
    for name, second_sentence in (("ana", []), ("ben", [("white", "Property-Misc")])):
        save(project, agreed, [("Urea", "Material")], curator=Curator(2, name, "curator"))
        save(project, disputed, second_sentence, curator=Curator(2, name, "curator"))
    return run_now(project, Freeze("v1", "For the paper.", "CC0"))


def exported(project, format="jsonl", **options):
    path = project.folder.parent / "out.jsonl"
    run_now(project, Export(format, str(path), overwrite=True, **options))
    return path.read_bytes()


def change_everything(project):
    sentence = sentences(project)[2]
    save(project, sentence, [("melts", "Operation")], parent=sentence.gold)
    history = schemas.load(project)
    change = schema_changes.edit(history.schema, history.schema.spans[0], SpanType("Stuff"))
    retyping.apply(project, change, history.version, "owner")
    imports.undo(project, imports.listing(project)[-1].id)


def test_a_version_is_the_export_of_its_day_whatever_follows(project, frozen):
    then, card = exported(project), versions.card(project, "v1")
    change_everything(project)
    assert exported(project) != then == exported(project, version="v1")
    assert hashlib.sha256(then).hexdigest() == frozen.checksum
    assert versions.card(project, "v1") == card
    test_only = exported(project, version="v1", selection=Selection(("test",)))
    assert test_only == then.splitlines(keepends=True)[1]


def test_every_format_gives_the_same_bytes_in_another_process(project, frozen, tmp_path):
    def export_all(name):
        command = [sys.executable, "-c", EXPORT_ALL, project.folder, tmp_path / name]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": name})
        return {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}

    then = export_all("1")
    change_everything(project)
    now = export_all("2")
    assert len(then) > 10 and [name for name in then if then[name] != now[name]] == []


def test_the_card_gives_counts_agreement_sources_and_licences(project, frozen):
    card = versions.card(project, "v1")
    for line in (
        "Licence of the labels: CC0",
        frozen.checksum,
        "| Sentences | 2 | 0 | 1 | 3 |",
        "| Relations | 2 | 0 | 0 | 2 |",
        "| Material | 1 | 0 | 1 | 2 |",
        "- 1 sentence in conflict left out",
        "| ana and ben | 2 | 66.7 |",
        "| Not stated | 1 |",
        r"| Li\*x\*\|\<b\> | 10.1/x | CC BY 4.0 |",
    ):
        assert line in card


def test_the_form_without_text_quotes_nothing(project, frozen):
    lines = exported(project, "no-text", version="v1").decode()
    assert not [word for word in ("Fe₂O₃", "dried", "Secret", "Urea") if word in lines]
    first = json.loads(lines.splitlines()[0])
    assert (len(first["spans"]), len(first["relations"]), first["meta"]["doi"]) == (3, 2, "10.1/x")


def test_refusals_store_nothing(project, frozen):
    for request, cause in (
        (Freeze("V1"), "already a version"),
        (Freeze("../v2"), "Name the version"),
        (Freeze("v2", splits=("dev",)), "no checked sentences"),
        (Export("jsonl", "out.jsonl", version="v2"), "This project has: v1"),
        (Export("jsonl", "out.jsonl", Selection(curators=("ana",)), version="v1"), "by split"),
    ):
        with pytest.raises(UserError, match=cause):
            run_now(project, request)
    assert versions.listing(project) == [frozen]
