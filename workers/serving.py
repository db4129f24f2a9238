"""A stored model, loaded, and speaking today's schema."""

from collections.abc import Sequence

from db import schemas, sharing
from db.models import ModelRecord
from db.project import Project
from matsci.annotations import Labels
from matsci.documents import Sentence
from matsci.nn.model import load
from matsci.predictions import Prediction


class Serving:
    """`model` knows its types by today's names."""

    def __init__(self, project: Project, record: ModelRecord) -> None:
        self.record, self._project = record, project
        self.schema_version = -1
        sharing.fetch_model(project, record)
        self.follow_schema()

    def follow_schema(self) -> None:
        history = schemas.load(self._project)
        if history.version != self.schema_version:
            folder = self._project.models / self.record.folder
            self.model = load(folder, self._project.cache, history.renames[self.record.schema_id])
            self.schema_version, self.schema = history.version, history.schema

    def predict(self, sentences: Sequence[Sentence]) -> list[Prediction]:
        return self.model.predict(sentences, self.schema)

    def labels(self, sentences: Sequence[Sentence]) -> list[Labels]:
        return [prediction.labels for prediction in self.predict(sentences)]

    def relate(self, sentences: Sequence[Sentence], every_pair: bool) -> list[Labels]:
        """Each sentence's given spans, with the relations that the model suggests for them."""
        choose = self.model.likeliest if every_pair else self.model.relate
        found = tuple(choose(sentences, self.schema))
        return [Labels(each.labels.spans, found).inside(each.start, each.end) for each in sentences]
