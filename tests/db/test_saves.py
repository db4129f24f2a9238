from dataclasses import replace

import pytest

from db import corpus, gold, revisions
from db.accounts import Curator
from db.saves import Save, save_all
from matsci.annotations import Labels, Relation, Span
from tests import projects
from tests.projects import OWNER, document, labels, save

DRIED = [("TiO2", "Material"), ("dried", "Operation")]


@pytest.fixture
def two(project):
    projects.add(project, [document("paper", "TiO2 was dried. Then it was calcined.")])
    return projects.sentences(project)


def trained_on(project):
    return gold.snapshot(project, ["train"]).sentences["train"]


def history(project, sentence):
    with project.read() as connection:
        return revisions.histories(connection, [sentence.id])[sentence.id]


def test_a_save_becomes_gold(project, two):
    save(project, two[0], DRIED, [("dried", "TiO2", "Participant_Material")])
    (sentence,) = trained_on(project)
    assert [span.words(sentence.text) for span in sentence.labels.spans] == ["TiO2", "dried"]
    assert [link.label for link in sentence.labels.relations] == ["Participant_Material"]
    assert corpus.progress(project, "owner").mine == 1


def test_a_retried_save_is_stored_once(project, two):
    once = Save("same", two[0].id, labels(two[0], DRIED))
    assert save_all(project, OWNER, [once, once]) == [None, None]
    assert save_all(project, OWNER, [once]) == [None]
    assert len(history(project, two[0])) == 1


def test_another_save_under_a_used_id_is_refused(project, two):
    first = Save("1", two[0].id, Labels())
    others = [replace(first, sentence=two[1].id), replace(first, labels=labels(two[0], DRIED))]
    stored, *refused = save_all(project, OWNER, [first, *others])
    assert stored is None
    assert all('has the id "1"' in each for each in refused)


@pytest.mark.parametrize(
    ("spans", "cause"),
    [
        ((Span(0, 4, "Mineral"),), "no type Mineral"),
        ((Span(0, 25, "Material"),), "outside"),
        ((Span(4, 0, "Material"),), "runs from 0 to 15"),
    ],
)
def test_a_refused_save_does_not_hold_up_the_others(project, two, spans, cause):
    bad, good = Save("bad", two[0].id, Labels(spans)), Save("good", two[1].id, Labels((), ()))
    first, second = save_all(project, OWNER, [bad, good])
    assert cause in first
    assert second is None
    assert [each.text for each in trained_on(project)] == [two[1].text]


def test_a_second_thought_replaces_the_first_and_both_are_kept(project, two):
    first = save(project, two[0], DRIED)
    save(project, two[0], DRIED[:1], parent=first)
    assert len(trained_on(project)[0].labels.spans) == 1
    assert [len(each.labels.spans) for each in history(project, two[0])] == [2, 1]


@pytest.mark.parametrize("status", ["skipped", "unsure", "junk"])
def test_only_a_finished_sentence_is_gold(project, two, status):
    save(project, two[0], DRIED, status=status)
    assert trained_on(project) == []


def test_two_curators_who_differ_give_no_gold(project, two):
    save(project, two[0], DRIED)
    save(project, two[0], DRIED[:1], curator=Curator(2, "second", "curator"))
    assert trained_on(project) == []
    assert corpus.progress(project).conflicts == 1


@pytest.mark.parametrize("says_what_it_saw", [True, False])
def test_a_link_removed_at_one_end_is_gone_at_the_other(project, two, says_what_it_saw):
    first = labels(two[0], DRIED)
    second = labels(two[1], [("calcined", "Operation")])
    link = Relation(first.spans[1], second.spans[0], "Next_Operation")
    linked = [replace(each, relations=(link,)) for each in (first, second)]
    save_all(project, OWNER, [Save("a", two[0].id, linked[0]), Save("b", two[1].id, linked[1])])
    assert [each.labels.relations for each in trained_on(project)] == [(link,), (link,)]
    shown = linked[1] if says_what_it_saw else None
    save_all(project, OWNER, [Save("c", two[1].id, second, shown=shown, parent="b")])
    assert [each.labels.relations for each in trained_on(project)] == [(), ()]
