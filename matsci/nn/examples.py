"""Sentences as the heads read them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from torch import Tensor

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
        return np.pad(touches, (1, 0)) + 2 * np.pad(touches, (0, 1))

    def covering(self, start: int, end: int) -> slice:
        """The tokens that a range of the document overlaps."""
        first = bisect_right(self.tokens, start, key=lambda token: token[1])
        return slice(first, bisect_left(self.tokens, end, key=lambda token: token[0]))

    def precedes(self, other: "Example") -> bool:
        mine, theirs = self.sentence, other.sentence
        return mine.document == theirs.document and mine.position + 1 == theirs.position


@dataclass(frozen=True)
class Batch:
    """Some examples, end to end: N tokens in all. `indices` say which, of a longer list."""

    indices: Sequence[int]
    examples: Sequence[Example]
    states: Tensor  # [N, encoder width]
    traits: Tensor  # [N, traits of a word]

    @cached_property
    def lengths(self) -> Ints:
        return np.array([len(example.tokens) for example in self.examples])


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
