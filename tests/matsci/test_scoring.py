from dataclasses import replace

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import matthews_corrcoef

from matsci.annotations import Labels, Relation, Span
from matsci.documents import Coverage, Sentence
from matsci.scoring import Evaluation, Score, evaluate, matthews, score_classes
from tests.tiny import make_sentences

COVERAGE = Coverage(frozenset("AB"), frozenset("r"))
A, B = Span(0, 4, "A"), Span(10, 14, "B")


def sentence(spans, relations=None, **more):
    return Sentence("paper", 0, 0, "x" * 40, Labels(tuple(spans), relations), COVERAGE, **more)


def counts(layer):
    return layer.micro.tp, layer.micro.fp, layer.micro.fn


spans = st.builds(
    lambda start, length, label: Span(start, start + length, label),
    st.integers(0, 8),
    st.integers(1, 4),
    st.sampled_from("AB"),
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sets(spans, max_size=5), st.sets(spans, max_size=5))
def test_spans_match_exactly_even_where_they_overlap(gold, said):
    scores = evaluate([sentence(gold)], [Labels(tuple(said))])
    assert counts(scores.spans) == (len(gold & said), len(said - gold), len(gold - said))
    assert sum(cell.count for cell in scores.confusion if cell.gold) == len(gold)
    assert sum(cell.count for cell in scores.confusion if cell.predicted) == len(said)


def test_relaxed_matching_forgives_edges_and_nothing_else():
    longer = Span(0, 6, "A")
    gold = sentence([A, B], (Relation(A, B, "r"),))
    scores = evaluate([gold], [Labels((longer, B, Span(1, 2, "B")), (Relation(longer, B, "r"),))])
    assert (counts(scores.spans), counts(scores.relaxed_spans)) == ((1, 2, 1), (2, 1, 0))
    assert (counts(scores.relations), counts(scores.relaxed_relations)) == ((0, 1, 1), (1, 0, 0))
    assert (scores.relations.fpm, scores.relations.fnm) == (1, 1)
    [edges] = [cell for cell in scores.confusion if cell.edges]
    assert (edges.examples[0].gold, edges.examples[0].predicted) == (A, longer)
    assert msgspec.json.decode(msgspec.json.encode(scores), type=Evaluation) == scores


def test_a_reversed_relation_is_wrong_and_no_fault_of_the_tagger():
    gold = sentence([A, B], (Relation(A, B, "r"),))
    scores = evaluate([gold], [Labels((A, B), (Relation(B, A, "r"),))]).relations
    assert (counts(scores), scores.fpm, scores.fnm) == ((0, 1, 1), 0, 0)


def test_a_relation_between_sentences_counts_once():
    gold = make_sentences(2)
    assert counts(evaluate(gold, [each.labels for each in gold]).relations) == (10, 0, 0)


def test_what_nobody_checked_is_not_scored():
    said = Labels((A, B, Span(20, 24, "C")), (Relation(A, B, "r"),))
    scores = evaluate([sentence([A], (), unknown=((8, 16),))], [said])
    assert (counts(scores.spans), counts(scores.relations)) == ((1, 0, 0), (0, 0, 0))
    assert evaluate([sentence([A, B])], [said]).relations is None
    uncovered = replace(sentence([A, B], ()), coverage=Coverage(frozenset("AB"), frozenset("q")))
    assert counts(evaluate([uncovered], [said]).relations) == (0, 0, 0)


def test_intervals_hold_the_rate_and_narrow_with_more_labels():
    few, many = Score.of(8, 2, 2), Score.of(800, 200, 200)
    assert few.precision_interval == pytest.approx((0.490, 0.943), abs=1e-3)
    assert few.f1_interval[0] < many.f1_interval[0] < 0.8 < many.f1_interval[1] < few.f1_interval[1]
    assert Score.of(0, 0, 0).f1_interval == (0, 1)


def test_macro_f1_and_matthews_correlation():
    gold, said = "aaabbbccca", "aabbbcccaa"
    classes = score_classes(gold, said)
    assert classes.macro_f1 == pytest.approx((3 / 4 + 2 / 3 + 2 / 3) / 3)
    assert matthews(classes) == pytest.approx(matthews_corrcoef(list(gold), list(said)))
    assert matthews(score_classes("ab", "aa")) == 0
