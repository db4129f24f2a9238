import pytest

from db import gold, history, recuts, settings
from db.accounts import Curator
from matsci.errors import UserError
from tests.projects import OWNER, add, document, save, sentences

ANA, BEN = Curator(2, "ana", "curator"), Curator(3, "ben", "curator")
TEXT = "The urea was dried."


@pytest.fixture
def sentence(project):
    add(project, [document("d", f"{TEXT} It was ground.")])
    return sentences(project)[0]


def entries(project, sentence, viewer="owner"):
    return history.of(project, sentence.id, viewer).entries


def current(project):
    return gold.snapshot(project, ["train"]).sentences["train"][0].labels


def test_it_says_who_changed_what_and_restoring_adds_to_it(project, sentence):
    spans, links = (
        [("urea", "Material"), ("dried", "Operation")],
        [("dried", "urea", "Recipe_Target")],
    )
    first = save(project, sentence, spans, links, ANA)
    original = current(project)
    save(project, sentence, [("urea", "Brand"), ("The", "Meta")], curator=BEN, parent=first)
    assert entries(project, sentence)[0].changes == [
        "Changed “urea” (Material) to “urea” (Brand)",
        "Removed “dried” (Operation)",
        "Added “The” (Meta)",
        "Removed Recipe_Target from “dried” to “urea”",
    ]
    history.restore(project, BEN, first)
    assert current(project) == original
    assert [(e.author, e.action, e.stands) for e in entries(project, sentence)] == [
        ("ben", "Restored ana’s labels", True),
        ("ben", "Corrected", False),
        ("ana", "Labelled", False),
    ]


def test_only_a_reviewer_restores_their_way_out_of_a_conflict(project, sentence):
    first = save(project, sentence, [("urea", "Material")], curator=ANA)
    save(project, sentence, curator=BEN)
    with pytest.raises(UserError, match="Only a reviewer"):
        history.restore(project, ANA, first)
    history.restore(project, OWNER, first)
    assert sentences(project)[0].state == "done" and current(project).spans


def test_a_first_opinion_is_hidden_even_from_an_admin_until_there_is_a_second(project, sentence):
    settings.change(project, twice_share=1.0)
    first = save(project, sentence, [("urea", "Material")], curator=ANA)
    assert history.of(project, sentence.id, "owner").hidden and not entries(project, sentence)
    with pytest.raises(UserError, match="second opinion"):
        history.restore(project, OWNER, first)
    history.restore(project, ANA, first)
    assert len(entries(project, sentence, "ana")) == 2 and not entries(project, sentence)
    save(project, sentence, curator=BEN)
    assert len(entries(project, sentence)) == 3


def test_it_reaches_back_past_a_merge(project, sentence):
    first = save(project, sentence, [("urea", "Material")], curator=ANA)
    recuts.recut(project, sentence.id, "merge-next")
    newest, oldest = entries(project, sentence)
    assert (newest.action, oldest.sentence.text) == ("Carried over a merge or split", TEXT)
    with pytest.raises(UserError, match="merged or split"):
        history.restore(project, ANA, first)


def test_restoring_takes_a_later_link_out_of_the_other_sentence_too(project):
    spans = [("dried", "Operation"), ("ground", "Operation")]
    add(
        project,
        [document("d", f"{TEXT} It was ground.", spans, [("dried", "ground", "Next_Operation")])],
    )
    sentence = sentences(project)[0]
    linked, unlinked = sentence.gold, save(project, sentence, spans[:1], parent=sentence.gold)
    for revision, links in ((linked, 1), (unlinked, 0)):
        history.restore(project, OWNER, revision)
        assert len(current(project).relations) == links
