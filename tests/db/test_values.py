import pytest

from db import imports, recuts, results, retyping, schemas, settings, values
from db.accounts import Curator
from db.results import Filter
from matsci import schema_changes
from matsci.schema import SpanType
from tests.heating import HEATED, heated, heating, links
from tests.projects import add, document, save, sentences


def table(project, **wanted):
    chosen = Filter(**wanted)
    while values.catch_up(project, suggested=not chosen.checked) is not None:
        pass
    found = [row.value for _, row in results.find(project, chosen)]
    assert results.count(project, chosen).total() == len(found)
    return found


def test_the_table_follows_imports_fixes_and_undoing(project):
    assert table(project) == []
    add(project, [heated("a", "TiO2", 500), document("b", HEATED.format("ZnO", 600))])
    assert table(project) == ["500 °C"]
    add(project, [heated("b", "ZnO", 600), heated("c", "MgO", 700)])
    assert table(project) == ["500 °C", "600 °C", "700 °C"]
    first = sentences(project)[0]
    save(project, first, [("TiO2", "Material")], parent=first.gold)
    assert table(project) == ["600 °C", "700 °C"]
    imports.undo(project, imports.listing(project)[0].id)
    assert table(project) == []
    assert results.spans_by_section(project, True) == [(True, "", "Material", 1)]


def test_suggestions_come_only_on_request_and_give_way_to_a_save(project):
    add(project, [heated("a", "TiO2", 500)])
    add(project, [heated("b", "ZnO", 600)], mode="suggestions")
    assert table(project) == ["500 °C"]
    assert table(project, checked=None) == ["500 °C", "600 °C"]
    assert table(project) == ["500 °C"]
    save(project, sentences(project)[1], heating("ZnO", 600), links("ZnO", 600))
    assert table(project, checked=False) == []
    assert table(project) == ["500 °C", "600 °C"]


def test_a_row_that_is_checked_keeps_its_suggested_product_on_request(project):
    text = f"BaTiO3 was made. {HEATED.format('Ash', 500)}"
    spans = [("BaTiO3", "Material"), ("made", "Operation"), *heating("Ash", 500)]
    relations = [("made", "BaTiO3", "Recipe_Target"), *links("Ash", 500)]
    add(project, [document("a", text, spans, relations)], mode="suggestions")
    save(project, sentences(project)[1], heating("Ash", 500), links("Ash", 500))
    assert table(project, checked=None, elements=("Ti",), material="bati") == ["500 °C"]
    assert table(project, elements=("Ti",)) == table(project, material="bati") == []
    ((_, row),) = results.find(project, Filter())
    assert row.suggested_context == ""


def test_a_fix_is_taken_in_before_any_backlog(project):
    add(project, [document("a", HEATED.format("TiO2", 500))])
    table(project)
    add(project, [heated(f"p{number}", "ZnO", number) for number in range(600, 1000)])
    save(project, sentences(project)[0], heating("TiO2", 500), links("TiO2", 500))
    values.catch_up(project, suggested=True)
    assert [row.value for _, row in results.find(project, Filter())] == ["500 °C"]
    assert len(table(project)) == 401


def test_a_step_that_another_has_overtaken_stores_nothing(project, monkeypatch):
    add(project, [heated("a", "TiO2", 500)])
    derive = values._derived

    def overtaken(*arguments):
        stale = list(derive(*arguments))
        monkeypatch.undo()
        save(project, first := sentences(project)[0], parent=first.gold)
        table(project)
        return stale

    monkeypatch.setattr(values, "_derived", overtaken)
    assert table(project) == []


def test_a_first_opinion_is_held_back_while_the_second_must_be_blind(project):
    settings.change(project, twice_share=1.0)
    add(project, [document("a", HEATED.format("TiO2", 500))])
    said = (sentences(project)[0], heating("TiO2", 500), links("TiO2", 500))
    save(project, *said)
    assert table(project) == []
    save(project, *said, curator=Curator(2, "second", "curator"))
    assert table(project) == ["500 °C"]


def test_a_change_of_role_changes_the_table(project):
    add(project, [heated("a", "TiO2", 500)])
    assert table(project)
    history = schemas.load(project)
    old = next(kind for kind in history.schema.spans if kind.name == "Number")
    change = schema_changes.edit(history.schema, old, SpanType("Number", role="other"))
    retyping.apply(project, change, history.version, "owner")
    assert table(project) == []


def test_a_row_leads_to_its_sentence_after_a_split(project):
    add(project, [heated("a", "TiO2", 500)])
    table(project)
    (_, second), _ = recuts.recut(project, sentences(project)[0].id, "split", 8)
    ((sentence, row),) = results.find(project, Filter())
    assert (sentence, row.sentence, row.doi) == (second, "calcined at 500 °C.", "10.1000/a")


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ({"elements": ("Ti",)}, ["500 °C"]),
        ({"elements": ("S",)}, []),
        ({"elements": ("Si", "O")}, ["9000 °C"]),
        ({"material": "tio"}, ["500 °C"]),
        ({"material": "%"}, []),
        ({"subject": "CALCIN", "quantity": "temperature"}, ["500 °C", "9000 °C"]),
        ({"quantity": "time"}, []),
        ({"doubtful": True}, ["9000 °C"]),
    ],
)
def test_filters(project, wanted, found):
    add(project, [heated("a", "TiO2", 500), heated("b", "SiO2", 9000)])
    assert table(project, **wanted) == found
    assert results.distribution(project, Filter(quantity="temperature")) == [(True, 773.15, 1)]
