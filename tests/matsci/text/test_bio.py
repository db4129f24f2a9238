from matsci.annotations import Span
from matsci.text.bio import flatten, to_spans, to_tags

TOKENS = [(0, 1), (2, 3), (4, 5), (6, 7)]


def test_neighbours_of_one_type_stay_two_spans():
    spans = [Span(0, 3, "A-b"), Span(4, 5, "A-b")]
    assert to_tags(TOKENS, spans) == ["B-A-b", "I-A-b", "B-A-b", "O"]
    assert to_spans(TOKENS, to_tags(TOKENS, spans)) == spans


def test_flattening_keeps_the_longer_span_and_no_discontinuous_one():
    long, apart = Span(0, 5, "A"), Span(6, 9, "A", ((6, 7), (8, 9)))
    assert flatten([Span(2, 3, "B"), long, apart, Span(5, 6, "B")]) == [long, Span(5, 6, "B")]
