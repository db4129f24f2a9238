"""A trained model: what it suggests for sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import torch

from matsci.annotations import Labels, Relation
from matsci.documents import Sentence
from matsci.nn.batches import Batch, Source
from matsci.nn.cache import StateCache
from matsci.nn.calibration import Calibration
from matsci.nn.devices import in_halves, piece_budget
from matsci.nn.encoders import Encoder
from matsci.nn.examples import Example, by_length, in_reading_order, overlapping_runs
from matsci.nn.heads import Head
from matsci.nn.links import Links, choose_links
from matsci.nn.network import Network
from matsci.nn.pairs import Candidates
from matsci.nn.storage import read_model, write_model
from matsci.nn.vectors import WordVectors
from matsci.predictions import Doubt, Prediction
from matsci.schema import Schema
from matsci.schema_history import Renames

_CHUNK_TOKENS = 40_000
_WORTH_SUGGESTING = 0.4


@dataclass(frozen=True)
class Model:
    """It `owns_encoder` when that was tuned or made for it, and is then saved with it."""

    network: Network
    encoder: Encoder | WordVectors
    owns_encoder: bool
    cache: Path | None
    calibration: Calibration = field(default_factory=Calibration)

    def predict(
        self, sentences: Sequence[Sentence], schema: Schema | None = None, relations: bool = True
    ) -> list[Prediction]:
        """Spans, and relations within each sentence and to its neighbours in the list."""
        raw = self.uncalibrated(sentences, schema, relations)
        return [replace(each, labels=self.calibration.apply(each.labels)) for each in raw]

    @torch.no_grad()
    def uncalibrated(
        self, sentences: Sequence[Sentence], schema: Schema | None = None, relations: bool = True
    ) -> list[Prediction]:
        """The same suggestions, with the heads' own chances as their confidences."""
        linked = relations and bool(self.network.inventory.relations)
        predictions = [Prediction(Labels())] * len(sentences)
        for places, own, source in self._chunks(sentences, self.network.tagger):
            tagged = self._tag(source, schema)
            if linked:
                tagged = self._with_links(source, tagged, schema)
            for index in own:
                predictions[places[index]] = tagged[index]
        return predictions

    def relate(self, sentences: Sequence[Sentence], schema: Schema | None = None) -> list[Relation]:
        """The relations to suggest between the sentences' own spans."""
        return self._relations(sentences, schema, "usual")

    def likeliest(
        self, sentences: Sequence[Sentence], schema: Schema | None = None
    ) -> list[Relation]:
        """For each ordered pair of the sentences' own spans, its type if it were linked."""
        return self._relations(sentences, schema, "every")

    def classify(self, sentences: Sequence[Sentence]) -> list[Relation]:
        """For each pair that the sentences link, the type that the model would give the link."""
        return self._relations(sentences, None, "labelled")

    @torch.no_grad()
    def doubts(self, sentences: Sequence[Sentence]) -> list[list[Doubt]]:
        """For each sentence, the chances of its spans, leaving out any that BIO cannot hold."""
        doubts: list[list[Doubt]] = [[] for _ in sentences]
        for places, _, source in self._chunks(sentences, self.network.tagger):
            for group in by_length(source.lengths, 4 * piece_budget()):
                found = self.network.tagger.doubts(Batch(source, group))
                for index, own in zip(group, found, strict=True):
                    doubts[places[index]] = own
        return doubts

    def save(self, folder: Path) -> None:
        write_model(folder, self.network, self.encoder, self.owns_encoder, self.calibration)

    def save_standalone(self, folder: Path) -> None:
        """Save with the encoder inside, so that the folder needs no project and no network."""
        replace(self, owns_encoder=True).save(folder)

    def source(self, examples: Sequence[Example], labelled: bool = False) -> Source:
        cache = None
        if self.cache and isinstance(self.encoder, Encoder):
            cache = StateCache(self.cache, self.encoder.fingerprint())
        return Source(examples, self.encoder, self.network.vocabulary, cache, labelled)

    def _chunks(
        self, sentences: Sequence[Sentence], head: Head
    ) -> Iterator[tuple[list[int], range, Source]]:
        """Runs of sentences that fit in memory: their places, those that count, and a source."""
        order = in_reading_order(sentences)
        examples = [Example.of(sentences[place]) for place in order]
        for run, own in overlapping_runs(examples, _CHUNK_TOKENS):
            source = self.source(examples[run])
            if head.reads_states:
                source.hold_states()
            yield order[run], own, source

    def _tag(self, source: Source, schema: Schema | None) -> list[Prediction]:
        tagger = self.network.tagger
        types = schema.coverage.spans if schema else tagger.inventory.spans
        found: dict[int, Prediction] = {}
        for group in by_length(source.lengths, 4 * piece_budget()):
            tagged = in_halves(lambda some: tagger.tag(Batch(source, some), types), group)
            found |= zip(group, tagged, strict=True)
        return [found[index] for index in range(len(found))]

    def _with_links(
        self, source: Source, tagged: Sequence[Prediction], schema: Schema | None
    ) -> list[Prediction]:
        examples = [
            Example(replace(example.sentence, labels=prediction.labels), example.tokens)
            for example, prediction in zip(source.examples, tagged, strict=True)
        ]
        predictions = []
        links = self._links(replace(source, examples=examples), schema, "usual")
        for prediction, own in zip(tagged, links, strict=True):
            kept = tuple(
                link for link in own.relations if _with_its_spans(link) > _WORTH_SUGGESTING
            )
            labels = Labels(prediction.labels.spans, kept)
            predictions.append(replace(prediction, labels=labels, relation_doubt=own.doubt))
        return predictions

    @torch.no_grad()
    def _relations(
        self, sentences: Sequence[Sentence], schema: Schema | None, candidates: Candidates
    ) -> list[Relation]:
        if not self.network.inventory.relations:
            return []
        found = []
        for _, own, source in self._chunks(sentences, self.network.linker):
            links = self._links(source, schema, candidates)
            for index in own:
                sentence = source.examples[index].sentence
                start, end = sentence.start, sentence.end
                found += [link for link in links[index].relations if link.head.within(start, end)]
        scale = self.calibration.relations
        return [replace(link, confidence=scale(link.confidence)) for link in found]

    def _links(self, source: Source, schema: Schema | None, candidates: Candidates) -> list[Links]:
        found: list[Links] = []
        types = self.network.inventory.relations
        for run, own in overlapping_runs(source.examples, 2 * piece_budget()):
            batch = Batch(source, range(run.start, run.stop))
            scores = self.network.linker.score(batch, candidates)
            links = choose_links(scores, len(batch.indices), types, schema, candidates)
            found += links[own.start : own.stop]
        return found


def load(folder: Path, cache: Path | None = None, renames: Renames | None = None) -> Model:
    """`renames` lead from the names that the types had in training to those that they have now."""
    network, encoder, owns_encoder, calibration = read_model(folder, renames or Renames())
    return Model(network, encoder, owns_encoder, cache, calibration)


def _with_its_spans(link: Relation) -> float:
    """The chance that a relation is right, and both of its spans too."""
    return (link.confidence or 0) * (link.head.confidence or 0) * (link.tail.confidence or 0)
