import time

import pytest

from db.gold import Selection
from db.requests import Export, Ingest
from matsci.errors import UserError
from matsci.formats.writing import WRITERS
from tests.labelled import read, relations_of, spans_of
from tests.projects import add, document, save, sentences
from workers.runner import run_now

TEXT = "ZnO was milled. It was sieved."
SPANS = [("ZnO", "Material"), ("milled", "Operation"), ("sieved", "Operation")]
NEXT = ("milled", "sieved", "Next_Operation")


@pytest.fixture
def export(project, tmp_path):
    def run(format="jsonl", **options):
        path = tmp_path / f"out{WRITERS[format].suffix}"
        report = run_now(project, Export(format, str(path), Selection(**options), overwrite=True))
        return (read(path) if report.documents else []), report.notes

    return run


@pytest.mark.parametrize("format", ["jsonl", "brat"])
def test_a_checked_document_comes_back_out_whole(project, export, format):
    inside = ("milled", "ZnO", "Participant_Material")
    record = document("a/1", TEXT, SPANS, [NEXT, NEXT, inside, inside], meta={"doi": "10.1/x"})
    record["spans"][0] |= {"attributes": {"Phase": "cubic"}, "note": "checked twice"}
    add(project, [record], split="dev")
    (back,), _ = export(format)
    assert (back.name, back.text, back.split, back.meta) == ("a/1", TEXT, "dev", {"doi": "10.1/x"})
    assert (spans_of([back]), len(relations_of([back]))) == (SPANS, 4)
    first = back.annotations[0].labels.spans[0]
    assert (first.attributes, first.note) == ((("Phase", "cubic"),), "checked twice")


@pytest.mark.parametrize("status", [None, "skipped", "unsure", "junk"])
def test_a_sentence_that_is_not_done_never_goes_out_as_empty(project, export, status):
    add(project, [document("a", TEXT)])
    first, second = sentences(project)
    save(project, first, SPANS[:2])
    if status:
        save(project, second, status=status)
    (native,), _ = export()
    assert native.annotations[0].unknown == (second.bounds,)
    assert [each.text for each in export("conll")[0]] == ["ZnO was milled ."]


def test_a_partly_checked_export_imports_as_it_was(project, export, tmp_path):
    add(project, [document("a", TEXT, SPANS, [NEXT], unchecked=[[16, 30]])])
    before, _ = export()
    assert run_now(project, Ingest((str(tmp_path / "out.jsonl"),))).labelled == 0
    assert [each.state for each in sentences(project)] == ["done", "open"]
    assert export()[0] == before


def test_only_checked_labels_go_out_unless_asked(project, export):
    add(project, [document("plain", "Urea."), document("gold", "ZnO.", SPANS[:1])])
    add(project, [document("guess", TEXT, SPANS)], mode="suggestions")
    found, notes = export()
    assert [each.name for each in found] == ["gold"]
    assert notes == {"documents left out, with none of the labels asked for": 2}
    assert spans_of(export(include_unlabelled=True)[0]) == SPANS[:1]
    _, guess = export(statuses=("checked", "suggested"))[0]
    assert guess.annotations[0].suggested


def test_filters_by_split_curator_and_date(project, export):
    add(project, [document("a", "ZnO.", [], annotator="first")], split="test")
    add(project, [document("a", "ZnO.", [], annotator="second"), document("b", "Urea.", [])])

    def names(**options):
        return [each.name for each in export(**options)[0]]

    assert names(splits=("train",)) == ["b"]
    assert names(curators=("first",)) == names(curators=("second",)) == ["a"]
    assert names(since=time.time() + 60) == names(until=time.time() - 3600) == []
    assert names(since=time.time() - 3600, until=time.time() + 60) == ["a", "b"]


def test_annotators_who_differ_stay_apart(project, export):
    one = document("a", TEXT, SPANS, annotator="first")
    add(project, [one, document("a", TEXT, SPANS[:2], annotator="second")])
    agreed, notes = export()
    assert spans_of(agreed) == SPANS[:2]
    assert agreed[0].annotations[0].unknown == ((16, 30),)
    assert any("conflict" in note for note in notes)
    assert spans_of(export(curators=("first",))[0]) == SPANS
    assert spans_of(export(curators=("second",))[0]) == SPANS[:2]
    (apart,), _ = export(statuses=("conflict",))
    counts = [(each.annotator, len(each.labels.spans)) for each in apart.annotations]
    assert counts == [("first", 1), ("second", 0)]


def test_an_export_never_replaces_the_database(project):
    with pytest.raises(UserError, match="database"):
        run_now(project, Export("jsonl", str(project.database), overwrite=True))
