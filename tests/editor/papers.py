"""A paper as the database holds it, and a sentence that several tests start from."""

from dataclasses import dataclass

from sqlalchemy import select

from db import corpus, revisions, tables
from db.project import Project

TEXT = "Then 0.811 g of iron nitrate was dissolved in DI water and stirred overnight."
SPANS = [
    ("0.811", "Number"),
    ("g", "Amount-Unit"),
    ("iron nitrate", "Material"),
    ("dissolved", "Operation"),
    ("water", "Material"),
    ("stirred", "Operation"),
]
RELATIONS = [
    ("0.811", "g", "Number_Of"),
    ("g", "iron nitrate", "Amount_Of"),
    ("dissolved", "water", "Solvent_Material"),
    ("dissolved", "stirred", "Next_Operation"),
]


@dataclass(frozen=True)
class Paper:
    project: Project
    id: int

    @property
    def sentences(self):
        return corpus.sentences_of(self.project, self.id)

    def history(self, index=0):
        sentence = self.sentences[index].id
        with self.project.read() as connection:
            return revisions.histories(connection, [sentence])[sentence]

    def spans(self, index=0):
        """The latest revision's spans, as (words, type)."""
        spans = sorted(self.history(index)[-1].labels.spans)
        return [(self._words(span), span.label) for span in spans]

    def relations(self, index=0):
        links = self.history(index)[-1].labels.relations
        return {(self._words(each.head), self._words(each.tail), each.label) for each in links}

    def _words(self, span):
        paper = tables.documents.c
        with self.project.read() as connection:
            return span.words(connection.scalar(select(paper.text).where(paper.id == self.id)))
