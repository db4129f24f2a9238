"""Comparing recipes and encoders over seeds, folds and learning rates."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from statistics import fmean, stdev
from typing import Literal

from matsci.annotations import Labels
from matsci.documents import Coverage, Sentence, Split
from matsci.errors import UserError
from matsci.recipes import RECIPES, Part, Recipe, Schedule

Task = Literal["all", "spans", "pairs"]
"""Spans and relations from raw text; spans alone; or naming the type of each gold pair."""

Figures = dict[str, float]
"""The first is the one that picks the learning rate."""


@dataclass(frozen=True)
class Plan:
    """`rates` are the encoder's, in recipes that tune one. `epochs` and `max_steps` replace those
    of a recipe's slow parts, and `sentences` trains on a random sample. `ignored` span types are
    learnt but not scored."""

    recipes: tuple[str, ...] = ("quick",)
    encoders: tuple[str, ...] = ()
    rates: tuple[float, ...] = ()
    seeds: int = 3
    folds: int = 1
    task: Task = "all"
    epochs: float | None = None
    max_steps: int | None = None
    sentences: int | None = None
    ignored: tuple[str, ...] = ()


@dataclass(frozen=True)
class Setting:
    recipe: str
    encoder: str
    rate: float | None


@dataclass(frozen=True)
class Trial:
    setting: Setting
    recipe: Recipe
    seed: int
    train: Sequence[Sentence]
    dev: Sequence[Sentence]
    test: Sequence[Sentence]


@dataclass(frozen=True)
class Result:
    """A split with no labelled sentences has no figures."""

    setting: Setting
    dev: Figures
    test: Figures
    seconds: float


@dataclass(frozen=True)
class Spread:
    """`deviation` is the sample's standard deviation, and None for a single run."""

    mean: float
    deviation: float | None

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread":
        return cls(fmean(values), stdev(values) if len(values) > 1 else None)


@dataclass(frozen=True)
class Row:
    """It is `chosen` unless another rate did better on dev with the same recipe and encoder."""

    setting: Setting
    runs: int
    dev: dict[str, Spread]
    test: dict[str, Spread]
    seconds: float
    chosen: bool = True


def trials(plan: Plan, splits: Mapping[Split, Sequence[Sentence]]) -> Iterator[Trial]:
    own = {split: [_for_task(s, plan.task) for s in some] for split, some in splits.items()}
    folds = list(_folds(own["train"], own["dev"], plan.folds))
    if not own["test"] and not folds[0][1]:
        raise UserError("No dev or test sentence is labelled yet. Label some, or use folds.")
    if len(plan.rates) > 1 and not folds[0][1]:
        raise UserError("Choosing a learning rate takes labelled dev sentences, or folds.")
    if plan.task == "pairs" and not any(sentence.labels.relations for sentence in own["train"]):
        raise UserError("No training sentence has a relation, so there are no pairs to learn from.")
    for name in plan.recipes:
        recipe = RECIPES[name]
        encoders = ("word vectors",) if recipe.vectors else plan.encoders
        rates = plan.rates if plan.rates and recipe.slow and not recipe.vectors else (None,)
        for encoder, rate, (train, dev), seed in product(encoders, rates, folds, range(plan.seeds)):
            if plan.sentences and plan.sentences < len(train):
                train = random.Random(seed).sample(train, plan.sentences)
            setting = Setting(name, encoder, rate)
            yield Trial(setting, _adjusted(recipe, plan, rate), seed, train, dev, own["test"])


def summarise(results: Sequence[Result]) -> list[Row]:
    rows = []
    for setting in dict.fromkeys(result.setting for result in results):
        own = [result for result in results if result.setting == setting]
        dev, test = _spreads([each.dev for each in own]), _spreads([each.test for each in own])
        rows.append(Row(setting, len(own), dev, test, fmean(each.seconds for each in own)))

    def best(row: Row) -> Row:
        rivals = [
            each for each in rows if replace(each.setting, rate=row.setting.rate) == row.setting
        ]
        return max(rivals, key=lambda each: [spread.mean for spread in each.dev.values()])

    return [replace(row, chosen=best(row) is row) for row in rows]


def _spreads(runs: Sequence[Figures]) -> dict[str, Spread]:
    names = dict.fromkeys(name for figures in runs for name in figures)
    return {name: Spread.of([each[name] for each in runs if name in each]) for name in names}


def _folds(
    train: list[Sentence], dev: list[Sentence], count: int
) -> Iterator[tuple[list[Sentence], list[Sentence]]]:
    """Fold k takes every count-th document by name as its dev, from the k-th on."""
    if count == 1:
        yield train, dev
        return
    both = [*train, *dev]
    names = sorted({sentence.document for sentence in both})
    if len(names) < count:
        raise UserError(
            f"{count} folds take {count} labelled documents, and there are {len(names)}."
        )
    for fold in range(count):
        held = set(names[fold::count])
        yield [s for s in both if s.document not in held], [s for s in both if s.document in held]


def _for_task(sentence: Sentence, task: Task) -> Sentence:
    if task == "spans":
        return replace(sentence, labels=Labels(sentence.labels.spans))
    if task == "pairs":  # An unlinked pair is then unknown, so "no relation" is never learnt.
        return replace(sentence, coverage=Coverage(sentence.coverage.spans))
    return sentence


def _adjusted(recipe: Recipe, plan: Plan, rate: float | None) -> Recipe:
    def adjust(schedule: Schedule) -> Schedule:
        if not schedule.encoder_rate and not schedule.keep_best:
            return schedule
        return replace(
            schedule,
            encoder_rate=rate or schedule.encoder_rate,
            exact=bool(rate),
            epochs=plan.epochs or schedule.epochs,
            max_steps=plan.max_steps or schedule.max_steps,
        )

    tagging = adjust(recipe.tagger.schedule)
    if plan.task == "pairs" and not recipe.tunes_encoder:
        tagging = replace(tagging, max_steps=0)
    return replace(
        recipe,
        tagger=Part(recipe.tagger.head, tagging),
        linker=Part(recipe.linker.head, adjust(recipe.linker.schedule)),
        tuning=recipe.tuning and adjust(recipe.tuning),
    )
