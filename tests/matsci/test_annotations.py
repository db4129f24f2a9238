import pytest

from matsci.annotations import Labels, Relation, Span, count_edits

A, B, WIDER = Span(0, 4, "Material"), Span(9, 14, "Operation"), Span(0, 8, "Material")
BEFORE = Labels((A, B), (Relation(B, A, "Uses"),))


@pytest.mark.parametrize(
    ("after", "edits"),
    [
        (BEFORE, 0),
        (Labels((WIDER, B), (Relation(B, WIDER, "Uses"),)), 1),
        (Labels((B,), ()), 1),
        (Labels((A, B), (Relation(A, B, "Uses"),)), 1),
        (Labels((A, B, Span(20, 22, "Number")), ()), 2),
    ],
)
def test_edits_count_what_a_curator_has_to_do(after, edits):
    assert count_edits(BEFORE, after) == edits
