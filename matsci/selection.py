"""Strategies for choosing which sentences to label next. A higher score is asked first."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from matsci.documents import Sentence
from matsci.predictions import Prediction
from matsci.worth import Background, Choice, by_worth

_Rank = Callable[[Sequence[Sentence], Sequence[Prediction], Background, int], list[Choice]]

_LEAST = 1e-9


@dataclass(frozen=True, slots=True)
class Strategy:
    """`rank` takes sentences, their predictions, the background and a seed.

    A strategy `compares` if a sentence's score depends on which others are ranked with it.
    """

    description: str
    rank: _Rank
    compares: bool = False


def _each(score: Callable[[Prediction], float], reason: str) -> _Rank:
    """A strategy that looks at one prediction at a time."""
    return lambda _sentences, predictions, _background, _seed: [
        Choice(value, reason.format(value)) for value in map(score, predictions)
    ]


def _at_random(
    sentences: Sequence[Sentence], _: Sequence[Prediction], __: Background, seed: int
) -> list[Choice]:
    chance = random.Random(seed)
    return [Choice(chance.random(), "Drawn at random.") for _ in sentences]


STRATEGIES: dict[str, Strategy] = {
    "default": Strategy(
        "The most to learn for the least reading, without repeats or junk, and a few at random.",
        by_worth,
        compares=True,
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


class Ranker:
    """Ranks a pool one chunk at a time. Scores are positive, and comparable between chunks.

    The leaders so far are ranked again with each chunk. Otherwise the head of the queue could fill
    with copies of one sentence, each the best of its own chunk.
    """

    CHUNK = 1000
    SAMPLE = 5000
    _LEADERS = 200

    def __init__(self, strategy: str, background: Background, seed: int) -> None:
        self._strategy, self._background, self._seed = STRATEGIES[strategy], background, seed
        self._leaders: dict[int, tuple[Sentence, Prediction]] = {}

    def add(
        self, chunk: Mapping[int, Sentence], predictions: Sequence[Prediction]
    ) -> list[tuple[int, Prediction, Choice]]:
        """The choices for a chunk, by its keys, and new ones for some earlier sentences."""
        new = zip(chunk.values(), predictions, strict=True)
        entries = self._leaders | dict(zip(chunk, new, strict=True))
        sentences, said = zip(*entries.values(), strict=True)
        found = self._strategy.rank(sentences, said, self._background, self._seed)
        choices = [Choice(max(each.score, _LEAST), each.reason) for each in found]
        ranked = list(zip(entries, said, choices, strict=True))
        self._seed += 1_000_003
        if self._strategy.compares:
            best = sorted(ranked, key=lambda each: -each[2].score)[: self._LEADERS]
            self._leaders = {key: entries[key] for key, _, _ in best}
        return ranked
