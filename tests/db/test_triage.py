from dataclasses import replace

import pytest
from sqlalchemy import event

from db import guesses, imports, marks, off_topic, questions, queue
from db.guesses import Guess
from db.marks import Mark
from db.off_topic import KeptOut
from matsci.errors import UserError
from matsci.triage import FAMILY, RELEVANCE, Question, assess
from tests.papers_to_triage import asked_of, mark, marked, truth
from tests.projects import save, sentences


def queued(project):
    return {each.document for each in queue.top(project, 1000)}


def guess(project, asked, confidences, keeps_out=False):
    ids = {item.name: item.id for item in questions.read_items(project, asked)}
    guessed = [Guess(ids[name], "off-topic", sure, keeps_out) for name, sure in confidences.items()]
    return guesses.store(project, asked, guessed)


def offered(project, asked, curator="owner", count=10, **options):
    return [item.name for item in guesses.next_items(project, asked, curator, count, **options)]


def test_an_off_topic_paper_leaves_the_queue_and_comes_back(project):
    asked = asked_of(project, 3)
    save(project, sentences(project)[2])
    mark(project, asked, {"p1": "off-topic"})
    assert queued(project) == {"p0", "p2"} and off_topic.count(project) == KeptOut(1, 0)
    assert [each.state for each in sentences(project)[2:4]] == ["done", "aside"]
    mark(project, asked, {"p1": "relevant"})
    assert queued(project) == {"p0", "p1", "p2"} and marked(project, asked) == {"p1": "relevant"}


def test_a_curator_overrules_every_classifier(project):
    asked = asked_of(project, 4)
    family = questions.get(project, marks.ask(project, FAMILY))
    guess(project, asked, {"p1": 0.99, "p2": 0.9, "p3": 0.95}, keeps_out=True)
    assert queued(project) == {"p0"} and off_topic.count(project) == KeptOut(0, 3)
    assert offered(project, asked, only_kept_out=True) == ["p2", "p3", "p1"]
    mark(project, family, {"p2": "alloys"})
    mark(project, asked, {"p3": ""})
    guess(project, asked, {"p2": 0.99, "p3": 0.99}, keeps_out=True)
    assert queued(project) == {"p0", "p2", "p3"}
    assert offered(project, asked, only_kept_out=True) == ["p1"]


def test_changing_a_question_frees_its_papers_and_keeps_its_marks(project):
    asked = asked_of(project, 3)
    mark(project, asked, {"p0": "off-topic"})
    guess(project, asked, {"p1": 0.99}, keeps_out=True)
    with pytest.raises(UserError, match="has 1 marks"):
        marks.ask(project, Question("Relevance", ("yes", "no")), asked.id)
    marks.ask(project, replace(RELEVANCE, off_topic=()), asked.id)
    assert not guess(project, asked, {"p2": 0.99}, keeps_out=True)
    assert queued(project) == {"p0", "p1", "p2"} and marked(project, asked) == {"p0": "off-topic"}


def test_a_repeated_mark_changes_nothing_and_a_bad_one_stops_no_other(project):
    asked = asked_of(project, 2)
    first, second = Mark("a", asked.id, 1, "off-topic"), Mark("b", asked.id, 1, "relevant")
    bad = [Mark("c", asked.id, 99, "relevant"), Mark("d", asked.id, 2, "?"), Mark("e", 9, 2, "")]
    errors = marks.save(project, "ana", [first, *bad, second])
    assert [error is None for error in errors] == [True, False, False, False, True]
    assert marks.save(project, "ana", [first]) == [None]
    assert marked(project, asked) == {"p0": "relevant"}


def test_the_least_certain_come_first_and_colleagues_get_different_ones(project):
    asked = asked_of(project, 12)
    guess(project, asked, {f"p{n}": 0.9 - n / 100 for n in range(11)})
    assert offered(project, asked, count=3) == ["p10", "p9", "p8"]
    assert offered(project, asked, count=12, exclude=[1])[-2:] == ["p1", "p11"]
    mark(project, asked, {"p10": "relevant"}, "ana")
    mark(project, asked, {"p9": "relevant"}, "ben")
    assert not {*offered(project, asked, "ana", 3)} & {*offered(project, asked, "ben", 3)}


def test_undoing_an_import_keeps_marked_papers(project):
    asked = asked_of(project, 3)
    mark(project, asked, {"p1": "off-topic"})
    guess(project, asked, {"p2": 0.99}, keeps_out=True)
    imports.undo(project, imports.listing(project)[0].id)
    assert marked(project, asked) == {"p1": "off-topic"}
    assert off_topic.count(project) == KeptOut(1, 0)


def test_fetching_a_sentence_does_not_read_off_topic_papers(project):
    if project.shared:
        pytest.skip("Only SQLite counts the steps of a query.")

    def steps():
        counted = []

        def watch(connection, *_):
            connection.set_progress_handler(lambda: counted.append(1), 10)

        event.listen(project.engine, "checkout", watch)
        assert len(queue.take(project, "owner", queue.Ask("tab", 2))) == 2
        event.remove(project.engine, "checkout", watch)
        return len(counted)

    asked = asked_of(project, 500)
    before = steps()
    mark(project, asked, {f"p{n}": "off-topic" for n in range(495)})
    assert 0 < steps() < 1.5 * before


def test_training_is_due_after_ten_marks_of_two_classes(project):
    asked = asked_of(project, 30)
    mark(project, asked, truth(range(0, 24, 2)))
    assert not guesses.wants_training(project, asked)
    mark(project, asked, truth([1]))
    assert guesses.wants_training(project, asked)


@pytest.mark.parametrize(
    ("risks", "threshold"),
    [
        ([0.1] * 18, None),
        ([0.1] * 19, 0.8),
        ([0.1] * 37 + [0.99], 0.99),
        ([0.1] * 37 + [0.9, 0.99], 0.9),
    ],
)
def test_papers_are_kept_out_only_past_what_on_topic_marks_score(risks, threshold):
    held_out = [("relevant", (1 - risk, risk)) for risk in risks] + [("off-topic", (0.0, 1.0))]
    assert assess(RELEVANCE, "", len(held_out), held_out).threshold == threshold
