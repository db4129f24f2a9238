"""Abstracts on two subjects, which even a tiny encoder can tell apart, and marks on them."""

from db import marks, questions
from db.marks import Mark
from db.revisions import new_id
from matsci.triage import RELEVANCE
from tests.projects import add, document


def abstracts(count, first=0):
    """The even ones are on glass, and the odd ones are not."""
    subjects = ["Silica glass melts. It is clear at {} K.", "Why buy yoyo? Why buy yoyo, zebu {}?"]
    return [document(f"p{n}", subjects[n % 2].format(n)) for n in range(first, first + count)]


def asked_of(project, count, question=RELEVANCE):
    add(project, abstracts(count))
    return questions.get(project, marks.ask(project, question))


def mark(project, asked, labels, curator="owner"):
    """Mark papers by name."""
    ids = {item.name: item.id for item in questions.read_items(project, asked)}
    sent = [Mark(new_id(), asked.id, ids[name], label) for name, label in labels.items()]
    assert marks.save(project, curator, sent) == [None] * len(sent)


def truth(numbers):
    return {f"p{n}": RELEVANCE.classes[n % 2] for n in numbers}


def marked(project, asked):
    return {each.item.name: each.label for each in marks.latest(project, asked)}
