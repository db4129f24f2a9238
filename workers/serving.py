"""A stored model, loaded, and speaking today's schema."""

from collections.abc import Sequence
from dataclasses import replace

from db import schemas
from db.models import ModelRecord
from db.project import Project
from matsci.annotations import Labels
from matsci.documents import Sentence
from matsci.nn.model import load
from matsci.predictions import Prediction


class Serving:
    def __init__(self, project: Project, record: ModelRecord) -> None:
        self.record = record
        self.model = load(project.models / record.folder, project.cache)
        self._project = project
        self.follow_schema()

    def follow_schema(self) -> None:
        history = schemas.load(self._project)
        self.schema_version = history.version
        self._schema = history.schema
        self._renames = history.renames[self.record.schema_id]
        # The model knows types by their old names, so after a rename the allowed pairs are
        # applied to its output instead.
        renamed = self._renames.spans or self._renames.relations
        self._allowed = None if renamed else history.schema

    def predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        predictions = self.model.predict(sentences, self._allowed)
        return [replace(each, labels=self._current(each.labels)) for each in predictions]

    def labels(self, sentences: Sequence[Sentence]) -> list[Labels]:
        return [prediction.labels for prediction in self.predict(sentences)]

    def relate(self, sentences: Sequence[Sentence], every_pair: bool) -> list[Labels]:
        """Each sentence's given spans, with the relations that the model suggests for them."""
        choose = self.model.likeliest if every_pair else self.model.relate
        names = self._renames.relations
        found = tuple(
            replace(link, label=label)
            for link in choose(sentences, self._allowed)
            if (label := names.get(link.label, link.label))
        )
        return [
            self._schema.restrict(Labels(each.labels.spans, found).inside(each.start, each.end))
            for each in sentences
        ]

    def _current(self, labels: Labels) -> Labels:
        return self._schema.restrict(self._renames.apply(labels))
