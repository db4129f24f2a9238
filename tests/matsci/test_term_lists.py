import pytest

from matsci.errors import UserError
from matsci.formats.base import Source
from matsci.term_lists import read_terms
from tests.labelled import save

TERMS = [("1,4-dioxane", "Solvent"), ("µ-oxo dimer", "Material")]


def terms(tmp_path, content, default=""):
    source = Source(save(tmp_path / "terms.csv", content), "terms.csv")
    return [(t.words, t.label) for t in read_terms(source, {"Solvent", "Material"}, default)]


@pytest.mark.parametrize(
    "content",
    [
        "1,4-dioxane\tSolvent\nµ-oxo dimer\tMaterial\n",
        "1,4-dioxane, solvent\nµ-oxo dimer, MATERIAL",
        'term,type\r\n"1,4-dioxane",Solvent\r\n,\r\nµ-oxo dimer,Material\r\n',
        "My terms;;\n\nTerm;Type;\n1,4-dioxane;Solvent;\nµ-oxo dimer ;Material;\n".encode("cp1252"),
        'Label,Note,Term\nSolvent,toxic,"1,4-dioxane"\nMaterial,,µ-oxo dimer\n',
        "1,4-dioxane\tSolvent\nµ-oxo dimer\tMaterial\n".encode("utf-16"),
    ],
)
def test_a_list_is_read_however_it_was_saved(tmp_path, content):
    assert terms(tmp_path, content) == TERMS


def test_a_default_type_serves_terms_that_give_none(tmp_path):
    assert terms(tmp_path, "1,4-dioxane\nµ-oxo dimer,Material\n", "solvent") == TERMS


def test_a_heading_is_no_term_but_a_term_may_look_like_one(tmp_path):
    found = terms(tmp_path, "Oxides\n\nTerm\nzincite\npattern\n", "Material")
    assert [words for words, _ in found] == ["zincite", "pattern"]


@pytest.mark.parametrize("default", ["", "Solvent"])
def test_an_unknown_type_is_named_with_its_line(tmp_path, default):
    with pytest.raises(UserError, match=r"terms\.csv line 3:.*Metal"):
        terms(tmp_path, "term,type\nwater,Solvent\niron,Metal\n", default)
