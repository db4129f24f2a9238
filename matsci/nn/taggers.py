"""The taggers: the default one, and those of the MatSciBERT and ChEMU papers."""

import zlib
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor, nn

from matsci.nn.batches import Batch
from matsci.nn.crf import FORBIDDEN
from matsci.nn.devices import on_device
from matsci.nn.encoders import Encoder
from matsci.nn.heads import Axes
from matsci.nn.inventory import Inventory
from matsci.nn.layers import BiLstm, Dropout, Words, partial_cross_entropy, with_neighbours
from matsci.nn.tagger import CrfTagger
from matsci.nn.vectors import WordVectors
from matsci.text.normalise import normalise

_HIDDEN = 192
_CHARACTERS = 512


class QuickTagger(CrfTagger):
    """One hidden layer over each word, the words beside it and the sentence as a whole.

    The encoder has already read the context. A BiLSTM here was slower and learnt less.
    """

    def __init__(self, inventory: Inventory, encoder: Encoder) -> None:
        super().__init__(inventory, encoder)
        self.words = Words(encoder.width, len(inventory.traits) + 1, 128, 48)
        self.drop = Dropout(0.3)
        self.near = nn.Linear(3 * self.words.width, _HIDDEN)
        self.whole = nn.Linear(self.words.width, _HIDDEN)
        self.by_tag = nn.Linear(self.words.width + _HIDDEN, self.crf.num_tags)
        self.by_type = nn.Linear(self.words.width + _HIDDEN, len(inventory.spans) + 1)
        self.by_edge = nn.Linear(self.words.width + _HIDDEN, 2)

    def forward(self, batch: Batch) -> Tensor:
        words, lengths = self.drop(self.words(batch)), batch.lengths
        rows = on_device(np.repeat(np.arange(len(lengths)), lengths))
        sums = words.new_zeros(len(lengths), words.shape[1]).index_add(0, rows, words)
        whole = self.whole(sums / on_device(lengths)[:, None]).index_select(0, rows)
        context = (self.near(with_neighbours(words, lengths)) + whole).relu()
        values = torch.cat([words, self.drop(context)], 1)
        # A type's B and I tags share most of their score, and so do all Bs and all Is. Each label
        # then teaches more than its own tag.
        kinds = self.by_type(values)
        inside = (kinds[:, 1:, None] + self.by_edge(values)[:, None]).flatten(1)
        return torch.cat([kinds[:, :1], inside], 1) + 0.3 * self.by_tag(values)

    def axes(self) -> Axes:
        tags = ["O", *(f"{edge}-{kind}" for kind in self.inventory.spans for edge in "BI")]
        by_tag = ("by_tag.weight", "by_tag.bias", "crf.start_transitions", "crf.end_transitions")
        return {
            **dict.fromkeys(by_tag, (tags,)),
            **dict.fromkeys(("by_type.weight", "by_type.bias"), ([None, *self.inventory.spans],)),
            "crf.transitions": (tags, tags),
            "words.traits.weight": ([None, *self.inventory.traits],),
        }


class LmCrf(CrfTagger):
    """A linear layer over the last state of each word's first piece."""

    reads_states = False

    def __init__(self, inventory: Inventory, encoder: Encoder) -> None:
        super().__init__(inventory, encoder)
        self.drop = Dropout(0.1)
        self.emit = nn.Linear(encoder.hidden, self.crf.num_tags)

    def forward(self, batch: Batch) -> Tensor:
        return self.emit(self.drop(batch.reading.top[batch.reading.is_first]))


class LmLinear(LmCrf):
    """A softmax for each word. Its CRF learns nothing, and only rules out invalid BIO."""

    def __init__(self, inventory: Inventory, encoder: Encoder) -> None:
        super().__init__(inventory, encoder)
        for scores in self.crf.requires_grad_(False).parameters():
            scores[scores > FORBIDDEN] = 0

    def loss(self, batch: Batch, allowed: Tensor) -> Tensor:
        return partial_cross_entropy(self(batch), allowed)


class LmCrfX(LmCrf):
    """Also learns to give the extra label X to a word's later pieces, and not to its first."""

    def __init__(self, inventory: Inventory, encoder: Encoder) -> None:
        super().__init__(inventory, encoder)
        self.emit_x = nn.Linear(encoder.hidden, 1)

    def loss(self, batch: Batch, allowed: Tensor) -> Tensor:
        pieces, later = self.drop(batch.reading.top), ~batch.reading.is_first
        lead = self.emit_x(pieces)[:, 0] - self.emit(pieces).logsumexp(1)
        x_loss = nn.functional.softplus(torch.where(later, -lead, lead)).sum()
        return super().loss(batch, allowed) + x_loss


class LmBiLstmCrf(CrfTagger):
    reads_states = False

    def __init__(self, inventory: Inventory, encoder: Encoder) -> None:
        super().__init__(inventory, encoder)
        self.drop = Dropout(0.2)
        self.layers = nn.ModuleList([BiLstm(encoder.hidden, 300), BiLstm(600, 300)])
        self.emit = nn.Linear(600, self.crf.num_tags)

    def forward(self, batch: Batch) -> Tensor:
        values = batch.reading.top[batch.reading.is_first]
        for layer in self.layers:
            values = layer(self.drop(values), batch.lengths)
        return self.emit(self.drop(values))


class BiLstmCrf(CrfTagger):
    """Word vectors beside the two end states of a BiLSTM over each word's characters."""

    def __init__(self, inventory: Inventory, encoder: WordVectors) -> None:
        super().__init__(inventory, encoder)
        self.characters = nn.Embedding(_CHARACTERS, 32)
        self.spelling = BiLstm(32, 48)
        self.drop = Dropout(0.3)
        self.context = BiLstm(encoder.width + self.spelling.width, 100)
        self.emit = nn.Linear(self.context.width, self.crf.num_tags)

    def forward(self, batch: Batch) -> Tensor:
        words = [word for example in batch.examples for word in example.words]
        rows = {word: row for row, word in enumerate(dict.fromkeys(words))}
        codes = [_character_codes(word) for word in rows]
        lengths, device = np.array([len(own) for own in codes]), batch.states.device
        characters = self.characters(torch.as_tensor(np.concatenate(codes), device=device))
        ahead, back = self.spelling(characters, lengths).chunk(2, 1)
        ends = torch.as_tensor(lengths.cumsum(), device=device)
        spelt = torch.cat([ahead[ends - 1], back[ends - ends.new_tensor(lengths)]], 1)
        values = torch.cat([batch.states, spelt[[rows[word] for word in words]]], 1)
        return self.emit(self.drop(self.context(self.drop(values), batch.lengths)))


@lru_cache(maxsize=100_000)
def _character_codes(word: str) -> list[int]:
    word = normalise(word if len(word) <= 16 else word[:8] + word[-8:]) or " "
    return [ord(c) if c.isascii() else zlib.crc32(c.encode()) % 384 + 128 for c in word]
