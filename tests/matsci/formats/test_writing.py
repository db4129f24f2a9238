import csv
from dataclasses import replace

import pytest

from matsci.annotations import Labels, Span
from matsci.documents import Annotation, Document
from matsci.errors import UserError
from matsci.formats.writing import WRITERS, write
from matsci.schema import Schema
from tests.labelled import labelled, read, relations_of, save, spans_of

READ_BACK = ["jsonl", "brat", "conll", "labelstudio", "doccano", "prodigy", "webanno", "hf"]
TEXT = "ZnO was milled. Urea melted. Gels aged."
SPANS = {"ZnO": "Mat", "milled": "Step", "aged": "Step"}
WHOLE = labelled("a", TEXT, SPANS, [("milled", "Then", "aged")])
UNCHECKED = (TEXT.index("Urea"), TEXT.index(" Gels"))
PARTLY = replace(WHOLE, annotations=(replace(WHOLE.annotations[0], unknown=(UNCHECKED,)),))


def export(folder, format, documents, **options):
    path = folder / f"out{WRITERS[format].suffix}"
    return path, write(format, documents, Schema(), path, **options)


def checked_words(documents):
    words = []
    for document in documents:
        for annotation in document.annotations:
            text = list(document.text)
            for start, end in annotation.unknown:
                text[start:end] = " " * (end - start)
            words += [] if annotation.suggested else "".join(text).replace(".", " ").split()
    return words


@pytest.mark.parametrize("format", READ_BACK)
def test_nothing_unchecked_goes_out_as_checked(tmp_path, format):
    guess = Annotation(Labels((Span(0, 3, "Mat"),)), suggested=True)
    documents = [PARTLY, Document("b", "Nobody read this."), Document("c", "CuO sank.", (guess,))]
    path, _ = export(tmp_path, format, documents)
    assert sorted(checked_words(read(path))) == ["Gels", "ZnO", "aged", "milled", "was"]


@pytest.mark.parametrize("format", READ_BACK)
def test_a_relation_between_sentences_survives_or_is_counted(tmp_path, format):
    for name, document in (("whole", WHOLE), ("partly", PARTLY)):
        path, report = export(tmp_path / name, format, [document])
        kept = len(relations_of(read(path)))
        lost = sum(count for note, count in report.notes.items() if "relations left out" in note)
        assert (kept + lost, report.relations) == (1, kept)
        assert kept or document is PARTLY or format in ("conll", "hf")


@pytest.mark.parametrize("format", READ_BACK)
def test_a_zip_holds_the_same(tmp_path, format):
    write(format, [WHOLE], Schema(), tmp_path / "out.zip")
    assert spans_of(read(tmp_path / "out.zip")) == sorted(SPANS.items())


def test_names_that_clash_or_leave_the_folder_are_made_safe(tmp_path):
    names = ["../up", "10.1000/x", "10.1000:x", "Case", "case", "README", "." * 300]
    path, _ = export(tmp_path, "brat", [replace(WHOLE, name=name) for name in names])
    assert sorted(document.name for document in read(path)) == sorted(names)
    assert list(tmp_path.iterdir()) == [path]


def test_cells_that_look_like_formulae_stay_text(tmp_path):
    cells = ["=1+1", "+5 V", "-20 °C", "@home"]
    path, _ = export(tmp_path, "csv", [labelled("=a", " ".join(cells), dict.fromkeys(cells, "X"))])
    with (path / "spans.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["text"] for row in rows] == [f"'{cell}" for cell in cells]
    assert (rows[0]["document"], rows[0]["sentence"][:1]) == ("'=a", "")


@pytest.mark.parametrize("format", ["jsonl", "brat", "labelstudio"])
def test_an_export_replaces_nothing_unasked_and_never_leaves_half(tmp_path, format):
    def failing():
        yield replace(WHOLE, name="new")
        raise UserError("stopped")

    with pytest.raises(UserError, match="stopped"):
        export(tmp_path, format, failing())
    assert list(tmp_path.iterdir()) == []
    path, _ = export(tmp_path, format, [WHOLE])
    with pytest.raises(UserError, match="already exists"):
        export(tmp_path, format, [])
    with pytest.raises(UserError, match="stopped"):
        export(tmp_path, format, failing(), overwrite=True)
    assert [document.name for document in read(path)] == ["a"]
    export(tmp_path, format, [replace(WHOLE, name="new")], overwrite=True)
    assert [document.name for document in read(path)] == ["new"]


@pytest.mark.parametrize("name", ["a.ann", "thesis.tex"])
def test_overwriting_a_folder_never_deletes_somebodys_work(tmp_path, name):
    path, _ = export(tmp_path, "brat", [WHOLE])
    save(path / name, "my work")
    with pytest.raises(UserError, match=f"holds {name}"):
        export(tmp_path, "brat", [WHOLE], overwrite=True)
    assert (path / name).read_text() == "my work"


def test_spacy_loads_its_export(tmp_path):
    spacy = pytest.importorskip("spacy", reason="spaCy is an optional extra.")
    path, _ = export(tmp_path, "spacy", [WHOLE])
    (doc,) = spacy.tokens.DocBin().from_disk(path).get_docs(spacy.blank("en").vocab)
    assert (doc.text, {ent.text: ent.label_ for ent in doc.ents}) == (TEXT, SPANS)
