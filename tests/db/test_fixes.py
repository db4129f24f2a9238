import pytest

from db import fixes, gold, recuts, settings
from db.accounts import Curator
from matsci.errors import UserError
from matsci.fixes import Fix
from tests.projects import OWNER, add, document, save, sentences

ANA = Curator(2, "ana", "curator")
SPANS = [("water", "Brand"), ("added", "Operation")]
LINKS = [("added", "water", "Solvent_Material")]
FIX = Fix("water", "Brand", "Material")


@pytest.fixture
def labelled(project):
    add(
        project,
        [document(f"d{n}", f"Then water was added, {n} ml.", SPANS, LINKS) for n in range(3)],
    )
    return sentences(project)


def trained_on(project):
    return [each.labels for each in gold.snapshot(project, ["train"]).sentences["train"]]


def types_of_water(project):
    return [labels.spans[0].label for labels in trained_on(project)]


def fix_all(project):
    preview = fixes.preview(project, FIX)
    return fixes.apply(project, OWNER, preview, preview.matches)


def test_only_the_ticked_change_and_one_step_undoes_them(project, labelled):
    before = trained_on(project)
    preview = fixes.preview(project, FIX)
    assert [(m.in_context, m.now) for m in preview.matches[:1]] == [
        (("Then ", "water", " was added, 0 ml."), "Brand")
    ]
    assert trained_on(project) == before
    result = fixes.apply(project, OWNER, preview, preview.matches[::2])
    assert (result.changed, result.left) == (2, 0)
    assert types_of_water(project) == ["Material", "Brand", "Material"]
    assert trained_on(project)[0].relations[0].tail.label == "Material"
    assert fixes.undo(project, OWNER, result.fix).changed == 2
    assert trained_on(project) == before
    assert fixes.listing(project)[0].undone_at
    with pytest.raises(UserError, match="no fix"):
        fixes.undo(project, OWNER, result.fix)


def test_a_save_after_the_preview_is_not_overwritten(project, labelled):
    preview = fixes.preview(project, FIX)
    save(project, labelled[1], [("water", "Meta")], curator=ANA, parent=labelled[1].gold)
    assert fixes.apply(project, OWNER, preview, preview.matches).left == 1
    assert types_of_water(project) == ["Material", "Meta", "Material"]


def test_undoing_keeps_later_work_and_follows_a_split(project, labelled):
    number = fix_all(project).fix
    first, second, third = sentences(project)
    save(project, first, [("water", "Material"), ("ml", "Amount-Unit")], (), ANA, parent=first.gold)
    save(project, second, [("water", "Meta")], curator=ANA, parent=second.gold)
    recuts.recut(project, third.id, "split", third.text.index(",") + 1)
    result = fixes.undo(project, OWNER, number)
    assert (result.changed, result.left) == (2, 1)
    assert [[span.label for span in labels.spans] for labels in trained_on(project)] == [
        ["Brand", "Amount-Unit"],
        ["Meta"],
        ["Brand", "Operation"],
        [],
    ]


def test_unsettled_and_unchecked_sentences_are_left_out(project):
    settings.change(project, twice_share=1.0)
    add(project, [document(f"d{n}", f"Then water was added, {n} ml.") for n in range(3)])
    blind, disputed, _ = sentences(project)
    for sentence, spans, curator in (
        (blind, SPANS, ANA),
        (disputed, SPANS, ANA),
        (disputed, [], OWNER),
    ):
        save(project, sentence, spans, curator=curator)
    assert fixes.preview(project, Fix("water", new="Material")).matches == []


def test_a_large_fix_is_made_in_parts(project, labelled, monkeypatch):
    monkeypatch.setattr(fixes, "MAX_MATCHES", 2)
    assert not fixes.preview(project, FIX).is_complete
    assert [fix_all(project).changed for _ in range(3)] == [2, 1, 0]


def test_refusals(project, labelled):
    preview = fixes.preview(project, FIX)
    with pytest.raises(UserError, match="Only a reviewer"):
        fixes.apply(project, ANA, preview, preview.matches)
    with pytest.raises(UserError, match='no type "Stuff"'):
        fixes.preview(project, Fix("water", new="Stuff"))
    with pytest.raises(UserError, match="Give the words"):
        fixes.preview(project, Fix(" ", new="Material"))
