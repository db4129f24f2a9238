"""Whether more labelling still pays, judged from how the dev score has grown."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import linear_regression

_ENOUGH_DEV = 10
_LEAST_GROWTH = 1.5
_RECENT_GROWTH = 4
_WORTHWHILE = 0.01


@dataclass(frozen=True, slots=True)
class Round:
    """One training: the sentences that it learnt from and was scored on, and its span F1."""

    sentences: int
    dev_sentences: int
    f1: float


def advise(rounds: Sequence[Round]) -> str:
    """Rounds come oldest first. F1 grows about evenly with each doubling of the labels, so the
    slope over the last two doublings says what the next one should bring."""
    scored = [each for each in rounds if each.dev_sentences >= _ENOUGH_DEV and each.sentences]
    if not scored:
        return (
            f"Keep labelling. Progress can be measured once {_ENOUGH_DEV} dev sentences are "
            "checked, and the editor mixes those in for you."
        )
    latest = scored[-1].sentences
    older = [each for each in scored if each.sentences * _RECENT_GROWTH <= latest]
    recent = older[-1:] + [each for each in scored if each not in older]
    smallest = min(each.sentences for each in recent)
    if smallest * _LEAST_GROWTH > latest:
        needed = math.ceil(smallest * _LEAST_GROWTH) - latest
        return (
            f"It is too early to see a trend. That takes about {needed:,} more training sentences."
        )
    doublings = [math.log2(each.sentences) for each in recent]
    gain = linear_regression(doublings, [each.f1 for each in recent]).slope
    if gain >= _WORTHWHILE:
        gain = min(gain, (1 - scored[-1].f1) / 2)
    if gain >= _WORTHWHILE:
        return (
            f"More labelling still pays. At the recent rate, another {latest:,} training "
            f"sentences would add about {100 * gain:.0f} points of span F1."
        )
    return (
        f"The score has levelled off: another {latest:,} training sentences would add less than "
        "a point of span F1. The deep recipe, or fixing suspect labels, may do more."
    )
