import pytest

from matsci.annotations import Labels, Relation, Span
from matsci.fixes import Fix, apply_edits, find_edits, revert

TEXT = "Acid, nitric acid and zinc oxide were mixed with acid."
ACID, NITRIC, ZINC = Span(0, 4, "Solvent"), Span(6, 17, "Material"), Span(22, 26, "Material")
MIXED, LAST = Span(38, 43, "Step"), Span(49, 53, "Material")
BEFORE = Labels(
    (ACID, NITRIC, ZINC, MIXED), tuple(Relation(MIXED, each, "Of") for each in (ACID, NITRIC, ZINC))
)
FIXES = [
    Fix("acid", new="Material"),
    Fix("acid", old="Solvent"),
    Fix("zinc oxide", new="Material"),
    Fix(old="Material", new="Solvent"),
    Fix("zinc", "Of", "In", relations=True),
    Fix(old="Of", relations=True),
]


def fixed(fix, labels=BEFORE):
    return apply_edits(labels, find_edits(fix, TEXT, 0, labels))


def links(labels):
    return {(link.label, link.tail.words(TEXT), link.tail.label) for link in labels.relations}


def test_words_are_labelled_wherever_they_stand_alone():
    after = fixed(FIXES[0])
    assert after.spans == (Span(0, 4, "Material"), NITRIC, ZINC, MIXED, LAST)
    assert ("Of", "Acid", "Material") in links(after)
    assert ACID in fixed(Fix("acid", new="Material", match_case=True)).spans
    assert not find_edits(Fix("aci", new="Material"), TEXT, 0, BEFORE)


def test_a_unit_is_found_beside_its_number_and_no_number_inside_another():
    text, unit = "For 5h, with 0.5 g.", Span(5, 6, "Brand")
    assert [e.place for e in find_edits(Fix("h", new="Unit"), text, 0, Labels((unit,)))] == [(5, 6)]
    assert [e.place for e in find_edits(Fix("5", new="Number"), text, 0, Labels())] == [(4, 5)]


def test_a_removed_span_takes_its_relations_and_a_widened_one_keeps_them():
    assert {words for _, words, _ in links(fixed(FIXES[1]))} == {"nitric acid", "zinc"}
    assert ("Of", "zinc oxide", "Material") in links(fixed(FIXES[2]))


def test_relations_are_changed_by_the_words_at_an_end():
    assert links(fixed(FIXES[4])) - links(BEFORE) == {("In", "zinc", "Material")}
    assert fixed(FIXES[5]) == Labels(BEFORE.spans, ())


def test_unchecked_relations_stay_unchecked():
    assert fixed(FIXES[0], Labels(BEFORE.spans)).relations is None


@pytest.mark.parametrize("fix", FIXES, ids=lambda fix: fix.description)
def test_a_fix_is_complete_and_can_be_taken_back_from_under_a_later_edit(fix):
    after = fixed(fix)
    assert after != BEFORE and fixed(fix, after) == after
    assert revert(after, BEFORE, after) == BEFORE
    were = Span(33, 37, "Step")
    link = Relation(were, MIXED, "Next")
    reverted = revert(Labels((*after.spans, were), (*after.relations, link)), BEFORE, after)
    assert set(reverted.spans) == {*BEFORE.spans, were}
    assert set(reverted.relations) == {*BEFORE.relations, link}


def test_a_fix_that_later_work_builds_on_is_not_taken_back():
    after = fixed(FIXES[0])
    linked = Labels(after.spans, (*after.relations, Relation(MIXED, LAST, "Of")))
    assert revert(linked, BEFORE, after) is None
    assert revert(fixed(Fix("acid", new="Gas"), after), BEFORE, after) is None
