"""Layers that both heads use. Sentences lie end to end, N tokens in all."""

from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from matsci.nn.batches import Batch
from matsci.nn.crf import FORBIDDEN
from matsci.nn.lattice import Ints, firsts

_NOISE = 1 << 21


class Dropout(nn.Module):
    """Dropout that slices one long mask: on a CPU, drawing masks costs more than the layers."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, values: Tensor) -> Tensor:
        count = values.numel()
        if not self.training or count > _NOISE // 2 or not values.is_cpu:
            return nn.functional.dropout(values, self.rate, self.training)
        start = int(torch.randint(_NOISE - count, ()))
        return values * _mask(self.rate)[start : start + count].view(values.shape)


@cache
def _mask(rate: float) -> Tensor:
    return (torch.rand(_NOISE, generator=torch.Generator().manual_seed(0)) >= rate) / (1 - rate)


class Words(nn.Module):
    """One vector for each token, from the encoder's states and the word's spelling."""

    def __init__(self, states: int, traits: int, width: int, spelling: int) -> None:
        super().__init__()
        self.width = width + spelling
        self.drop = Dropout(0.2)
        self.project = nn.Linear(states, width)
        self.traits = nn.EmbeddingBag(traits, spelling, mode="sum", padding_idx=0)
        self.spacing = nn.Embedding(4, spelling)
        nn.init.zeros_(self.traits.weight)
        nn.init.zeros_(self.spacing.weight)

    def forward(self, batch: Batch) -> Tensor:
        traits = batch.traits
        if self.training:
            # Hidden traits teach the head what to do with a word that it has never seen.
            traits = traits * (torch.rand(traits.shape, device=traits.device) > 0.2)
        spacing = np.concatenate([example.spacing for example in batch.examples])
        spelling = self.traits(traits) + self.spacing(torch.as_tensor(spacing).to(traits))
        # Scaled down, these two learn more slowly than the layers above, and overfit less.
        return torch.cat([0.15 * self.project(self.drop(batch.states)), 0.5 * spelling], 1)


class BiLstm(nn.Module):
    """Two one-way LSTMs over padded rows, several times faster on a CPU than a packed one."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.width = 2 * width
        self.ahead, self.back = nn.LSTM(inputs, width), nn.LSTM(inputs, width)

    def forward(self, values: Tensor, lengths: Ints) -> Tensor:
        rows = np.repeat(np.arange(len(lengths)), lengths)
        steps = np.arange(len(rows)) - firsts(lengths)[rows]
        halves = []
        for lstm, order in ((self.ahead, steps), (self.back, lengths[rows] - 1 - steps)):
            places = torch.as_tensor(order * len(lengths) + rows, device=values.device)
            padded = values.new_zeros(lengths.max() * len(lengths), values.shape[1])
            padded = padded.index_copy(0, places, values).unflatten(0, (-1, len(lengths)))
            halves.append(lstm(padded)[0].flatten(0, 1).index_select(0, places))
        return torch.cat(halves, 1)


def with_neighbours(values: Tensor, lengths: Ints) -> Tensor:
    """Each row [N, D] between the ones before and after it in its sentence: [N, 3D]."""
    inner = np.ones((len(values), 1), np.float32)
    inner[firsts(lengths)] = 0
    mask = torch.as_tensor(inner, device=values.device)
    return torch.cat([values.roll(1, 0) * mask, values, (values * mask).roll(-1, 0)], 1)


def partial_cross_entropy(scores: Tensor, allowed: Tensor) -> Tensor:
    """Minus the log chance that each row's class is among those allowed, summed."""
    kept = scores.masked_fill(~allowed.to(scores.device), FORBIDDEN)
    return (scores.logsumexp(-1) - kept.logsumexp(-1)).sum()
