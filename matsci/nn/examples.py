"""Sentences as the heads read them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from matsci.annotations import Range
from matsci.documents import Sentence
from matsci.nn.lattice import Ints
from matsci.text.tokens import tokenize


@dataclass(frozen=True)
class Example:
    """A sentence with its tokens. A blank sentence has one empty token."""

    sentence: Sentence
    tokens: Sequence[Range]

    @classmethod
    def of(cls, sentence: Sentence) -> "Example":
        tokens = tokenize(sentence.text, sentence.start)
        return cls(sentence, tokens or [(sentence.start, sentence.start)])

    @cached_property
    def words(self) -> list[str]:
        text, offset = self.sentence.text, self.sentence.start
        return [text[start - offset : end - offset] for start, end in self.tokens]

    @cached_property
    def spacing(self) -> Ints:
        """For each token, 1 if it touches the one before, plus 2 if it touches the one after."""
        edges = np.array(self.tokens)
        touches = edges[1:, 0] == edges[:-1, 1]
        return np.append(0, touches) + 2 * np.append(touches, 0)

    def covering(self, start: int, end: int) -> slice:
        """The tokens that a range of the document overlaps."""
        first = bisect_right(self.tokens, start, key=lambda token: token[1])
        return slice(first, bisect_left(self.tokens, end, key=lambda token: token[0]))

    def precedes(self, other: "Example") -> bool:
        mine, theirs = self.sentence, other.sentence
        return mine.document == theirs.document and mine.position + 1 == theirs.position


def by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group indices by length, so that each group, once padded, holds at most `budget` items."""
    group: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[index] > budget:
            yield group
            group = []
        group.append(index)
    if group:
        yield group


def in_reading_order(sentences: Sequence[Sentence]) -> list[int]:
    """The places of the sentences, sorted so that neighbours stand together."""
    keys = [(sentence.document, sentence.position) for sentence in sentences]
    return sorted(range(len(keys)), key=keys.__getitem__)


def overlapping_runs(examples: Sequence[Example], budget: int) -> Iterator[tuple[slice, range]]:
    """Runs of about `budget` tokens, widened so that no sentence is parted from a neighbour.

    Each comes with the places within it that are its own, and no other run's.
    """
    start = size = 0
    for end, example in enumerate(examples, 1):
        size += len(example.tokens)
        if size >= budget or end == len(examples):
            before = start > 0 and examples[start - 1].precedes(examples[start])
            after = end < len(examples) and example.precedes(examples[end])
            yield slice(start - before, end + after), range(before, before + end - start)
            start, size = end, 0
