import random
from collections import Counter

import pytest
from sklearn.metrics import cohen_kappa_score

from matsci.agreement import independent, kappa, measure
from matsci.annotations import Labels, Relation, Span
from matsci.revisions import Revision

TEXT = "urea was dried in air"
UREA, DRIED, AIR = Span(0, 4, "Material"), Span(9, 14, "Operation"), Span(18, 21, "Material")
GAS = Span(18, 21, "Gas")


def said(curator, spans=(UREA,), links=(), status="done", **more):
    relations = None if links is None else tuple(Relation(DRIED, tail, "Of") for tail in links)
    return Revision(curator, 1, curator, status, Labels(spans, relations), **more)


def test_figures_by_type_match_a_count_by_hand():
    ana = said("ana", (UREA, DRIED, AIR), (UREA, AIR))
    ben = said("ben", (UREA, DRIED, GAS), (UREA,))
    together, pair = measure([(TEXT, 0, [ana, ben]), (TEXT, 0, [ana])])
    assert (pair.curators, pair.sentences, together.spans) == (("ana", "ben"), 1, pair.spans)
    assert (pair.spans.f1, pair.relations.f1) == (2 / 3, 2 / 3)
    assert {n: e.f1 for n, e in pair.span_types.items()} == {
        "Gas": 0,
        "Material": 2 / 3,
        "Operation": 1,
    }
    assert pair.spans.kappa == pytest.approx(cohen_kappa_score(list("M-O-M"), list("M-O-G")))
    material = cohen_kappa_score([1, 0, 0, 0, 1], [1, 0, 0, 0, 0])
    assert pair.span_types["Material"].kappa == pytest.approx(material)
    assert pair.mixups == [("Gas", "Material", 1)]


def test_three_curators_make_three_pairs():
    found = measure([(TEXT, 0, [said("cai", (AIR,)), said("ana"), said("ben")])])
    assert [(each.title, each.sentences, each.spans.f1) for each in found] == [
        ("All pairs", 1, 1 / 3),
        ("ana and ben", 1, 1),
        ("ana and cai", 1, 0),
        ("ben and cai", 1, 0),
    ]


def test_what_one_curator_did_not_look_for_is_no_disagreement():
    ana = said("ana", (UREA, DRIED, AIR), (UREA,))
    ben = said("ben", (UREA, DRIED), None, unknown=((15, 21),))
    pair = measure([(TEXT, 0, [ana, ben])])[1]
    assert (pair.spans.f1, pair.spans.kappa, pair.relations.f1) == (1, 1, None)


def test_only_opinions_given_before_seeing_another_count():
    rethought, second = said("ana", (AIR,), parent="ana"), said("ben")
    history = [
        said("ana"),
        rethought,
        second,
        said("ana", parent="ana"),
        said("rita", parent="ben", settles=True),
        said("", origin="import"),
        said("cai", status="unsure"),
    ]
    assert independent(history) == [rethought, second]


def test_kappa_is_scikit_learns():
    chance = random.Random(0)
    first = chance.choices("abc", k=200)
    second = [each if chance.random() < 0.7 else chance.choice("abd") for each in first]
    table = Counter(zip(first, second, strict=True))
    assert kappa(table) == pytest.approx(cohen_kappa_score(first, second))
    assert kappa(Counter({("a", "a"): 5})) is None
