import pytest

from db import editing, gold, recuts
from db.accounts import Curator
from matsci.errors import UserError
from tests.projects import add, document, save, sentences

TEXT = "The silica gel was dried. It was fired."
SPANS = [("silica gel", "Material"), ("dried", "Operation"), ("fired", "Operation")]
RELATIONS = [("dried", "silica gel", "Recipe_Target"), ("dried", "fired", "Next_Operation")]


def training_labels(project):
    found = gold.snapshot(project, ["train"]).sentences["train"]
    marks = (mark for each in found for mark in (*each.labels.spans, *each.labels.relations))
    return set(marks)


def test_merging_and_splitting_keep_every_label(project):
    add(project, [document("a", TEXT, SPANS, RELATIONS)])
    before, first = training_labels(project), sentences(project)[0]
    (merged,), _ = recuts.recut(project, first.id, "merge-next")
    assert [each.text for each in sentences(project)] == [TEXT]
    assert editing.find(project, first.id).id == merged
    recuts.recut(project, merged, "split", TEXT.index("was"))
    assert [each.text for each in sentences(project)] == ["The silica gel", TEXT[15:]]
    assert training_labels(project) == before


def test_the_unchecked_half_of_a_merge_stays_unknown(project):
    add(project, [document("a", TEXT)])
    first, second = sentences(project)
    save(project, first, SPANS[:2])
    recuts.recut(project, second.id, "merge-previous")
    (merged,) = gold.snapshot(project, ["train"]).sentences["train"]
    assert (merged.unknown, sentences(project)[0].state) == ((second.bounds,), "open")


def test_a_save_for_a_sentence_that_was_merged_meanwhile_is_kept(project):
    add(project, [document("a", TEXT)])
    first, second = sentences(project)
    recuts.recut(project, first.id, "merge-next")
    save(project, first, SPANS[:2])
    save(project, second, SPANS[2:], curator=Curator(2, "ana", "curator"))
    assert (len(training_labels(project)), sentences(project)[0].state) == (3, "done")


@pytest.mark.parametrize(
    ("action", "at", "reason"),
    [
        ("split", 11, "cut a saved Material"),
        ("split", 0, "inside"),
        ("merge-previous", 0, "no sen"),
    ],
)
def test_a_bad_cut_is_refused_and_changes_nothing(project, action, at, reason):
    add(project, [document("a", TEXT, SPANS, RELATIONS)])
    before = sentences(project)
    with pytest.raises(UserError, match=reason):
        recuts.recut(project, before[0].id, action, at)
    assert sentences(project) == before
