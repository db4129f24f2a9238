"""The default strategy: what a sentence would teach, against the time that it takes to read."""

from collections.abc import Sequence
from dataclasses import dataclass

from matsci.documents import Sentence
from matsci.predictions import Prediction


@dataclass(frozen=True, slots=True)
class Choice:
    score: float
    reason: str


def by_worth(
    sentences: Sequence[Sentence],
    predictions: Sequence[Prediction],
    labelled: Sequence[Sentence],
    seed: int,
) -> list[Choice]:
    errors = [sum(each.doubts) + each.relation_doubt for each in predictions]
    return [
        Choice(count / (len(each.doubts) + 5), f"About {count:.1f} errors are expected.")
        for count, each in zip(errors, predictions, strict=True)
    ]
