"""Keeping off-topic papers out of the labelling queue.

Their open sentences take the state "aside", so the queue's indexes never lead to them.
"""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, delete, func, insert, select, update

from db import questions, settings
from db.project import Project
from db.tables import sentences
from db.triage_tables import guesses, kept_out, marks

_k, _m, _g = kept_out.c, marks.c, guesses.c


@dataclass(frozen=True)
class KeptOut:
    by_curators: int
    by_classifier: int

    def line(self) -> str:
        return (
            f"Papers kept out of the labelling queue: {self.by_curators:,} marked off-topic, and "
            f"{self.by_classifier:,} by the classifier."
        )


def count(project: Project) -> KeptOut:
    query = select(_k.by_classifier, func.count())
    with project.read() as connection:
        counts = dict(connection.execute(query.group_by(_k.by_classifier)).all())
    return KeptOut(counts.get(False, 0), counts.get(True, 0))


def settle(connection: Connection, papers: Collection[int]) -> None:
    """Take these papers out of the queue, or put them back, as their marks and guesses now say."""
    now = _verdicts(connection, papers)
    these = _k.document_id.in_(papers)
    before: dict[int, bool] = dict(connection.execute(select(kept_out).where(these)).all())
    if now == before:
        return
    connection.execute(delete(kept_out).where(these))
    if now:
        rows = [{"document_id": paper, "by_classifier": guessed} for paper, guessed in now.items()]
        connection.execute(insert(kept_out), rows)
    _move(connection, now.keys() - before.keys(), "open", "aside")
    _move(connection, before.keys() - now.keys(), "aside", "open")


def _verdicts(connection: Connection, papers: Collection[int]) -> dict[int, bool]:
    """The papers to keep out, and for each whether only a classifier says so.

    A curator's answer to any question that has an off-topic class overrules every classifier.
    """
    off_topic = {key: each.question.off_topic for key, each in questions.all_in(connection).items()}
    guessed = select(_g.document_id).where(_g.document_id.in_(papers), _g.keeps_out)
    verdicts = dict.fromkeys(connection.scalars(guessed), True)
    marked = select(_m.document_id, _m.question_id, _m.label)
    for paper, question, label in connection.execute(
        marked.where(_m.document_id.in_(papers), _m.current)
    ):
        if label in off_topic[question]:
            verdicts[paper] = False
        elif off_topic[question] and verdicts.get(paper):
            del verdicts[paper]
    return verdicts


def _move(connection: Connection, papers: Collection[int], old: str, new: str) -> None:
    if papers:
        # Adding an empty string keeps the planner on the papers' sentences, not on all open ones.
        own = sentences.c.document_id.in_(papers), sentences.c.state + "" == old
        connection.execute(update(sentences).where(*own).values(state=new))
        settings.bump(connection, "ranked")
