import json

import msgspec

from matsci.records import LabelsRecord, check_offsets, from_record
from matsci.sample import PARAGRAPHS
from matsci.schema import types_used
from matsci.schemas import load_schema

ROWS = [json.loads(line) for line in PARAGRAPHS.read_text(encoding="utf-8").splitlines()]
LABELLED = [row for row in ROWS if "spans" in row]


def test_the_sample_shows_every_type_and_keeps_to_the_schema():
    schema = load_schema("synthesis")
    allowed = {kind.name: kind.allows for kind in schema.relations}
    labels = [from_record(msgspec.convert(row, LabelsRecord)) for row in LABELLED]
    assert types_used(labels) == schema.coverage
    for row, marked in zip(LABELLED, labels, strict=True):
        check_offsets(marked, len(row["text"]))
        assert all(allowed[r.label](r.head.label, r.tail.label) for r in marked.relations)


def test_the_sample_declares_its_labels_and_leaves_work_in_every_split():
    assert {row["annotator"] for row in LABELLED} == {"model-labelled sample"}
    assert {row["split"] for row in LABELLED} == {"train", "dev", "test"}
    assert {row["split"] for row in ROWS if "spans" not in row} == {"train", "dev", "test"}
    assert len({row["id"] for row in ROWS}) == len(ROWS)
