"""Exact inference over every tag sequence of a batch of sentences.

This is numpy, on scaled probabilities: a step is then one small matrix product, which is far
quicker than log-sum-exp under autograd. Sentences lie end to end: N tokens in all, K tags.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

_TINY = 1e-300


@dataclass(frozen=True)
class Lattice:
    """The posterior of a linear-chain CRF. Build it with `solve`."""

    lengths: Ints  # [B]
    weights: Floats  # [K, K], the exponent of the transition scores
    log_partition: Floats  # [B]
    marginals: Floats  # [N, K]
    before: Floats  # [N, K], the forward message out of the previous token; 0 at a first token
    after: Floats  # [N, K], the backward message out of this token

    def transition_counts(self, signs: Floats) -> Floats:
        """How often each transition is expected, summed over sentences times `signs`: [K, K]."""
        return (self.before.T * np.repeat(signs, self.lengths)) @ self.after * self.weights

    def entropy(self, emissions: Floats, transitions: Floats) -> Floats:
        """The entropy of each sentence's distribution over paths: [B]."""
        moves = self.before @ (self.weights * transitions) * self.after
        expected = (self.marginals * emissions + moves).sum(1)
        return np.maximum(self.log_partition - np.add.reduceat(expected, firsts(self.lengths)), 0)

    def follows(self, tags: Ints, next_tags: Ints) -> Floats:
        """The chance of next_tags[i] at each token, given tags[i] at the one before: [N, len]."""
        total = self.after @ self.weights[tags].T
        chance = self.weights[tags, next_tags] * self.after[:, next_tags] / (total + _TINY)
        chance[firsts(self.lengths)] = 0
        return chance


def firsts(lengths: Ints) -> Ints:
    """The index of each sentence's first token."""
    return np.cumsum(lengths) - lengths


def solve(emissions: Floats, transitions: Floats, lengths: Ints) -> Lattice:
    """Run forward-backward. `emissions` [N, K] include the start and end scores."""
    rows, steps, back_steps = _positions(lengths)
    peaks = emissions.max(1, keepdims=True)
    local, weights = np.exp(emissions - peaks), np.exp(transitions)
    # Both directions run at once, the second over reversed sentences: [T, 2, B, K].
    messages = np.ones((lengths.max(), 2, len(lengths), len(weights)))
    messages[steps, 0, rows] = messages[back_steps, 1, rows] = local
    both = np.stack([weights, weights.T])
    scales = np.empty((*messages.shape[:3], 1))
    for step, message in enumerate(messages):
        if step:
            message *= messages[step - 1] @ both
        scales[step] = message.sum(2, keepdims=True) + _TINY
        message /= scales[step]
    first = steps == 0
    before, after = messages[steps - 1, 0, rows], messages[back_steps, 1, rows]
    before[first] = 0
    marginals = np.where(first[:, None], 1, before @ weights) * after
    totals = marginals.sum(1, keepdims=True) + _TINY
    logs = np.log(scales[steps, 0, rows, 0]) + peaks[:, 0]
    log_partition = np.add.reduceat(logs, firsts(lengths))
    return Lattice(lengths, weights, log_partition, marginals / totals, before / totals, after)


def two_best(emissions: Floats, transitions: Floats, lengths: Ints, best: Ints) -> Floats:
    """The scores [2, B] of the best path, whose tags are `best` [N], and of the runner-up."""
    rows, steps, back_steps = _positions(lengths)
    reach = np.zeros((lengths.max(), 2, len(lengths), len(transitions)), np.float32)
    reach[steps, 0, rows] = reach[back_steps, 1, rows] = emissions
    both = np.stack([transitions, transitions.T]).astype(np.float32)[:, None]
    for step in range(1, len(reach)):
        reach[step] += (reach[step - 1][..., None] + both).max(2)
    # The runner-up is the best path through any tag that the winner does not take.
    through = reach[steps, 0, rows] + reach[back_steps, 1, rows] - emissions
    winner = np.maximum.reduceat(through.max(1), firsts(lengths))
    through[np.arange(len(best)), best] = -np.inf
    return np.stack([winner, np.maximum.reduceat(through.max(1), firsts(lengths))])


def _positions(lengths: Ints) -> tuple[Ints, Ints, Ints]:
    """Each token's sentence, and its place from the front and from the back."""
    rows = np.repeat(np.arange(len(lengths)), lengths)
    steps = np.arange(len(rows)) - firsts(lengths)[rows]
    return rows, steps, lengths[rows] - 1 - steps
