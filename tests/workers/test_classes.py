import csv

import pytest

from cli.triage import export_classes
from db import guesses, marks, off_topic, questions
from db.class_tables import Classes
from db.guesses import Guess
from db.opening import create_project
from matsci.errors import UserError
from matsci.schemas import load_schema
from tests.papers_to_triage import asked_of, mark, marked
from tests.projects import add, document, sentences
from workers.runner import run_now


def load(project, text, encoding="utf-8", **options):
    path = project.folder.parent / "classes.csv"
    path.write_text(text, encoding=encoding)
    return run_now(project, Classes(str(path), **options))


def by_text(project):
    (asked,) = questions.listing(project)
    return {each.item.text: each.label for each in marks.latest(project, asked)}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Abstract,Label\nGlass at 5 °C.,1\nSteel.,0\n", "utf-8"),
        ("My papers;\n\nABSTRACT;label \r\nGlass at 5 °C.; 1\r\n;\r\nSteel.;0\r\n", "cp1252"),
        ("Class\tText\n1\tGlass at 5 °C.\n0\tSteel.\n\tNot read yet.\n", "utf-16"),
    ],
)
def test_a_table_brings_its_text_and_its_question(project, text, encoding):
    load(project, text, encoding, off_topic=("0",))
    assert by_text(project) == {"Glass at 5 °C.": "1", "Steel.": "0"}
    assert off_topic.count(project).by_curators == 1
    assert load(project, text, encoding)["texts already had that class"] == 2


def test_rows_find_papers_by_name_or_doi_but_not_by_a_name_with_other_text(project):
    asked = asked_of(project, 2)
    add(project, [document("full", "A whole paper.", meta={"doi": "10.1000/AB"})])
    table = "Document,DOI,Abstract,Class\np0,,,Relevant\nghost,,,relevant\np1,,Other.,off-topic\n"
    counts = load(project, table + ",https://doi.org/10.1000/ab,Its abstract.,relevant\n")
    assert counts["rows that match nothing in the project left out"] == 1
    assert "p1" not in marked(project, asked) and by_text(project)["Other."] == "off-topic"
    assert {"p0": "relevant", "full": "relevant"}.items() <= marked(project, asked).items()


def test_no_mark_changes_unasked(project):
    asked = asked_of(project, 2)
    mark(project, asked, {"p0": "relevant"})
    table = "Document,Class\np0,off-topic\np1,relevant\np1,off-topic\n"
    assert load(project, table)["texts left unmarked, because their rows disagree"] == 1
    assert marked(project, asked) == {"p0": "relevant"}
    load(project, table, overwrite=True)
    assert marked(project, asked) == {"p0": "off-topic"}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (
            "Abstract,Class\nNew.,relevant\nNewer.,maybe\n",
            'line 3: "Relevance" has no class "maybe"',
        ),
        ("Abstract,Verdict\nNew.,relevant\n", "needs a column named Class"),
        ("Abstract,Class\nNew, or old.,relevant\n", "line 2: this row has 3 cells"),
        ("Sentence,Class\nNew.,relevant\n", "is about documents"),
    ],
)
def test_a_faulty_table_stores_nothing(project, table, cause):
    asked = asked_of(project, 1)
    with pytest.raises(UserError, match=cause):
        load(project, table)
    assert not marked(project, asked) and len(sentences(project)) == 2


@pytest.mark.parametrize("column", ["Abstract", "Sentence"])
def test_an_export_comes_back_the_same_without_its_guesses(project, tmp_path, column):
    load(project, f'{column},Class\n"=1+1, he ""said"". So.",-ve\nSteel.,+ve\n')
    add(project, [document("new", "Unmarked.")])
    (asked,) = questions.listing(project)
    guesses.store(project, asked, [Guess(3, "+ve", 0.7, False)])
    export_classes(project.folder, tmp_path / "out.csv", guesses=True)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["status"] for row in rows] == ["checked", "checked", "guessed"]
    assert rows[0]["text"].startswith("'=")
    other = create_project(tmp_path / "other", load_schema("synthesis"))
    run_now(other, Classes(str(tmp_path / "out.csv")))
    assert by_text(other) == by_text(project) == {'=1+1, he "said". So.': "-ve", "Steel.": "+ve"}
    assert questions.listing(other)[0].question.unit == asked.question.unit
    other.close()
