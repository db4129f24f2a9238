"""Tagging with a BIO-constrained CRF, whatever gives the scores beneath it."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from matsci.annotations import Labels, Span
from matsci.nn.batches import Batch
from matsci.nn.crf import FORBIDDEN, BioCrf, as_floats, likely_spans
from matsci.nn.examples import Example
from matsci.nn.heads import Lesson, Tagger
from matsci.nn.inventory import Inventory
from matsci.nn.lattice import Lattice, firsts, solve, two_best
from matsci.predictions import Doubt, Prediction
from matsci.text.bio import flatten

_WORTH_SUGGESTING = 0.4
_NEGLIGIBLE = 1e-3


class CrfTagger(Tagger):
    """A subclass's `forward` takes a batch and gives emission scores [N, K]."""

    def __init__(self, inventory: Inventory, encoder: Any) -> None:
        super().__init__(inventory, encoder)
        self.crf = BioCrf(len(inventory.spans))

    def lesson(self, examples: Sequence[Example]) -> Lesson:
        targets = [allowed_tags(example, self.inventory.spans) for example in examples]
        return Lesson(
            [len(target) for target in targets],
            lambda batch: self.loss(batch, torch.cat([targets[i] for i in batch.indices])),
        )

    def loss(self, batch: Batch, allowed: Tensor) -> Tensor:
        return self.crf.loss(self(batch), allowed, batch.lengths)

    def tag(self, batch: Batch, types: Collection[str]) -> list[Prediction]:
        scores, lengths = self(batch), batch.lengths
        for index, kind in enumerate(self.inventory.spans):
            if kind not in types:
                scores[:, 2 * index + 1 : 2 * index + 3] = FORBIDDEN
        emissions = as_floats(self.crf.with_ends(scores, lengths))
        transitions = as_floats(self.crf.transitions)
        lattice = solve(emissions, transitions, lengths)
        tags = self.crf.best_tags(scores, lengths)
        best, second = np.minimum(
            two_best(emissions, transitions, lengths, tags) - lattice.log_partition, 0
        )
        entropy = lattice.entropy(emissions, transitions)
        doubts = np.split(1 - lattice.marginals[np.arange(len(tags)), tags], firsts(lengths)[1:])
        return [
            Prediction(
                Labels(_without_overlaps(spans)),
                log_probability=float(best[row]),
                margin=max(float(np.exp(best[row]) - np.exp(second[row])), 0.0),
                entropy=float(entropy[row]),
                doubts=tuple(doubts[row].clip(0, 1).tolist()),
            )
            for row, spans in enumerate(self._spans(batch, lattice, _WORTH_SUGGESTING))
        ]

    def doubts(self, batch: Batch) -> list[list[Doubt]]:
        emissions = as_floats(self.crf.with_ends(self(batch), batch.lengths))
        lattice = solve(emissions, as_floats(self.crf.transitions), batch.lengths)
        outside = np.split(lattice.marginals[:, 0], firsts(batch.lengths)[1:])
        likely = self._spans(batch, lattice, _NEGLIGIBLE)
        return [
            [_doubt(span, example, likely[row], outside[row]) for span in own]
            for row, example in enumerate(batch.examples)
            for own in [flatten(example.sentence.labels.spans)]
        ]

    def _spans(self, batch: Batch, lattice: Lattice, floor: float) -> list[list[Span]]:
        """Each sentence's spans with a chance above `floor`, the likeliest first."""
        tokens = [(row, *t) for row, example in enumerate(batch.examples) for t in example.tokens]
        found: list[list[Span]] = [[] for _ in batch.examples]
        for first, last, kind, chance in sorted(likely_spans(lattice, floor), key=lambda s: -s[3]):
            (row, start, _), end = tokens[first], tokens[last][2]
            if start < end:
                found[row].append(Span(start, end, self.inventory.spans[kind], confidence=chance))
        return found


def _without_overlaps(spans: Sequence[Span]) -> tuple[Span, ...]:
    """The likeliest spans need fewer fixes than those of the likeliest path."""
    kept: list[Span] = []
    taken: set[int] = set()
    for span in spans:
        if taken.isdisjoint(range(span.start, span.end)):
            taken.update(range(span.start, span.end))
            kept.append(span)
    return tuple(sorted(kept))


def _doubt(span: Span, example: Example, likely: Sequence[Span], outside: np.ndarray) -> Doubt:
    place = example.covering(span.start, span.end)
    near = [other for other in likely if other.overlaps(span.start, span.end)]
    # An edge inside a token is the nearest that the tagger can come.
    same = [s for s in near if (s.label, example.covering(s.start, s.end)) == (span.label, place)]
    chance = (same[0].confidence or 0.0) if same else 0.0
    nothing = float(outside[place].min(initial=1.0))
    other = next((other for other in near if other not in same), None)
    if other and other.confidence and other.confidence > nothing:
        return Doubt(span, chance, other, other.confidence)
    return Doubt(span, chance, None, nothing)


def allowed_tags(example: Example, types: Sequence[str]) -> Tensor:
    """The tags [tokens, K] that the labels do not rule out."""
    sentence = example.sentence
    begin = {kind: 2 * index + 1 for index, kind in enumerate(types)}
    allowed = np.zeros((len(example.tokens), 2 * len(types) + 1), bool)
    allowed[:, 0] = True
    for kind in begin.keys() - sentence.coverage.spans:
        allowed[:, begin[kind] : begin[kind] + 2] = True
    # Every span starts as unknown. Those that BIO can hold are then pinned down.
    marked = [piece for span in sentence.labels.spans for piece in span.ranges]
    for start, end in (*sentence.unknown, *marked):
        allowed[example.covering(start, end)] = True
    for span in flatten(sentence.labels.spans):
        place = example.covering(span.start, span.end)
        tokens = example.tokens[place]
        fits = tokens and span.start <= tokens[0][0] and tokens[-1][1] <= span.end
        if fits and span.label in begin:
            allowed[place] = False
            allowed[place.start, begin[span.label]] = True
            allowed[place.start + 1 : place.stop, begin[span.label] + 1] = True
    return torch.from_numpy(allowed)
