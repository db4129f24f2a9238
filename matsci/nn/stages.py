"""The stages of one training: the tagger, the linker, and then both with the encoder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import nn

from matsci.documents import Sentence
from matsci.matching import match_relations, match_spans
from matsci.nn.batches import Batch, Source
from matsci.nn.encoders import Encoder
from matsci.nn.examples import Example
from matsci.nn.heads import Head
from matsci.nn.loop import Task, fit
from matsci.nn.measuring import related
from matsci.nn.model import Model
from matsci.nn.network import inherit
from matsci.progress import Progress, portion
from matsci.recipes import Recipe, Schedule
from matsci.scoring import Layer


@dataclass(frozen=True)
class _Stage:
    """`tuned` is an encoder that learns with the heads, and `score` rates them on dev."""

    title: str
    heads: Sequence[Head]
    schedule: Schedule
    tuned: nn.Module | None
    score: Callable[[], float] | None = None


@dataclass
class Stages:
    model: Model
    examples: Sequence[Example]
    dev: Sequence[Sentence]
    seed: int
    checkpoint: Path | None
    _frozen: Source | None = None

    def follow(self, recipe: Recipe, parent: Model | None, progress: Progress | None) -> None:
        stages, start = self._stages(recipe, parent), 0.0
        costs = [20 if stage.tuned else 1 for stage in stages]
        for number, (stage, cost) in enumerate(zip(stages, costs, strict=True)):
            path = self.checkpoint / f"{number}.safetensors" if self.checkpoint else None
            self._fit(stage, path, portion(progress, start, start + cost / sum(costs)))
            start += cost / sum(costs)

    def _stages(self, recipe: Recipe, parent: Model | None) -> list[_Stage]:
        tagger, linker = self.model.network.tagger, self.model.network.linker
        tagging, linking = recipe.tagger.schedule, recipe.linker.schedule
        if parent:
            now, before = self.model.network.inventory, parent.network.inventory
            if inherit(tagger, parent.network.tagger):
                tagging = _gentler(tagging, now.spans != before.spans)
            if before.relations and inherit(linker, parent.network.linker):
                linking = _gentler(linking, now.pairs != before.pairs)
        encoder = self.model.encoder
        tuned = encoder if tagging.encoder_rate else None
        stages = [_Stage("Learning spans", [tagger], tagging, tuned, self._span_f1)]
        if linker.inventory.relations:
            own = linker.own_encoder
            stages.append(_Stage("Learning relations", [linker], linking, own, self._relation_f1))
        if recipe.tuning:
            stages.append(_Stage("Tuning the encoder", [tagger, linker], recipe.tuning, encoder))
        if isinstance(encoder, Encoder):
            return [replace(s, schedule=s.schedule.for_width(encoder.hidden)) for s in stages]
        return stages

    def _fit(self, stage: _Stage, checkpoint: Path | None, progress: Progress | None) -> None:
        lessons = [each for head in stage.heads if (each := head.lesson(self.examples)).lengths]
        if not lessons:
            return
        source = self._frozen or self.model.source(self.examples, labelled=True)
        if not stage.tuned and not self._frozen:
            source.hold_states(portion(progress, 0.0, 0.3))
            progress = portion(progress, 0.3, 1.0)
        self._frozen = None if stage.tuned else source

        def loss(indices: Sequence[int]) -> torch.Tensor:
            batch = Batch(source, indices)
            return torch.stack([lesson.loss(batch) for lesson in lessons]).sum()

        shared = [self.model.encoder] if stage.tuned is self.model.encoder else []
        module = nn.ModuleList([*stage.heads, *shared])
        score, run = stage.score if self.dev else None, max(lesson.run for lesson in lessons)
        task = Task(stage.title, module, lessons[0].lengths, loss, stage.tuned, score, run)
        fit(task, stage.schedule, self.seed, checkpoint, progress)

    def _span_f1(self) -> float:
        found = self.model.uncalibrated(self.dev, relations=False)
        return Layer.of(match_spans(self.dev, [each.labels for each in found])).micro.f1

    def _relation_f1(self) -> float:
        return Layer.of(match_relations(self.dev, related(self.model, self.dev))).micro.f1


def _gentler(schedule: Schedule, has_new_types: bool) -> Schedule:
    """For a head that already knows much, which a few sentences must not make it forget."""
    extra = schedule.extra_steps if has_new_types else schedule.extra_steps // 6
    return replace(schedule, rate=schedule.rate / 4, epochs=schedule.epochs / 2, extra_steps=extra)
