"""What a witness says of a label, and folds that keep a model from judging what it learnt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matsci.annotations import Range
from matsci.documents import Sentence

LEAST_SENTENCES = 20
"""With fewer, a model's doubts are noise."""


@dataclass(frozen=True, slots=True)
class Clue:
    """Evidence about a place in the `sentence` at this index, which has a `label` or none.

    `weight` is in log odds that the label is wrong, so it is negative for one that looks right.
    A clue against the label has a `reason`, and may name the `better` type for those very words.
    """

    sentence: int
    place: Range
    label: str | None
    weight: float
    reason: str = ""
    better: str | None = None


def folds(sentences: Sequence[Sentence], count: int) -> Iterator[tuple[list[int], list[int]]]:
    """The indices to learn from and those to judge, in turn. Equal sentences stay together."""
    numbers = {text: n for n, text in enumerate(dict.fromkeys(each.text for each in sentences))}
    if len(numbers) < LEAST_SENTENCES:
        return
    homes = [numbers[each.text] % count for each in sentences]
    for fold in range(count):
        learnt = [index for index, home in enumerate(homes) if home != fold]
        yield learnt, [index for index, home in enumerate(homes) if home == fold]
