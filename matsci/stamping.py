"""Whether suggestions are being waved through.

Dev and test sentences are drawn at random, and some are shown without their suggestions. If
curators check what they are shown, the suggestions match the saved labels equally well either way.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from matsci.annotations import Labels

LEAST_SENTENCES = 10
_Z_FOR_ALL = 1.96
# Naming one of many curators takes stronger evidence: 99.5%, not 95%.
_Z_FOR_ONE = 2.81


@dataclass(frozen=True)
class Trial:
    """One sentence: the suggestions made for it, whether they were shown, and what was saved."""

    curator: str
    aided: bool
    suggested: Labels
    saved: Labels


@dataclass(frozen=True)
class Group:
    """The suggested spans' F1 against the saved ones, and the variance of that estimate."""

    sentences: int
    f1: float
    variance: float


@dataclass(frozen=True)
class Stamping:
    """That of one `curator` or, where there is none, of everybody."""

    curator: str | None
    aided: Group
    unaided: Group

    @property
    def gap(self) -> float:
        return self.aided.f1 - self.unaided.f1

    @property
    def margin(self) -> float:
        """Half the width of the gap's interval."""
        z = _Z_FOR_ALL if self.curator is None else _Z_FOR_ONE
        return z * math.sqrt(self.aided.variance + self.unaided.variance)

    @property
    def verdict(self) -> Literal["too few", "signs", "no sign"]:
        if min(self.aided.sentences, self.unaided.sentences) < LEAST_SENTENCES:
            return "too few"
        return "signs" if self.gap > self.margin else "no sign"


def compare(trials: Sequence[Trial]) -> list[Stamping]:
    """Everybody together, and then each curator."""
    found = []
    for curator in (None, *sorted({trial.curator for trial in trials})):
        own = [trial for trial in trials if curator in (None, trial.curator)]
        aided, unaided = ([t for t in own if t.aided == shown] for shown in (True, False))
        found.append(Stamping(curator, _group(aided), _group(unaided)))
    return found


def _group(trials: Sequence[Trial]) -> Group:
    sides = [(set(trial.suggested.spans), set(trial.saved.spans)) for trial in trials]
    counts = [(2 * len(one & other), len(one) + len(other)) for one, other in sides]
    total = sum(size for _, size in counts)
    if not total:
        return Group(len(trials), 1.0, 0.0)
    f1 = sum(hits for hits, _ in counts) / total
    # F1 is a ratio of sums over sentences. Errors cluster, so the sentence is the unit.
    spread = sum((hits - f1 * size) ** 2 for hits, size in counts)
    return Group(len(trials), f1, spread * len(trials) / max(len(trials) - 1, 1) / total**2)
