"""The two interfaces that every recipe's heads follow: a tagger and a linker."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from torch import Tensor, nn

from matsci.annotations import Span
from matsci.nn.batches import Batch
from matsci.nn.examples import Example
from matsci.nn.inventory import Inventory
from matsci.nn.lattice import Floats
from matsci.nn.pairs import Candidates, Nodes, Pairing, Pairs, Window, windows_of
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
    def __init__(self, inventory: Inventory, encoder: Any) -> None:
        super().__init__(inventory, encoder)
        self.pairing = Pairing(inventory)

    @property
    def own_encoder(self) -> nn.Module | None:
        """A pretrained encoder that is a part of this head, and is tuned with it."""
        return None

    def score(self, batch: Batch, candidates: Candidates) -> PairScores:
        """Score pairs of the examples' own spans, within sentences and between neighbours."""
        nodes = [self.pairing.nodes(example) for example in batch.examples]
        windows = {
            window: self.pairing.pairs([nodes[index] for index in window], candidates)
            for window in windows_of(batch.examples)
        }
        spans, sentences = [], []
        for window, pairs in windows.items():
            ends = [(span, index) for index in window for span in nodes[index].spans]
            for head, tail in zip(pairs.heads.tolist(), pairs.tails.tolist(), strict=True):
                spans.append((ends[head][0], ends[tail][0]))
                sentences.append((ends[head][1], ends[tail][1]))
        chances = self.chances(batch, nodes, windows) if spans else np.zeros((0, 0))
        return PairScores(spans, sentences, chances)

    @abstractmethod
    def chances(
        self, batch: Batch, nodes: Sequence[Nodes], windows: Mapping[Window, Pairs]
    ) -> Floats:
        """[pairs, 1 + relation types], for the windows' pairs in turn."""
