import pytest

from matsci.formats.reading import read_paths
from matsci.formats.writing import write
from matsci.schema import Schema
from tests.labelled import read, refusal, relations_of, save, spans_of

TEXT = "Route A\nZnO was milled.\n𝛼-Al2O3 was sieved."
SPANS = [("ZnO", "Material"), ("milled", "Step"), ("sieved", "Step"), ("𝛼-Al2O3", "Material")]


def pair(folder, text, labels, encoding="utf-8"):
    save(folder / "a.txt", text.encode(encoding))
    return save(folder / "a.ann", labels.encode(encoding))


def span_lines(counted, length=len):
    starts = [length(counted[: counted.index(words)]) for words, _ in SPANS]
    return "".join(
        f"T{number}\t{label} {start} {start + length(words)}\t{words}\n"
        for number, (start, (words, label)) in enumerate(zip(starts, SPANS, strict=True), 1)
    )


@pytest.mark.parametrize(
    ("text", "labels", "encoding"),
    [
        (TEXT, span_lines(TEXT), "utf-8-sig"),
        (TEXT, span_lines("\ufeff" + TEXT), "utf-8-sig"),
        (TEXT, span_lines(TEXT), "utf-16"),
        (TEXT, span_lines(TEXT, lambda text: len(text.encode("utf-16-le")) // 2), "utf-8"),
        (TEXT.replace("\n", "\r\n"), span_lines(TEXT), "utf-8"),
        (TEXT.replace("\n", "\r\n"), span_lines(TEXT.replace("\n", "\r\n")), "utf-8"),
        (TEXT, span_lines(TEXT.replace("\n", "\r\n")).replace("\n", "\r\n"), "utf-8"),
    ],
    ids=["mark", "mark counted", "utf-16", "utf-16 units", "crlf one", "crlf two", "crlf lost"],
)
def test_spans_land_on_their_words_however_the_offsets_count(tmp_path, text, labels, encoding):
    assert spans_of(read(pair(tmp_path, text, labels, encoding))) == sorted(SPANS)


def test_events_become_relations_from_their_trigger(tmp_path):
    events = "E1\tStep:T2 Input:T1 Input2:T4\nE2\tStep:T3\nR1\tThen Arg1:E1 Arg2:E2\t\n"
    assert relations_of(read(pair(tmp_path, TEXT, span_lines(TEXT) + events))) == [
        ("milled", "Input", "ZnO"),
        ("milled", "Input", "𝛼-Al2O3"),
        ("milled", "Then", "sieved"),
    ]


def test_fragments_attributes_and_notes_come_back_out(tmp_path):
    labels = (
        "T1\tMaterial 0 2;10 16\tZn oxides\nA1\tImpure T1\nA2\tPhase T1 cubic\n"
        "#1\tAnnotatorNotes T1\tsee the table\n"
    )
    write("brat", read(pair(tmp_path, "Zn and Cu oxides", labels)), Schema(), tmp_path / "out")
    assert (tmp_path / "out" / "a.ann").read_text() == labels
    assert "Phase\tArg:<ANY>, Value:cubic" in (tmp_path / "out" / "annotation.conf").read_text()


def test_the_conf_declares_types_and_the_ends_of_relations(tmp_path):
    conf = "[entities]\n!Thing\n\tMaterial\n[relations]\n<M>=Material\n[events]\nStep Input*:<M>\n"
    (file,) = read_paths([save(tmp_path / "annotation.conf", conf)])
    assert [kind.name for kind in file.schema.spans] == ["Material", "Step"]
    (relation,) = file.schema.relations
    assert (relation.name, relation.heads, relation.tails) == ("Input", ("Step",), ("Material",))


def test_an_empty_ann_file_is_not_a_checked_document(tmp_path):
    assert read(pair(tmp_path, TEXT, ""))[0].annotations == ()


def test_naming_the_text_file_brings_its_labels(tmp_path):
    pair(tmp_path, TEXT, span_lines(TEXT))
    assert spans_of(read(tmp_path / "a.txt")) == sorted(SPANS)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T9\tMaterial 8 10\tZnO", 'T9 covers "Zn" but says "ZnO"'),
        ("T9\tMaterial 800 803\tZnO", "does not fit"),
        ("T1\tMaterial 8 11\tZnO", "T1 is defined twice"),
        ("R1\tThen Arg1:T1 Arg2:T7", "names T7"),
        ("ZnO is a material", "is not a brat annotation"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    error = refusal(pair(tmp_path, TEXT, span_lines(TEXT) + line))
    assert error.startswith("a.ann line 5:")
    assert cause in error


def test_labels_without_their_text_are_refused(tmp_path):
    assert "a.txt, is not beside it" in refusal(save(tmp_path / "a.ann", span_lines(TEXT)))


def test_relation_arguments_keep_their_order_in_any_letter_case(tmp_path):
    save(tmp_path / "a.txt", "ZnO dried")
    lines = "T1\tMat 0 3\tZnO\nT2\tStep 4 9\tdried\nR1\tOn arg2:T1 arg1:T2\n"
    assert relations_of(read(save(tmp_path / "a.ann", lines))) == [("dried", "On", "ZnO")]
