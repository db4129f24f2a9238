import io
import subprocess
import sys
from collections import Counter

import pytest
from sqlalchemy import func, select

from db import corpus, gold, imports, schemas, tables, uploads
from db.opening import create_project
from db.requests import Ingest, Preview, Undo
from matsci.formats import spool
from matsci.limits import MAX_SENTENCE_CHARS
from tests import labelled
from tests.labelled import relations_of, spans_of
from tests.projects import add, document, save, sentences, write_jsonl
from workers.runner import run_now

TEXT = "ZnO was milled. It was sieved."
SPANS = [("ZnO", "Material"), ("milled", "Operation"), ("sieved", "Operation")]
NEXT = [("milled", "sieved", "Next_Operation")]


@pytest.fixture
def bare(tmp_path):
    """A project with no schema."""
    project = create_project(tmp_path / "bare")
    yield project
    project.close()


def stored(project, **options):
    selection = gold.Selection(include_unlabelled=True, **options)
    return list(gold.documents(project, selection, Counter()))


def ingest(project, *paths, **options):
    return run_now(project, Ingest(tuple(map(str, paths)), **options))


def undo_last(project):
    return run_now(project, Undo(imports.listing(project)[0].id))


def test_a_second_import_stores_nothing_twice_but_adds_labels(project):
    add(project, [document("a", TEXT)])
    report = add(project, [document("b", TEXT, SPANS, NEXT)])
    assert (report.documents, report.duplicates, report.labelled) == (0, 1, 2)
    assert add(project, [document("b", TEXT, SPANS, NEXT)]).labelled == 0
    assert [each.name for each in stored(project)] == ["a"]
    assert relations_of(stored(project)) == [("milled", "Next_Operation", "sieved")]


def test_importing_a_file_again_does_not_reopen_a_correction(project):
    add(project, [document("a", TEXT, SPANS)])
    first = sentences(project)[0]
    save(project, first, SPANS[:1], parent=first.gold)
    add(project, [document("a", TEXT, SPANS)])
    assert spans_of(stored(project)) == [SPANS[0], SPANS[2]]


def test_a_span_over_a_stored_boundary_joins_the_sentences(project):
    add(project, [document("a", f"{TEXT} Then it dried. ")])
    add(project, [document("a", f"{TEXT} Then it dried. ", [("milled. It", "Operation")])])
    assert [each.text for each in sentences(project)] == [TEXT, "Then it dried."]
    assert spans_of(stored(project)) == [("milled. It", "Operation")]


def test_names_are_made_unique(project):
    add(project, [document(name, f"Text {n}.") for n, name in enumerate(["a", "a", "a-2"])])
    add(project, [document("a", "Text 3.")])
    assert [each.name for each in stored(project)] == ["a", "a-3", "a-2", "a-4"]


def test_splits_are_drawn_unless_given(project):
    add(project, [document(f"d{n}", f"Text {n}.") for n in range(20)], split=None)
    add(project, [document("given", "Other.", split="test")], split=None)
    assert Counter(each.split for each in stored(project)) == {"train": 16, "dev": 2, "test": 3}


@pytest.mark.parametrize(
    "bad",
    [
        {"text": "ab", "spans": [{"start": 0, "end": 9, "label": "Material"}]},
        document("z", "Urea.", [("Urea", "Unheard")]),
        document("z", "word " * MAX_SENTENCE_CHARS),
    ],
    ids=["offsets", "type", "long sentence"],
)
def test_a_file_with_a_bad_last_record_stores_nothing(project, tmp_path, monkeypatch, bad):
    monkeypatch.setattr(spool, "_CHARS_IN_MEMORY", 1000)
    good = [document(f"d{n}", f"Text {n}") for n in range(2500)]
    paths = [
        write_jsonl(tmp_path / "bad.jsonl", [*good, bad]),
        labelled.save(tmp_path / "a.txt", TEXT),
    ]
    report = ingest(project, *paths)
    assert [error.partition(".")[0] for error in report.refused] == ["bad"]
    assert [each.name for each in stored(project)] == ["a"]


def test_the_first_labels_supply_the_types_and_later_ones_must_ask(bare, tmp_path):
    assert add(bare, [document("a", TEXT, SPANS)]).types_added == ["Material", "Operation"]
    path = write_jsonl(tmp_path / "b.jsonl", [document("b", "Hot urea.", [("urea", "MAT")])])
    assert "--add-types" in ingest(bare, path).refused[0]
    ingest(bare, path, types={"MAT": "Material"})
    assert ("urea", "Material") in spans_of(stored(bare))


@pytest.mark.parametrize("add_types", [False, True])
def test_a_type_in_other_letters_is_the_same_type(project, add_types):
    spans = [(words, label.upper()) for words, label in SPANS]
    links = [("milled", "sieved", "next_operation")]
    report = add(project, [document("a", TEXT, spans, links)], add_types=add_types)
    assert (spans_of(stored(project)), report.types_added) == (SPANS, [])
    assert relations_of(stored(project)) == [("milled", "Next_Operation", "sieved")]
    assert report.notes['files in which "MATERIAL" was read as "Material"'] == 1


def test_a_file_with_both_spellings_of_a_type_is_asked_about(bare, tmp_path):
    spans = [("milled", "STEP"), ("sieved", "Step")]
    path = write_jsonl(tmp_path / "a.jsonl", [document("a", TEXT, spans)])
    assert "--map STEP=Step" in ingest(bare, path).refused[0]
    report = ingest(bare, path, types={"STEP": "Step", "Stpe": None})
    assert report.types_added == ["Step"]
    assert report.notes == {"mapped types that no file uses (Stpe)": 1}


@pytest.mark.parametrize(("mode", "suggested"), [("suggestions", 3), ("text", 0)])
def test_labels_need_not_count_as_checked(project, mode, suggested):
    add(project, [document("a", TEXT, SPANS)], mode=mode)
    assert (corpus.progress(project).labelled, spans_of(stored(project))) == (0, [])
    assert len(spans_of(stored(project, statuses=("suggested",)))) == suggested


def test_tags_say_nothing_about_relations_or_untagged_tokens(project, tmp_path):
    rows = "ZnO\tB-Material\nsank\tO\nurea\n"
    ingest(project, labelled.save(tmp_path / "a.conll", rows), split="train")
    (sentence,) = gold.snapshot(project, ["train"]).sentences["train"]
    assert (sentence.coverage.relations, sentence.unknown) == (frozenset(), ((9, 13),))


def test_undo_takes_out_documents_labels_and_types(bare):
    add(bare, [document("old", TEXT)])
    add(bare, [document("old", TEXT, SPANS, NEXT), document("new", "Urea.", [])])
    undo_last(bare)
    assert [(each.name, each.annotations) for each in stored(bare)] == [("old", ())]
    assert schemas.load(bare).schema.spans == ()
    add(bare, [document("old", TEXT, SPANS[:1])])
    assert spans_of(stored(bare)) == SPANS[:1]


def test_undo_keeps_what_a_curator_has_labelled_since(bare):
    add(bare, [document("a", TEXT), document("b", "Urea.", [("Urea", "Material")])])
    save(bare, sentences(bare)[0], SPANS[:1])
    assert undo_last(bare)["documents kept for the labels given since"] == 1
    assert [each.name for each in stored(bare)] == ["a"]
    assert spans_of(stored(bare)) == SPANS[:1]


DIES_BEFORE_THE_LAST_COMMIT = """
import os, pathlib, sys
from db import imports, opening, requests
from workers import ingest
imports.finish = lambda *arguments: os._exit(9)
project = opening.open_project(pathlib.Path(sys.argv[1]))
ingest.run(project, requests.Ingest((sys.argv[2],)), lambda *progress: None)
"""


def test_a_killed_import_leaves_nothing(project, tmp_path, pytestconfig):
    add(project, [document("old", TEXT)])
    records = [document("old", TEXT, SPANS), document("new", "Urea.", [])]
    path = write_jsonl(tmp_path / "a.jsonl", records)
    command = [sys.executable, "-c", DIES_BEFORE_THE_LAST_COMMIT, project.folder, path]
    assert subprocess.run(command, cwd=pytestconfig.rootpath).returncode == 9
    assert [(each.name, each.annotations) for each in stored(project)] == [("old", ())]
    assert corpus.progress(project).labelled == 0
    assert ingest(project, path).labelled == 3
    with project.read() as connection:
        assert connection.scalar(select(func.count()).select_from(tables.revisions)) == 3


def test_a_preview_describes_uploads_and_stores_nothing(project):
    files = {
        "a.conll": b"ZnO\tB-Material\nsank\tO\n",
        "b.csv": b"Code,Blurb\n1,Urea was melted in a flask.\n",
        "c.jsonl": b'{"text": ',
    }
    folder = uploads.receive(project, [(name, io.BytesIO(data)) for name, data in files.items()])
    tags, table, broken = run_now(project, Preview((folder,)))
    assert (tags.name, tags.format, tags.spans) == ("a.conll", "conll", {"Material": 1})
    assert table.columns == ("Code", "Blurb")
    assert broken.error.startswith("c.jsonl line 1")
    assert stored(project) == []


def test_a_second_import_adds_notes_to_the_same_spans(project):
    record = document("a", TEXT, SPANS)
    add(project, [record])
    record["spans"][0]["note"] = "wurtzite"
    assert [add(project, [record]).labelled for _ in range(2)] == [1, 0]
    assert stored(project)[0].annotations[0].labels.spans[0].note == "wurtzite"


def test_a_drawn_split_gives_way_to_the_first_labels_and_a_given_one_does_not(project):
    add(project, [document("drawn", TEXT), document("checked", "Urea.", [])], split=None)
    add(project, [document("given", "Urea melts.")], split="train")
    again = [document("x", text, []) for text in (TEXT, "Urea.", "Urea melts.")]
    add(project, again, split="test")
    assert [each.split for each in stored(project)] == ["test", "train", "train"]
    assert [each.split for each in sentences(project)] == ["test", "test", "train", "train"]


def test_two_annotators_far_apart_in_one_import_conflict(bare, monkeypatch):
    monkeypatch.setattr(spool, "_CHARS_PER_LOT", 1)
    add(bare, [document("a", TEXT)])
    ann = document("a", TEXT, SPANS, annotator="ann")
    report = add(bare, [ann, document("a", TEXT, SPANS[1:], annotator="bo"), ann])
    assert report.labelled == 2
    assert [each.state for each in sentences(bare)] == ["conflict", "done"]


def test_labels_on_joined_sentences_cover_the_types_that_their_import_adds(bare):
    more = [*SPANS[:1], ("milled. It", "Operation")]
    add(bare, [document("a", TEXT, SPANS[:1]), document("a", TEXT, more, annotator="bo")])
    assert [each.state for each in sentences(bare)] == ["conflict"]


def test_a_save_just_before_the_last_commit_is_not_overruled(project, monkeypatch):
    add(project, [document("a", TEXT)])
    finish = imports.finish

    def save_first(*arguments):
        save(project, sentences(project)[0], [("ZnO", "Operation")])
        finish(*arguments)

    monkeypatch.setattr(imports, "finish", save_first)
    add(project, [document("a", TEXT, SPANS)])
    assert [each.state for each in sentences(project)] == ["conflict", "done"]
