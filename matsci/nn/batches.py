"""Sentences with all that the heads read from them, worked out when first asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from matsci.nn.cache import StateCache
from matsci.nn.devices import device_name, piece_budget
from matsci.nn.encoders import Encoder, Reading
from matsci.nn.examples import Example, by_length
from matsci.nn.lattice import Ints
from matsci.nn.traits import Vocabulary
from matsci.nn.vectors import WordVectors
from matsci.progress import Progress

_HELD_BYTES = 1_500_000_000


@dataclass
class Source:
    """A list of examples to draw batches from."""

    examples: Sequence[Example]
    encoder: Encoder | WordVectors
    vocabulary: Vocabulary
    cache: StateCache | None
    labelled: bool = False
    _states: dict[int, Tensor] = field(default_factory=dict)
    _traits: dict[int, Ints] = field(default_factory=dict)

    @cached_property
    def lengths(self) -> list[int]:
        return [len(example.tokens) for example in self.examples]

    def hold_states(self, progress: Progress | None = None) -> None:
        """Encode in order of length, as far as memory allows. The rest are read batch by batch."""
        room, done, total = _HELD_BYTES // (2 * self.encoder.width), 0, sum(self.lengths)
        self._states = {}
        for group in by_length(self.lengths, 4 * piece_budget()):
            if progress:
                progress(done / total, f"Reading {len(self.examples):,} sentences")
            done += sum(self.lengths[index] for index in group)
            if done <= room:
                self._states |= zip(group, self._encode(group), strict=True)

    def states(self, indices: Sequence[int]) -> list[Tensor]:
        missing = [index for index in indices if index not in self._states]
        fresh = dict(zip(missing, self._encode(missing), strict=True)) if missing else {}
        return [fresh[index] if index in fresh else self._states[index] for index in indices]

    def traits(self, index: int) -> Ints:
        if index not in self._traits:
            self._traits[index] = self.vocabulary.rows(self.examples[index].words)
        return self._traits[index]

    def _encode(self, indices: Sequence[int]) -> list[Tensor]:
        texts = [self.examples[index].sentence.text for index in indices]
        found = {
            text: torch.frombuffer(bytearray(body), dtype=torch.half).view(-1, self.encoder.width)
            for text, body in (self.cache.get(texts) if self.cache else {}).items()
        }
        new = {t: self.examples[i] for t, i in zip(texts, indices, strict=True) if t not in found}
        if new:
            found |= zip(new, self.encoder.states(list(new.values())), strict=True)
            if self.cache:
                self.cache.put({text: found[text].numpy().tobytes() for text in new}, self.labelled)
        return [found[text] for text in texts]


@dataclass(frozen=True)
class Batch:
    """Some of a source's examples, end to end: N tokens in all."""

    source: Source
    indices: Sequence[int]

    @cached_property
    def examples(self) -> list[Example]:
        return [self.source.examples[index] for index in self.indices]

    @cached_property
    def lengths(self) -> Ints:
        return np.array([self.source.lengths[index] for index in self.indices])

    @cached_property
    def reading(self) -> Reading:
        return self.source.encoder(self.examples)

    @cached_property
    def states(self) -> Tensor:
        """[N, encoder width]. Gradients reach an encoder that is being tuned."""
        if self.source.encoder.training:
            return self.reading.states
        return torch.cat(self.source.states(self.indices)).to(device_name()).float()

    @cached_property
    def traits(self) -> Tensor:
        """[N, traits of a word]"""
        rows = np.concatenate([self.source.traits(index) for index in self.indices])
        return torch.as_tensor(rows, device=device_name())
