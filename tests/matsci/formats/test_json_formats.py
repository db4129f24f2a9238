"""The native format, Label Studio, doccano, Prodigy and Hugging Face."""

import json

import pytest

from matsci.formats.reading import read_paths
from tests.labelled import read, refusal, relations_of, save, spans_of

TEXT = "𝛽-MnO2 was washed"
GOOD = {"text": "ZnO was dried at 80 °C", "spans": [{"start": 0, "end": 3, "label": "Mat"}]}


@pytest.mark.parametrize(
    "content",
    [
        [GOOD, GOOD],
        json.dumps([GOOD, GOOD]),
        json.dumps([GOOD, GOOD], indent=2),
        f"\ufeff{json.dumps(GOOD)}\r\n\r\n{json.dumps(GOOD)}",
        f"```json\n// two records\n{json.dumps([GOOD, GOOD])}\n```",
        json.dumps([GOOD, GOOD], ensure_ascii=False).encode("cp1252"),
        json.dumps([GOOD, GOOD], ensure_ascii=False).encode("utf-16"),
    ],
    ids=["lines", "list", "indented", "mark and blank line", "pasted", "windows", "utf-16"],
)
def test_records_are_read_however_they_were_saved(tmp_path, content):
    documents = read(save(tmp_path / "a.json", content))
    assert [document.text for document in documents] == [GOOD["text"]] * 2
    assert spans_of(documents) == [("ZnO", "Mat")] * 2


def test_no_spans_key_is_unlabelled_and_an_empty_list_is_checked(tmp_path):
    records = [
        {"text": "a"},
        {"text": "b", "spans": []},
        {"text": "c", "spans": [], "relations": []},
    ]
    a, b, c = read(save(tmp_path / "a.jsonl", records))
    assert a.annotations == ()
    assert b.annotations[0].labels.relations is None
    assert c.annotations[0].labels.relations == ()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "ab", "spans": [{"start": 0, "end": 3, "label": "X"}]}', "does not fit"),
        ('{"text": "ab", "spans": [{"start": 0, "label": "X"}]}', '"end"'),
        ('{"text": "a", "spans": [], "relations": [{"head": 1, "tail": 2, "label": "X"}]}', "id"),
        ('{"text": "ab", "spans": [{"start": 0, "end": 1, "label": "X", "text": "b"}]}', "says"),
        ('{"text": "ab", "split": "later"}', "is not a split"),
        ('{"spans": []}', 'no "text"'),
        ('{"text": "ab', "not valid JSON"),
        ('"text"', "must be a JSON object"),
        ('{"text": "a", "meta": ' + "[" * 100_000, "nests too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_record_is_named_and_its_file_gives_nothing(tmp_path, line, cause):
    good = json.dumps(GOOD)
    error = refusal(save(tmp_path / "a.jsonl", f"{good}\n{line}\n{good}\n"))
    assert error.startswith("a.jsonl line 2:")
    assert cause in error


def test_half_a_surrogate_pair_is_replaced_and_moves_no_offset(tmp_path):
    record = {"text": "\ud83d\0ZnO", "spans": [{"start": 2, "end": 5, "label": "Mat"}]}
    (document,) = read(save(tmp_path / "a.jsonl", json.dumps(record)))
    assert (document.text, spans_of([document])) == ("\ufffd\ufffdZnO", [("ZnO", "Mat")])


def region(key, start, end, label):
    value = {"start": start, "end": end, "text": TEXT[start:end], "labels": [label]}
    return {"id": key, "type": "labels", "value": value}


def test_label_studio_relations_follow_their_direction_with_every_label(tmp_path):
    link = {"type": "relation", "from_id": "a", "to_id": "b", "direction": "left"}
    result = [region("a", 0, 6, "Mat"), region("b", 11, 17, "Step"), link | {"labels": ["X", "Y"]}]
    cancelled = {"was_cancelled": True, "result": [region("c", 7, 10, "Mat")]}
    task = {"data": {"text": TEXT}, "annotations": [cancelled, {"result": result}]}
    documents = read(save(tmp_path / "a.json", [task]))
    assert spans_of(documents) == [("washed", "Step"), ("𝛽-MnO2", "Mat")]
    assert relations_of(documents) == [("washed", "X", "𝛽-MnO2"), ("washed", "Y", "𝛽-MnO2")]


def test_label_studio_keeps_annotators_and_predictions_apart(tmp_path):
    task = {
        "data": {"abstract": TEXT},
        "annotations": [
            {"completed_by": 1, "result": [region("a", 0, 6, "Mat")]},
            {"completed_by": {"email": "b@example.org"}, "result": []},
        ],
        "predictions": [{"result": [region("p", 11, 17, "Step")]}],
    }
    (document,) = read(save(tmp_path / "a.json", [task]))
    assert [(a.annotator, a.suggested, len(a.labels.spans)) for a in document.annotations] == [
        ("annotator 1", False, 1),
        ("b@example.org", False, 0),
        ("", True, 1),
    ]


@pytest.mark.parametrize("shift", [0, 1], ids=["code points", "utf-16"])
def test_doccano_offsets_are_read_in_the_unit_that_fits(tmp_path, shift):
    entities = [
        {"id": 71, "start_offset": 0, "end_offset": 6 + shift, "label": "Mat"},
        {"id": 40, "start_offset": 11 + shift, "end_offset": 17 + shift, "label": "Step"},
    ]
    relations = [{"from_id": 40, "to_id": 71, "type": "X"}]
    record = {"text": f"{TEXT} twice.", "entities": entities, "relations": relations}
    assert relations_of(read(save(tmp_path / "a.jsonl", [record]))) == [("washed", "X", "𝛽-MnO2")]


def test_doccano_files_of_two_annotators_stay_apart(tmp_path):
    for name in ("first", "second"):
        record = {"text": "ZnO", "label": [[0, 3, name]], "Comments": []}
        save(tmp_path / f"{name}.jsonl", [record])
    assert [d.annotations[0].annotator for d in read(tmp_path)] == ["first", "second"]


def test_prodigy_takes_only_accepted_answers_as_labels(tmp_path):
    answers = {"a": "accept", "b": "accept", "c": "reject"}
    records = [GOOD | {"answer": answer, "_annotator_id": who} for who, answer in answers.items()]
    accepted, rejected = read(save(tmp_path / "a.jsonl", records))
    assert [annotation.annotator for annotation in accepted.annotations] == ["a", "b"]
    assert rejected.annotations == ()


def test_numbered_tags_need_their_names(tmp_path):
    path = save(
        tmp_path / "train.json", [{"tokens": ["zinc", "oxide", "."], "ner_tags": [1, 2, 0]}]
    )
    assert "dataset_info.json" in refusal(path)
    features = {"ner_tags": {"feature": {"names": ["O", "B-Mat", "I-Mat"]}}}
    save(tmp_path / "dataset_info.json", [{"features": features}])
    assert spans_of(read(tmp_path)) == [("zinc oxide", "Mat")]


@pytest.mark.parametrize(
    "labels",
    [
        {"entities": [[0, 3, "Mat"]]},
        {"entities": [{"start": 0, "end": 3, "label": "Mat"}]},
        {"ents": [{"start": 0, "end": 3, "label": "Mat"}]},
    ],
)
def test_spans_as_scripts_list_them_are_read(tmp_path, labels):
    assert spans_of(read(save(tmp_path / "a.jsonl", [{"text": "ZnO"} | labels]))) == [
        ("ZnO", "Mat")
    ]


def test_labels_in_an_unknown_shape_are_not_passed_over_in_silence(tmp_path):
    (file,) = read_paths([save(tmp_path / "a.jsonl", [{"text": "ZnO", "ner": {"ZnO": "Mat"}}])])
    assert list(file.notes) == ['documents whose "ner" is kept as metadata, not as labels']


@pytest.mark.parametrize(
    "extra",
    [
        {"labels": []},
        {"annotation_id": 3},
        {"tokens": [{"text": "Urea"}]},
        {"tokens": ["Urea"], "tags": ["amide"]},
    ],
)
def test_metadata_does_not_make_native_records_another_tools(tmp_path, extra):
    spans = [{"id": "s0", "start": 0, "end": 4, "label": "Material"}]
    records = [{"id": "a", "text": "Urea", **extra}, {"id": "b", "text": "TiO2", "spans": spans}]
    (file,) = read_paths([save(tmp_path / "a.jsonl", records)])
    assert (file.format, spans_of(file.documents)) == ("jsonl", [("TiO2", "Material")])


@pytest.mark.parametrize("start", [1, "1"])
def test_a_fault_in_an_indented_list_of_tasks_has_its_line(tmp_path, start):
    span = {"value": {"start": start, "end": 3, "text": "Urea", "labels": ["Material"]}}
    bad = {"data": {"text": "Urea"}, "annotations": [{"result": [span]}]}
    path = save(tmp_path / "a.json", json.dumps([{"data": {"text": "{a}"}}, bad], indent=1))
    assert refusal(path).startswith("a.json line 7: a span covers")


def test_labels_under_a_key_in_other_letter_case_are_reported(tmp_path):
    (file,) = read_paths([save(tmp_path / "a.jsonl", [{"text": "ZnO", "Spans": GOOD["spans"]}])])
    assert list(file.notes) == ['documents whose "Spans" is kept as metadata, not as labels']


def test_an_empty_list_does_not_hide_doccano_spans_under_another_key(tmp_path):
    record = {"text": "ZnO", "entities": [], "label": [[0, 3, "Mat"]]}
    assert spans_of(read(save(tmp_path / "a.jsonl", [record]))) == [("ZnO", "Mat")]
