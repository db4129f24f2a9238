"""Random Unicode text, spans and relations through each format and back."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from matsci.annotations import Labels, Relation, Span
from matsci.documents import Annotation, Document
from matsci.formats.reading import read_paths
from matsci.formats.writing import WRITERS, write
from matsci.schema import Schema, types_used
from matsci.text.bio import flatten
from tests.labelled import read

seeded = settings(
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

AWKWARD = [
    *("TiO2", "800°C", "𝛼", "😀", "e\u0301", "粉末", "[Fe(CN)6]", "O", "B-X", "-DOCSTART-", "\\n"),
    *" \t\n\r.#|_*;\\\"'=\x0c\x85\xa0\u2028\u200b\ufeff",
    *("\r\n", "\n\n", "->", ". The "),
]
SPAN_TYPES = ["Material", "Condition-Unit", "a_b", "μ[1]|;*"]
RELATION_TYPES = ["Acts_On", "Next->step"]
characters = st.characters(exclude_categories=["Cs", "Cc"])
texts = st.lists(st.sampled_from(AWKWARD) | characters, min_size=1, max_size=25).map("".join)


@st.composite
def documents(draw, fragments=False):
    text = draw(texts.filter(str.strip))
    solid = st.sampled_from([index for index, char in enumerate(text) if not char.isspace()])
    spans = set()
    for places in draw(st.lists(st.lists(solid, min_size=1, max_size=4), max_size=6)):
        start, end = min(places), max(places) + 1
        apart = fragments and len(places) == 4 and text[start + 1 : end - 1].strip()
        pieces = ((start, start + 1), (end - 1, end)) if apart else ()
        spans.add(Span(start, end, draw(st.sampled_from(SPAN_TYPES)), pieces))
    spans = sorted(spans)
    relations = []
    if spans:
        ends = st.sampled_from(spans)
        links = st.builds(Relation, ends, ends, st.sampled_from(RELATION_TYPES))
        relations = draw(st.lists(links, max_size=5, unique=True))
    labels = Labels(tuple(spans), tuple(relations))
    split = draw(st.sampled_from(["train", "dev", "test"]))
    return Document("paper", text, (Annotation(labels),), split=split)


def round_trip(format, document):
    schema = Schema().extended(types_used([document.annotations[0].labels]))
    with TemporaryDirectory() as folder:
        path = Path(folder, f"out{WRITERS[format].suffix}")
        report = write(format, [document], schema, path)
        assert {file.format for file in read_paths([path]) if file.documents} == {format}
        (back,) = read(path)
    return back, report


def solid(document, spans):
    """Spans by the characters that they cover, white space aside."""

    def place(offset):
        return len("".join(document.text[:offset].split()))

    return Counter((place(span.start), place(span.end), span.label) for span in spans)


@pytest.mark.parametrize("format", ["jsonl", "brat", "labelstudio", "doccano", "prodigy"])
@seeded
@given(data=st.data())
def test_standoff_formats_keep_the_text_and_every_label(format, data):
    document = data.draw(documents(fragments=format in ("jsonl", "brat")))
    back, _ = round_trip(format, document)
    before, after = document.annotations[0].labels, back.annotations[0].labels
    assert (back.name, back.text, back.split) == (document.name, document.text, document.split)
    assert sorted(after.spans) == sorted(before.spans)
    assert sorted(after.relations or ()) == sorted(before.relations)


@seeded
@given(documents())
def test_webanno_keeps_every_label(document):
    back, _ = round_trip("webanno", document)
    before, after = document.annotations[0].labels, back.annotations[0].labels

    def links(source, labels):
        return Counter(
            (*solid(source, [link.head]), link.label, *solid(source, [link.tail]))
            for link in labels.relations
        )

    assert back.text.split() == document.text.split()
    assert solid(back, after.spans) == solid(document, before.spans)
    assert links(back, after) == links(document, before)


@pytest.mark.parametrize("format", ["conll", "hf"])
@seeded
@given(document=documents(fragments=True))
def test_tag_formats_keep_every_flat_span_and_count_the_rest(format, document):
    back, report = round_trip(format, document)
    before = document.annotations[0].labels
    kept = flatten(before.spans)
    assert "".join(back.text.split()) == "".join(document.text.split())
    assert solid(back, back.annotations[0].labels.spans) == solid(document, kept)
    assert back.annotations[0].labels.relations is None
    left_out = sum(count for note, count in report.notes.items() if "left out" in note)
    assert left_out == len(before.spans) - len(kept) + len(before.relations)
