"""Whether a new model should take over from the one that serves."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from matsci.annotations import Labels
from matsci.documents import Sentence
from matsci.matching import Outcome, match_relations, match_spans

_Match = Callable[[Sequence[Sentence], Sequence[Labels]], Iterator[Outcome]]

_ENOUGH_SENTENCES = 5
_NOISE = 2.0
"""A drop of more than this many standard errors is real."""
_SLIGHT = 0.005
"""A drop in F1 below this is not worth keeping a model that has seen fewer corrections."""


@dataclass(frozen=True, slots=True)
class Verdict:
    serves: bool
    reason: str


@dataclass(frozen=True, slots=True)
class _Change:
    layer: str
    before: float
    after: float
    noise: float

    @property
    def worse(self) -> bool:
        return self.before - self.after > max(self.noise, _SLIGHT)

    def __str__(self) -> str:
        return f"{self.layer} F1 went from {100 * self.before:.1f} to {100 * self.after:.1f}"


def judge(
    dev: Sequence[Sentence], current: Sequence[Labels] | None, candidate: Sequence[Labels]
) -> Verdict:
    """Compare both models' labels for the same dev sentences."""
    if current is None:
        return Verdict(True, "It serves: there is no earlier model to compare it with.")
    if len(dev) < _ENOUGH_SENTENCES:
        return Verdict(
            True,
            f"It serves as the newest model: comparing takes {_ENOUGH_SENTENCES} labelled dev "
            f"sentences, and there are {len(dev)}.",
        )
    layers: dict[str, _Match] = {"span": match_spans, "relation": match_relations}
    changes = [
        _compare(layer, _tally(match, dev, current), _tally(match, dev, candidate))
        for layer, match in layers.items()
        if layer == "span" or any(sentence.labels.relations for sentence in dev)
    ]
    where = f"on {len(dev):,} dev sentences"
    if worse := next((change for change in changes if change.worse), None):
        chance = f"chance explains up to {100 * worse.noise:.1f} points"
        return Verdict(False, f"It does not serve: {where}, {worse}, and {chance}.")
    dips = any(change.after < change.before for change in changes)
    ending = ", a drop small enough to be chance." if dips else "."
    return Verdict(True, f"It serves: {where}, {' and '.join(map(str, changes))}{ending}")


def _tally(match: _Match, dev: Sequence[Sentence], labels: Sequence[Labels]) -> list[list[int]]:
    """Each sentence's share of F1's numerator and denominator."""
    shares = [[0, 0] for _ in dev]
    for outcome in match(dev, labels):
        shares[outcome.sentence][0] += 2 * (outcome.kind == "tp")
        shares[outcome.sentence][1] += 1 + (outcome.kind == "tp")
    return shares


def _compare(layer: str, old: list[list[int]], new: list[list[int]]) -> _Change:
    """The standard error is paired by sentence, so what both models get wrong cancels out."""
    (before, old_pulls), (after, new_pulls) = _f1_and_pulls(old), _f1_and_pulls(new)
    variance = sum((a - b) ** 2 for a, b in zip(old_pulls, new_pulls, strict=True))
    return _Change(layer, before, after, _NOISE * math.sqrt(variance * len(old) / (len(old) - 1)))


def _f1_and_pulls(shares: list[list[int]]) -> tuple[float, list[float]]:
    """F1, and how far each sentence moves it."""
    total = max(sum(below for _, below in shares), 1)
    f1 = sum(above for above, _ in shares) / total
    return f1, [(above - f1 * below) / total for above, below in shares]
