"""pytorch-crf's CRF, constrained to valid BIO, and taught from partly known tags.

Tag 0 is O. Type i has the tags 2i + 1 (B) and 2i + 2 (I).
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF

from matsci.nn.lattice import Floats, Ints, Lattice, firsts, solve

FORBIDDEN = -10_000.0


class BioCrf(CRF):
    """Sentences lie end to end, so emissions are [N, K] with `lengths` [B] beside them."""

    def __init__(self, types: int) -> None:
        super().__init__(2 * types + 1, batch_first=True)
        # No path takes these, so they get no gradient and stay as they are.
        with torch.no_grad():
            for inside in range(2, self.num_tags, 2):
                self.start_transitions[inside] = self.transitions[:, inside] = FORBIDDEN
                self.transitions[inside - 1 : inside + 1, inside] = 0

    def loss(self, emissions: Tensor, allowed: Tensor, lengths: Ints) -> Tensor:
        """Minus the log probability of the paths that keep to `allowed` [N, K], summed."""
        return _Loss.apply(self.with_ends(emissions, lengths), self.transitions, allowed, lengths)

    def best_tags(self, emissions: Tensor, lengths: Ints) -> Ints:
        padded = pad_sequence(list(emissions.split(lengths.tolist())), batch_first=True)
        mask = torch.as_tensor(np.arange(lengths.max()) < lengths[:, None], device=padded.device)
        return np.concatenate(self.decode(padded, mask))

    def with_ends(self, emissions: Tensor, lengths: Ints) -> Tensor:
        first = torch.as_tensor(firsts(lengths), device=emissions.device)
        last = torch.as_tensor(np.cumsum(lengths) - 1, device=emissions.device)
        started = emissions.index_add(0, first, self.start_transitions.expand(len(first), -1))
        return started.index_add(0, last, self.end_transitions.expand(len(last), -1))


def likely_spans(lattice: Lattice, floor: float) -> Iterator[tuple[int, int, int, float]]:
    """Each span with a chance above `floor`, as (first token, last token, type, chance)."""
    begins = np.arange(1, len(lattice.weights), 2)
    end = np.zeros((1, len(begins)))
    second = np.concatenate([lattice.follows(begins, begins + 1), end])
    later = np.concatenate([lattice.follows(begins + 1, begins + 1), end])
    for first, kind in np.argwhere(lattice.marginals[:, begins] > floor).tolist():
        last, reached = first, lattice.marginals[first, begins[kind]]
        while reached > floor:
            goes_on = (second if last == first else later)[last + 1, kind]
            if reached * (1 - goes_on) > floor:
                yield first, last, kind, float(reached * (1 - goes_on))
            last, reached = last + 1, reached * goes_on


def as_floats(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().numpy().astype(np.float64)


class _Loss(torch.autograd.Function):
    """The gradient is the expected counts over all paths, less those over the allowed paths."""

    @staticmethod
    def forward(
        ctx: Any, emissions: Tensor, transitions: Tensor, allowed: Tensor, lengths: Ints
    ) -> Tensor:
        free = as_floats(emissions)
        both = np.concatenate([free, np.where(allowed.numpy(), free, -np.inf)])
        lattice = solve(both, as_floats(transitions), np.tile(lengths, 2))
        signs = np.repeat([1.0, -1.0], len(lengths))
        ctx.save_for_backward(
            emissions.new_tensor(lattice.marginals[: len(free)] - lattice.marginals[len(free) :]),
            emissions.new_tensor(lattice.transition_counts(signs)),
        )
        return emissions.new_tensor(lattice.log_partition @ signs)

    @staticmethod
    def backward(ctx: Any, *outer: Tensor) -> tuple[Tensor | None, ...]:
        emissions, transitions = ctx.saved_tensors
        return outer[0] * emissions, outer[0] * transitions, None, None
