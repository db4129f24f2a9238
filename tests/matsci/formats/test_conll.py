import pytest

from matsci.formats.reading import read_paths
from matsci.formats.writing import write
from matsci.schema import Schema
from tests.labelled import labelled, read, refusal, save, spans_of

WORDS = ["Mix", "zinc", "acetate", "urea", "at", "µW", "#", "."]
SPANS = [("urea", "Mat"), ("zinc acetate", "Mat")]
IOB2 = "O B-Mat I-Mat B-Mat O O O O"


def rows(tags=IOB2, row="{word}\t{tag}\n"):
    pairs = enumerate(zip(WORDS, tags.split(), strict=True), 1)
    return "".join(row.format(number=n, word=word, tag=tag) for n, (word, tag) in pairs)


@pytest.mark.parametrize(
    "content",
    [
        rows(),
        rows("O I-Mat I-Mat B-Mat O O O O"),
        rows("O B-Mat E-Mat S-Mat O O O O"),
        rows("O B-Mat L-Mat U-Mat O O O O"),
        rows(row="{word} NN I-NP {tag}\r\n"),
        rows(row="{number}\t{word}\t{tag}\tO\n"),
        rows(row="{word}|NN|{tag} "),
        rows().encode("utf-16"),
        rows().encode("cp1252"),
        "token\ttag\n" + rows(),
        "Batch 4\n\nTag;Word\n" + rows(row="{tag};{word}\n") + ";\n",
        "Sentence #,Word,POS,Tag\n" + rows(row="1,{word},NN,{tag}\n"),
        rows(row="{word},{tag}\n"),
        rows(row='"{word}"\t"{tag}"\n'),
        "# source = notebook 4\n" + rows() + "\n\n\n",
    ],
    ids=[
        *("iob2", "iob1", "bioes", "bilou", "four columns", "numbered", "one line"),
        *("utf-16", "windows", "header", "title", "sentence ids", "commas", "quoted", "comment"),
    ],
)
def test_every_dialect_gives_the_same_spans(tmp_path, content):
    (document,) = read(save(tmp_path / "data.txt", content))
    assert document.text == " ".join(WORDS)
    assert spans_of([document]) == SPANS
    assert document.annotations[0].labels.relations is None


@pytest.mark.parametrize(
    ("first", "second", "sentences"),
    [
        ("", "", [1, 1, 1]),
        ("-DOCSTART- -X- O\n", "", [1, 1, 1]),
        ("-DOCSTART- -X- O O\n\n", "", [3]),
        ("-DOCSTART-\n", "-DOCSTART-\n", [2, 1]),
    ],
)
def test_marks_part_the_documents(tmp_path, first, second, sentences):
    content = f"{first}{rows()}\n{rows()}\n{second}{rows()}"
    assert [len(d.sentences) for d in read(save(tmp_path / "a.conll", content))] == sentences


def test_a_table_has_sentence_ids_and_tokens_that_are_separators_or_quotes(tmp_path):
    table = 'sentence,word,tag\n1,",",O\n,,,O\n,",O\n2,urea,B-Mat\n'
    assert [each.text for each in read(save(tmp_path / "a.csv", table))] == [', , "', "urea"]


@pytest.mark.parametrize("text", ["The Ti O bond broke.", "Doping\nA B-site cation moved.\n"])
def test_prose_with_a_word_like_a_tag_is_text(tmp_path, text):
    (document,) = read(save(tmp_path / "a.txt", text))
    assert (document.text, document.annotations) == (text, ())


def test_blemishes_are_reported_and_a_missing_tag_is_unknown(tmp_path):
    (file,) = read_paths([save(tmp_path / "a.conll", rows(row="{word} {tag}\n") + " O\nsalt \n")])
    assert file.notes == {"rows with no token skipped": 1, "tokens with no tag taken as unknown": 1}
    (document,) = file.documents
    assert [document.text[a:b] for a, b in document.annotations[0].unknown] == ["salt"]


def test_a_bad_tag_is_named(tmp_path):
    error = refusal(save(tmp_path / "a.conll", rows() + "salt\tMat\n"))
    assert error.startswith('a.conll line 9: "Mat" is not a tag')


def test_tokens_are_cut_at_span_edges(tmp_path):
    spans = {"𝛼-Fe": "Mat", "O3": "Mat", "800": "Number", "°C": "Unit"}
    write("conll", [labelled("a", "𝛼-FeO3 at 800°C", spans)], Schema(), tmp_path / "a.conll")
    assert (tmp_path / "a.conll").read_text().splitlines()[2:-1] == [
        *("𝛼\tB-Mat", "-\tI-Mat", "Fe\tI-Mat", "O3\tB-Mat"),
        *("at\tO", "800\tB-Number", "°C\tB-Unit"),
    ]


def test_a_table_with_sentence_ids_is_not_cut_at_empty_rows_or_line_break_tokens(tmp_path):
    content = 'sentence,token,tag\n1,urea,B-Mat\n,,\n1,"\n\n",O\n1,melts,O\n2,Stir,O\n'
    assert [d.text for d in read(save(tmp_path / "a.csv", content))] == ["urea melts", "Stir"]
