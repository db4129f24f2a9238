import pytest

from db import retyping, schemas, search, settings
from db.accounts import Curator
from db.search import Query
from matsci import schema_changes
from matsci.errors import UserError
from matsci.patterns import Pattern
from matsci.schema import SpanType
from tests.projects import add, document, save, sentences

ANA, BEN = Curator(2, "ana", "curator"), Curator(3, "ben", "curator")
TEXTS = {
    "plain": "Then α-Fe2O3 was ball milled.",
    "scripts": "Fe₂O₃ shows a band at 540 cm⁻¹.",
    "cobalt": "Co was milled in a ball of 5 µm.",
    "gas": "CO (50%) flowed over a_b\\c.",
}


def names(project, typed="", viewer="ben", match_case=False, whole_words=False, **filters):
    query = Query(Pattern.parse(typed, match_case, whole_words), **filters)
    found = search.find(project, query, viewer, 100)
    return [hit.document for hit in search.hits(project, found, query.pattern, viewer)]


@pytest.fixture
def corpus(project):
    add(
        project,
        [document(name, text, meta={"doi": f"10.1/{name}x"}) for name, text in TEXTS.items()],
    )
    return sentences(project)


def test_words_and_parts_of_formulae_are_found_however_they_are_written(project, corpus):
    expected = {
        "Fe2O3": ["plain", "scripts"],
        "fe₂o₃": ["plain", "scripts"],
        "2O3": ["plain", "scripts"],
        "α": ["plain"],
        "cm-1": ["scripts"],
        "μm": ["cobalt"],
        "milled ball": ["plain", "cobalt"],
        '"ball  milled"': ["plain"],
        "%": ["gas"],
        "a_b\\": ["gas"],
        "F_": [],
        "Fe2O4": [],
        "'; --": [],
    }
    assert {typed: names(project, typed) for typed in expected} == expected
    assert names(project, "Co") == ["cobalt", "gas"]
    assert names(project, "Co", match_case=True) == ["cobalt"]
    assert names(project, "mill", whole_words=True) == []


def test_filters_follow_the_standing_labels(project, corpus):
    spans = [("Fe2O3", "Material"), ("milled", "Operation")]
    save(project, corpus[0], spans, [("milled", "Fe2O3", "Recipe_Target")], ANA)
    first = save(project, corpus[2], [("Co", "Material")], curator=ANA)
    save(project, corpus[2], [("Co", "Brand")], curator=BEN, parent=first)
    save(project, corpus[3], [("CO", "Material")], curator=BEN, status="unsure")
    assert names(project, span_type="Material") == ["plain", "gas"]
    assert names(project, "milled", span_type="Brand") == ["cobalt"]
    assert names(project, relation_type="Recipe_Target") == ["plain"]
    assert names(project, curator="ana") == ["plain", "cobalt"]
    assert names(project, states=("open", "unsure")) == ["scripts", "gas"]
    assert names(project, paper="10.1/GASX") == ["gas"]


def test_a_type_is_found_under_its_new_name(project, corpus):
    save(project, corpus[0], [("Fe2O3", "Material")])
    history = schemas.load(project)
    change = schema_changes.edit(history.schema, history.schema.spans[0], SpanType('Stoff "ä"'))
    retyping.apply(project, change, history.version, "owner")
    assert names(project, span_type='Stoff "ä"') == ["plain"]
    with pytest.raises(UserError, match='no type "Material"'):
        names(project, span_type="Material")


def test_a_first_opinion_shows_only_to_its_author(project, corpus):
    settings.change(project, twice_share=1.0)
    save(project, corpus[0], [("Fe2O3", "Material")], curator=ANA)
    assert names(project, viewer="ana", span_type="Material") == ["plain"]
    assert names(project, viewer="ben", span_type="Material") == []
    (hit,) = search.hits(project, [corpus[0].id], Pattern(("fe2",)), "ben")
    assert (hit.labels.spans, hit.matches) == ((), [(7, 10)])


def test_a_search_goes_on_past_one_step(project, corpus, monkeypatch):
    monkeypatch.setattr(search, "_STEP", 1)
    assert names(project, "a", whole_words=True) == ["scripts", "cobalt"]
