"""The two interfaces that every recipe's heads follow: a tagger and a linker."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass

from torch import Tensor, nn

from matsci.annotations import Span
from matsci.nn.examples import Batch, Example
from matsci.nn.lattice import Floats
from matsci.predictions import Prediction

Objective = Callable[[Batch], Tensor]
"""The loss of a batch, summed over its sentences."""

Axes = Mapping[str, tuple[Sequence[Hashable], ...]]
"""For a parameter, what each index along its first axes stands for."""


@dataclass(frozen=True)
class Inventory:
    """What a model has met: the types, the words' traits, and the kinds of pair that get linked.

    A kind of pair is the head's type, the tail's type, and whether they are in two sentences.
    """

    spans: tuple[str, ...]
    relations: tuple[str, ...]
    pairs: tuple[tuple[str, str, bool], ...]
    traits: tuple[int, ...]


@dataclass(frozen=True)
class PairScores:
    """`chances` [pairs, 1 + relation types] start with that of "no relation".

    `sentences` holds the places in the batch of each pair's head and tail.
    """

    spans: Sequence[tuple[Span, Span]]
    sentences: Sequence[tuple[int, int]]
    chances: Floats


class Head(nn.Module, ABC):
    """`run` is how many neighbouring sentences the head likes to see in one batch."""

    run = 1

    def __init__(self, inventory: Inventory, states: int) -> None:
        super().__init__()
        self.inventory = inventory

    @abstractmethod
    def objective(self, examples: Sequence[Example]) -> Objective:
        """Work out the targets once. Batches then say which of these examples they hold."""

    @abstractmethod
    def axes(self) -> Axes:
        """The parameters that are laid out by the inventory, so that another can inherit them."""


class Tagger(Head):
    @abstractmethod
    def tag(self, batch: Batch, types: Collection[str]) -> list[Prediction]:
        """Each sentence's spans of these types, with the tagger's own, uncalibrated chances."""


class Linker(Head):
    @abstractmethod
    def score(self, batch: Batch, every_pair: bool) -> PairScores:
        """Score pairs of the examples' own spans, within sentences and between neighbours.

        Unless `every_pair`, only the kinds of pair in the inventory are scored.
        """
