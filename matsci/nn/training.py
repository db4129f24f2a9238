"""Training a model by a recipe."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import nn

from matsci.documents import Sentence
from matsci.errors import UserError
from matsci.matching import judged_spans, match_relations, match_spans
from matsci.nn import resuming
from matsci.nn.batches import Batch, Source
from matsci.nn.calibration import Calibration, Scaling
from matsci.nn.encoders import Encoder, shared_encoder
from matsci.nn.examples import Example, in_reading_order
from matsci.nn.heads import Head, Lesson
from matsci.nn.inventory import Inventory
from matsci.nn.loop import Progress, Task, fit, portion
from matsci.nn.measuring import related
from matsci.nn.model import Model
from matsci.nn.network import Network, inherit
from matsci.nn.vectors import WordVectors, learn_vectors, read_vectors
from matsci.recipes import Recipe, Schedule
from matsci.scoring import Layer

_CALIBRATION_SENTENCES = 300
_BASE_WIDTH = 768


def train(
    sentences: Sequence[Sentence],
    dev: Sequence[Sentence] = (),
    *,
    recipe: Recipe,
    encoder: str,
    cache: Path | None = None,
    seed: int = 0,
    start_from: Model | None = None,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
    vectors: Path | None = None,
    texts: Sequence[str] = (),
) -> Model:
    """Train on `sentences`. `dev` calibrates confidences, and picks an epoch if the recipe does.

    Heads begin from those of `start_from` where that has the same encoder. A slow recipe keeps its
    state in the `checkpoint` folder, and carries on from there. A recipe on word vectors reads
    them from the `vectors` file, or else learns them from the sentences and the other `texts`.
    """
    if not sentences:
        raise UserError("No training sentence is labelled yet. Label a few, or import labels.")
    examples = [Example.of(sentences[place]) for place in in_reading_order(sentences)]
    if vectors and not recipe.vectors:
        raise UserError(f"The {recipe.name} recipe reads an encoder, and takes no word vectors.")
    reader: Encoder | WordVectors
    if vectors:
        reader = read_vectors(vectors)
    elif recipe.vectors:
        texts = sorted({*(sentence.text for sentence in sentences), *texts})
        reader = learn_vectors(texts, seed, portion(progress, 0.0, 0.02))
    else:
        reader = Encoder(encoder, whole=True) if recipe.tunes_encoder else shared_encoder(encoder)
    if start_from and start_from.encoder.fingerprint() != reader.fingerprint():
        start_from = None
    inventory = (start_from.network.inventory if start_from else Inventory()).extended(examples)
    checkpoint = checkpoint if recipe.slow else None
    if checkpoint:
        settings = f"{recipe} {reader.fingerprint()} {seed}"
        inventory = resuming.claim(checkpoint, settings, sentences, inventory)
    torch.manual_seed(seed)
    network = Network(recipe.tagger.head, recipe.linker.head, inventory, reader)
    model = Model(network, reader, recipe.tunes_encoder or recipe.vectors, cache)
    _Course(model, examples, dev, seed, checkpoint).follow(
        recipe, start_from, portion(progress, 0.02, 0.97)
    )
    if progress:
        progress(0.97, "Calibrating confidences")
    return _calibrated(model, dev[:_CALIBRATION_SENTENCES])


@dataclass
class _Course:
    """The stages of one training."""

    model: Model
    examples: Sequence[Example]
    dev: Sequence[Sentence]
    seed: int
    checkpoint: Path | None
    _held: Source | None = None

    def follow(self, recipe: Recipe, parent: Model | None, progress: Progress | None) -> None:
        network, start = self.model.network, 0.0
        tagging, linking = recipe.tagger.schedule, recipe.linker.schedule
        if parent and inherit(network.tagger, parent.network.tagger):
            tagging = _gentler(tagging)
        if parent and inherit(network.linker, parent.network.linker):
            linking = _gentler(linking)
        stages: list[tuple[Callable[[Schedule, Progress | None], None], Schedule]] = []
        stages += [(self._tagger, tagging)]
        stages += [(self._linker, linking)] if network.inventory.relations else []
        stages += [(self._both, recipe.tuning)] if recipe.tuning else []
        costs = [20 if schedule.encoder_rate else 1 for _, schedule in stages]
        for (stage, schedule), cost in zip(stages, costs, strict=True):
            stage(schedule, portion(progress, start, start + cost / sum(costs)))
            start += cost / sum(costs)

    def _tagger(self, schedule: Schedule, progress: Progress | None) -> None:
        def score() -> float:
            found = replace(self.model, cache=None).predict(self.dev, relations=False)
            return Layer.of(match_spans(self.dev, [each.labels for each in found])).micro.f1

        tagger = self.model.network.tagger
        encoder = self.model.encoder if schedule.encoder_rate else None
        self._fit("spans", [tagger], encoder, score, schedule, progress)

    def _linker(self, schedule: Schedule, progress: Progress | None) -> None:
        def score() -> float:
            return Layer.of(match_relations(self.dev, related(self.model, self.dev))).micro.f1

        linker = self.model.network.linker
        self._fit("relations", [linker], linker.own_encoder, score, schedule, progress)

    def _both(self, schedule: Schedule, progress: Progress | None) -> None:
        network, encoder = self.model.network, self.model.encoder
        assert isinstance(encoder, Encoder)
        # The rate is set for a base-size encoder. A narrower one wants far larger steps.
        rate = schedule.encoder_rate * (_BASE_WIDTH / encoder.hidden) ** 2
        schedule = replace(schedule, encoder_rate=min(rate, schedule.rate))
        self._fit("both", [network.tagger, network.linker], encoder, None, schedule, progress)

    def _fit(
        self,
        stage: str,
        heads: Sequence[Head],
        tuned: nn.Module | None,
        score: Callable[[], float] | None,
        schedule: Schedule,
        progress: Progress | None,
    ) -> None:
        lessons: list[Lesson] = [each for h in heads if (each := h.lesson(self.examples)).lengths]
        if not lessons:
            return
        if tuned or self._held is None:
            # A new model looks the encoder's fingerprint up afresh, since it may have been tuned.
            source = replace(self.model).source(self.examples, labelled=True)
            self._held = None if tuned else source
            if not tuned:
                source.hold_states(portion(progress, 0.0, 0.3))
                progress = portion(progress, 0.3, 1.0)
        else:
            source = self._held

        def loss(indices: Sequence[int]) -> torch.Tensor:
            batch = Batch(source, indices)
            return torch.stack([lesson.loss(batch) for lesson in lessons]).sum()

        task = Task(
            "Tuning the encoder" if stage == "both" else f"Learning {stage}",
            nn.ModuleList([*heads, *([tuned] if tuned is self.model.encoder else [])]),
            lessons[0].lengths,
            loss,
            tuned,
            score if self.dev else None,
            max(lesson.run for lesson in lessons),
        )
        path = self.checkpoint / f"{stage}.safetensors" if self.checkpoint else None
        fit(task, schedule, self.seed, path, progress)


def _gentler(schedule: Schedule) -> Schedule:
    """For a head that already knows much, which a few sentences must not make it forget."""
    return replace(schedule, rate=schedule.rate / 4, epochs=schedule.epochs / 2)


def _calibrated(model: Model, dev: Sequence[Sentence]) -> Model:
    plain = Scaling(1.0, 0.0)
    predictions = replace(model, calibration=Calibration(plain, plain)).predict(dev)
    spans: list[tuple[float, bool]] = []
    links: list[tuple[float, bool]] = []
    for sentence, prediction in zip(dev, predictions, strict=True):
        gold = sentence.labels
        for span in sorted(judged_spans(sentence, prediction.labels)):
            spans.append((span.confidence or 0, span in gold.spans))
        for link in prediction.labels.relations or ():
            covered = gold.relations is not None and link.label in sentence.coverage.relations
            if covered and link.head in gold.spans and link.tail in gold.spans:
                ends = (link.head.confidence or 1) * (link.tail.confidence or 1)
                links.append(((link.confidence or 0) / ends, link in (gold.relations or ())))
    return replace(model, calibration=Calibration(_fitted(spans), _fitted(links)))


def _fitted(outcomes: Sequence[tuple[float, bool]]) -> Scaling:
    return Scaling().fitted(*zip(*outcomes, strict=True)) if outcomes else Scaling()
