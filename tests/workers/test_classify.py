from dataclasses import replace

import pytest

from db import guesses, jobs, marks, off_topic, questions, queue, settings
from db.guesses import Classify
from db.marks import Mark
from matsci import triage
from matsci.errors import UserError
from matsci.triage import RELEVANCE, Question
from tests.papers_to_triage import abstracts, asked_of, mark, truth
from tests.projects import add, document
from workers.runner import run_next, run_now


@pytest.fixture(autouse=True)
def tiny_encoder(project, encoder):
    settings.change(project, encoder=str(encoder))


def run_due(project):
    guesses.enqueue_due(project, 0.0)
    return run_next(project, "triage")


def queued(project):
    return {int(each.document[1:]) for each in queue.top(project, 1000)}


def test_papers_are_kept_out_once_the_classifier_has_earned_it(project):
    asked = asked_of(project, 60)
    assert run_due(project) is None
    mark(project, asked, truth(range(10)))
    assert run_due(project).status == "done" and run_due(project) is None
    assert len(guesses.all_of(project, asked)) == 50
    assert off_topic.count(project).by_classifier == 0
    mark(project, asked, truth(range(10, 40)))
    assert run_due(project).status == "done"
    assert queued(project) == set(range(0, 60, 2))
    add(project, abstracts(4, first=60))
    assert run_due(project).status == "done" and run_due(project) is None
    assert queued(project) == set(range(0, 64, 2))


def test_the_tuned_classifier_learns_and_is_kept_for_new_text(project, monkeypatch):
    brief = replace(triage.SCHEDULES["tuned"], epochs=0, min_steps=25, rate=0.03, encoder_rate=0.01)
    monkeypatch.setitem(triage.SCHEDULES, "tuned", brief)
    asked = asked_of(project, 12, replace(RELEVANCE, method="tuned"))
    add(project, abstracts(4, first=12), split="test")
    mark(project, asked, truth(range(16)))
    assessment = run_now(project, Classify(asked.id))
    assert (assessment.marks, assessment.scored, assessment.accuracy) == (12, 4, 1.0)
    monkeypatch.delitem(triage.SCHEDULES, "tuned")
    add(project, abstracts(2, first=16))
    assert run_due(project).status == "done"
    assert [each.label for each in guesses.all_of(project, asked).values()] == [*RELEVANCE.classes]


def test_sentences_are_classified_however_long(project):
    asked = asked_of(project, 8, Question("Mood", ("says", "asks"), unit="sentence"))
    add(project, [document("long", "Why buy yoyo, " * 100 + "zebu?")])
    items = list(questions.read_items(project, asked))
    right = {item.id: "asks" if "?" in item.text else "says" for item in items}
    marks.save(project, "ana", [Mark(str(n), asked.id, n, right[n]) for n in [*right][:12]])
    run_now(project, Classify(asked.id))
    guessed = {item: each.label for item, each in guesses.all_of(project, asked).items()}
    assert guessed == dict([*right.items()][12:])


def test_a_failure_is_explained_and_not_repeated_at_once(project):
    asked = asked_of(project, 10)
    with pytest.raises(UserError, match="two classes"):
        run_now(project, Classify(asked.id))
    mark(project, asked, truth(range(10)))
    guesses.enqueue_due(project, 0.0)
    assert not jobs.active(project)
