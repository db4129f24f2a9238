from dataclasses import replace

import pytest

from matsci.annotations import Labels
from matsci.documents import Sentence
from matsci.errors import UserError
from matsci.schema import Schema, SpanType
from matsci.schemas import BUILT_IN, load_schema, parse_schema
from matsci.values.histograms import histogram
from matsci.values.procedures import events_of, steps_of
from matsci.values.roles import guess
from matsci.values.table import implausible, values_of
from tests.marked import imported_schema, marked

SYNTHESIS = load_schema("synthesis")
RECIPE = (
    "Barium titanate, BaTiO3 (BTO), is a ferroelectric. [BTO|Material] was [made|Operation]. "
    "[2|Number] [g|Amount-Unit] of [BaCO3|Material] was [calcined|Operation] at [900|Number] "
    "[°C|Condition-Unit] [overnight|Condition-Misc] after [milling|Operation] in a "
    "[jar|Synthesis-Apparatus].",
    *((1, "Recipe_Target", 0), (2, "Number_Of", 3), (3, "Amount_Of", 4)),
    *((5, "Recipe_Precursor", 4), (6, "Number_Of", 7), (7, "Condition_Of", 5)),
    *((8, "Condition_Of", 5), (1, "Next_Operation", 9), (9, "Next_Operation", 5)),
    (10, "Apparatus_Of", 9),
)


def rows(text, *links):
    document = marked(text, *links)
    return values_of(document, imported_schema(document))


@pytest.mark.parametrize("declared", [True, False])
def test_each_value_has_its_subject_with_or_without_declared_roles(declared):
    document = marked(*RECIPE)
    mass, heat, time = values_of(document, SYNTHESIS if declared else imported_schema(document))
    assert (mass.value, mass.subject, mass.relation) == ("2 g", "BaCO3", "Amount_Of")
    assert (mass.composition, mass.elements) == ("Ba:1 C:1 O:3", "Ba C O")
    assert (heat.value, heat.subject, heat.si_max) == ("900 °C", "calcined", 1173.15)
    assert (heat.materials, heat.context, heat.elements) == ("BaCO3", "BTO (BaTiO3)", "Ba C O Ti")
    assert heat.sentence.startswith("2 g of") and heat.checked and heat.confidence is None
    assert (time.value, time.si_min, time.unread) == ("overnight", None, "in words")


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_name_alone_gives_each_built_in_type_its_role(name):
    schema = load_schema(name)
    for kind in (*schema.spans, *schema.relations):
        assert (guess(kind) or "other") == (kind.role or "other"), kind.name


def test_a_declared_role_beats_the_name():
    document = marked("[Q|Thing] melts at [5 K|Number] and [7 K|Tm].", (2, "of", 0))
    kinds = (SpanType("Thing", role="material"), SpanType("Number", role="other"), SpanType("Tm"))
    (row,) = values_of(document, Schema(kinds))
    assert (row.value, row.subject, row.materials) == ("7 K", "Q", "Q")
    with pytest.raises(UserError, match='cannot have the role "units"'):
        parse_schema(b"spans: {A: {role: Units}}", "mine.yaml")


def test_a_value_in_one_span_takes_its_experiment_and_materials():
    text = "With [Ni|MATERIAL] it [gave|EXPERIMENT] [0.4|VALUE] and [0.6 W cm−2|VALUE]."
    links = [(1, "anode_material", 0), (1, "power_density", 2), (1, "power_density", 3)]
    found = values_of(marked(text, *links), load_schema("sofc"))
    assert [(r.subject, r.relation, r.materials, r.si_min) for r in found] == [
        ("gave", "power_density", "Ni", 4000),
        ("gave", "power_density", "Ni", 6000),
    ]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("at [5|Number] [°C|Unit]/min in air", ["5 °C/min"]),
        ("at −[80|Number] [°C|Unit]", ["−80 °C"]),
        ("at 1,[200|Number] [°C|Unit]", ["1,200 °C"]),
        ("at 1 [250|Number] [°C|Unit]", ["1 250 °C"]),
        ("was [1.2|Number] × 10−3 [S|Unit] cm−1 at best", ["1.2 × 10−3 S cm−1"]),
        ("gave [150 mA|Value] h g-1 at first", ["150 mA h g-1"]),
        ("at [800|Number]-[850|Number][°C|Unit] for [2|Number][h|Unit].", ["800-850°C", "2h"]),
        ("for [2|Number] [h|Unit] [30|Number] [min|Unit]", ["2 h 30 min"]),
        ("at [20 °C|Value] –[50 °C|Value]", ["20 °C –50 °C"]),
        ("at [800|Number] [°C|Unit]-1 h", ["800 °C"]),
        ("between [2|Number] and [4|Number] [h|Unit]", ["between 2 and 4 h"]),
        ("for [2|Number], [4|Number] and [8|Number] [h|Unit]", ["2 h", "4 h", "8 h"]),
        ("for [2|Number],[4|Number] [h|Unit]", ["2", "4 h"]),
        ("x = [1|Number] and [5|Number] [g|Unit]", ["1", "5 g"]),
        ("add [5|Number] [g|Unit] to [10|Number] [g|Unit]", ["5 g", "10 g"]),
        ("at pH [3|Number] and [5|Number] for [1|Number] h", ["pH 3", "pH 5", "1 h"]),
        ("IR (KBr, cm-1): [3400|Number] (b), [1100|Number] (s)", ["3400 cm-1", "1100 cm-1"]),
        ("lost [5|Number][%|Unit] at 80 K with silica [2|Number] [g|Unit]", ["5%", "2 g"]),
        ("in [5|Number][%|Unit] H2 of [9|Number][%|Unit] [purity|Value]", ["5%", "9%", "purity"]),
        ("of purity>[99|Number][%|Unit]", [">99%"]),
        ("were [2|Value] and [3 × 10−3 S/cm|Value]", ["2", "3 × 10−3 S/cm"]),
        ("to − [20|Number] or minus [80|Number] [°C|Unit]", ["− 20 °C", "minus 80 °C"]),
        ("at 12 [500|Number] [rpm|Unit]", ["12 500 rpm"]),
        ("was 1.2·[10−3 S/cm|Value]", ["1.2·10−3 S/cm"]),
        ("was not more than [80|Number] [°C|Unit]", ["not more than 80 °C"]),
        ("with [5|Number] [mol|Unit].% at [9|Number] [mm|Unit] Hg", ["5 mol.%", "9 mm Hg"]),
        ("was [1.5|Number] [W|Unit]/(m·K) at most", ["1.5 W/(m·K) at most"]),
        ("took [three|Number] [days|Unit]", ["three days"]),
    ],
)
def test_a_value_is_whole_wherever_its_spans_stop(text, values):
    assert [row.value for row in rows(text)] == values


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("grains of [2|Number] [s|Unit] or less were seen", (None, 2)),
        ("held for [2 s or longer|Value] there", (2, None)),
        ("at [300 K|Value] and above, it melts", (300, None)),
        ("at [300 K|Value] and under nitrogen", (300, 300)),
        ("was [2 s|Value] and lower than before", (2, 2)),
        ("heated for up to [2|Number] [s|Unit]", (None, 2)),
        ("is stable up to [300|Number] [K|Unit]", (None, 300)),
        ("was heated up to [300|Number] [K|Unit]", (300, 300)),
        ("was heated [up to 300 K|Value]", (300, 300)),
    ],
)
def test_words_around_a_value_may_bound_it(text, ends):
    (row,) = rows(text)
    assert (row.si_min, row.si_max) == ends


def test_the_unit_beside_a_number_beats_a_wrong_link():
    (row,) = rows("at [80|Number] [°C|Unit] for an [h|Unit]", (0, "Of", 2))
    assert row.value == "80 °C"


def test_a_count_does_not_take_the_unit_that_it_is_linked_to():
    found = rows("in [two|Number] [50|Number] [mL|Unit] flasks", (0, "Of", 2), (1, "Of", 2))
    assert [(row.value, row.si_min) for row in found] == [("two", None), ("50 mL", 5e-5)]


def test_suggestions_are_marked_and_kept_apart_in_a_checked_row():
    text = "It was [dried|Operation] at [80 °C|Value]. So [TiO2|Product] weighed [2 g|Value]."
    whole = marked(text, (1, "Of", 0), (3, "Of", 2), suggested=True)
    (offered,), (first, second) = whole.annotations, whole.sentences
    checked = replace(offered, labels=offered.labels.inside(*first), suggested=False)
    offered = replace(offered, labels=offered.labels.inside(*second))
    heat, mass = values_of(replace(whole, annotations=(checked, offered)), imported_schema(whole))
    assert (heat.checked, heat.context, heat.suggested_context) == (True, "", "TiO2")
    assert (mass.checked, mass.confidence) == (False, pytest.approx(0.6))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[dried|Operation] at [8000 °C|Value]", "not a plausible temperature"),
        ("[calcined|Operation] at [5 °C|Value]", 'temperature for "calcined"'),
        ("[held|Operation] at [2 h|Temperature]", "measures time, but is labelled Temperature"),
        ("[calcined|Operation] at [500 °C|Temperature]", None),
    ],
)
def test_implausible_values_are_named(text, reason):
    document = marked(f"First this. It was {text}.", (0, "At", 1))
    labels: Labels = document.annotations[0].labels
    sentence = Sentence("paper", 1, 12, document.text[12:], labels)
    found = implausible(sentence, imported_schema(document))
    assert [span for span, _ in found] == ([labels.spans[1]] if reason else [])
    assert all(reason in why for _, why in found)


def test_steps_follow_their_links_and_carry_their_arguments():
    steps = steps_of(marked(*RECIPE), SYNTHESIS)
    order = [(step.operation, step.next) for step in steps]
    assert order == [("made", [2]), ("milling", [3]), ("calcined", [])]
    (material,) = steps[2].materials
    assert (material.composition["Ba"], material.amounts[0].si_min) == (1, 0.002)
    assert [each.text for each in steps[2].conditions] == ["900 °C", "overnight"]
    assert not steps[2].others
    event = events_of(steps)[-1]
    assert event["trigger"]["text"] == "milling"
    assert [(each.relation, each.text) for each in event["arguments"]] == [("Apparatus_Of", "jar")]


def test_steps_in_a_circle_keep_the_order_of_the_text():
    document = marked("[a|Op] [b|Op] [c|Op]", (0, "Next", 1), (1, "Next", 0), (1, "Next", 2))
    assert [step.operation for step in steps_of(document, imported_schema(document))] == [*"abc"]


def test_histograms_use_the_usual_unit_and_lose_no_value():
    heat = histogram("temperature", [(True, 773.15, 2), (False, 1073.15, 1)])
    assert (heat.unit, heat.bars) == ("°C", [(False, 800, 850, 1), (True, 500, 550, 2)])
    assert histogram("conductivity", [(True, 1e-6, 1), (True, 10.0, 1)]).is_logarithmic
    assert histogram("pH", [(True, 0.0, 3)]).bars[0][3] == 3
