"""The two interfaces that every recipe's heads follow: a tagger and a linker."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn

from matsci.annotations import Span
from matsci.nn.batches import Batch
from matsci.nn.examples import Example
from matsci.nn.inventory import Inventory
from matsci.nn.lattice import Floats
from matsci.predictions import Doubt, Prediction

Axes = Mapping[str, tuple[Sequence[Hashable], ...]]
"""For a parameter, what each index along its first axes stands for."""


@dataclass(frozen=True)
class Lesson:
    """The lengths of the items that a head learns from, and their summed loss in a batch.

    The items are the examples, unless the head reads nothing but the batch's `indices`.
    `run` is how many neighbouring items it likes to see together.
    """

    lengths: Sequence[int]
    loss: Callable[[Batch], Tensor]
    run: int = 1


@dataclass(frozen=True)
class PairScores:
    """`chances` [pairs, 1 + relation types] start with that of "no relation".

    `sentences` holds the places in the batch of each pair's head and tail.
    """

    spans: Sequence[tuple[Span, Span]]
    sentences: Sequence[tuple[int, int]]
    chances: Floats


class Head(nn.Module, ABC):
    reads_states = True
    """Whether it reads `Batch.states`, which can then be worked out beforehand."""

    def __init__(self, inventory: Inventory, encoder: Any) -> None:
        super().__init__()
        self.inventory = inventory

    @abstractmethod
    def lesson(self, examples: Sequence[Example]) -> Lesson:
        """Work out the targets once. Batches then say which items they hold."""

    def axes(self) -> Axes:
        """The parameters that are laid out by the inventory, so that another can inherit them."""
        return {}


class Tagger(Head):
    @abstractmethod
    def tag(self, batch: Batch, types: Collection[str]) -> list[Prediction]:
        """Each sentence's spans of these types, with the tagger's own, uncalibrated chances."""

    @abstractmethod
    def doubts(self, batch: Batch) -> list[list[Doubt]]:
        """What it makes of each sentence's own spans."""


class Linker(Head):
    @abstractmethod
    def score(self, batch: Batch, every_pair: bool) -> PairScores:
        """Score pairs of the examples' own spans, within sentences and between neighbours.

        Unless `every_pair`, only the kinds of pair in the inventory are scored.
        """
