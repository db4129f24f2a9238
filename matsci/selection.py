"""Strategies for choosing which sentences to label next. A higher score is asked first."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matsci.documents import Sentence
from matsci.predictions import Prediction
from matsci.worth import Choice, by_worth

_Rank = Callable[[Sequence[Sentence], Sequence[Prediction], Sequence[Sentence], int], list[Choice]]

_LEAST = 1e-9


@dataclass(frozen=True, slots=True)
class Strategy:
    """`rank` takes sentences, their predictions, the labelled sentences and a seed."""

    description: str
    rank: _Rank


def _each(score: Callable[[Prediction], float], reason: str) -> _Rank:
    """A strategy that looks at one prediction at a time."""
    return lambda _sentences, predictions, _labelled, _seed: [
        Choice(value, reason.format(value)) for value in map(score, predictions)
    ]


def _at_random(
    sentences: Sequence[Sentence], _: Sequence[Prediction], __: Sequence[Sentence], seed: int
) -> list[Choice]:
    chance = random.Random(seed)
    return [Choice(chance.random(), "Drawn at random.") for _ in sentences]


STRATEGIES: dict[str, Strategy] = {
    "default": Strategy(
        "The most to learn for the least reading, without repeats or junk, and a few at random.",
        by_worth,
    ),
    "random": Strategy("A random order: the one to compare the others with.", _at_random),
    "least-confidence": Strategy(
        "The sentences whose best tagging is the least likely. It favours long ones.",
        _each(
            lambda each: -math.expm1(each.log_probability),
            "The model gives a {:.0%} chance that some tag is wrong.",
        ),
    ),
    "margin": Strategy(
        "The sentences whose two best taggings are the closest.",
        _each(lambda each: 1 - each.margin, "The model is torn between two taggings."),
    ),
    "entropy": Strategy(
        "The sentences with the most taggings in play.",
        _each(lambda each: each.entropy, "Many taggings are plausible (entropy {:.1f})."),
    ),
    "mnlp": Strategy(
        "Least confidence for each token, so that length does not count.",
        _each(
            lambda each: -each.log_probability / max(len(each.doubts), 1),
            "The model is unsure of this sentence, for its length.",
        ),
    ),
}


def rank(
    strategy: str,
    sentences: Sequence[Sentence],
    predictions: Sequence[Prediction],
    labelled: Sequence[Sentence],
    seed: int,
) -> list[Choice]:
    """A choice for each sentence. Scores are positive, and comparable between calls."""
    choices = STRATEGIES[strategy].rank(sentences, predictions, labelled, seed)
    return [Choice(max(choice.score, _LEAST), choice.reason) for choice in choices]
