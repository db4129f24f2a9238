"""The default tagger: a BiLSTM and a BIO-constrained CRF over the encoder's states."""

from collections.abc import Collection, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from matsci.annotations import Labels, Span
from matsci.nn.crf import FORBIDDEN, BioCrf, as_floats, likely_spans
from matsci.nn.examples import Batch, Example
from matsci.nn.heads import Axes, Inventory, Objective, Tagger
from matsci.nn.lattice import Lattice, firsts, solve, two_best
from matsci.nn.layers import BiLstm, Dropout, Words, H, with_neighbours
from matsci.predictions import Prediction
from matsci.text.bio import flatten


class CrfTagger(Tagger):
    def __init__(self, inventory: Inventory, states: int) -> None:
        super().__init__(inventory, states)
        self.words = Words(states, len(inventory.traits) + 1, H["width"], H["spell"])
        self.drop = Dropout(H["drop"])
        self.context = nn.Linear(3 * self.words.width, 2 * H["lstm"]) if H["conv"] else BiLstm(self.words.width, H["lstm"])
        self.crf = BioCrf(len(inventory.spans))
        self.emit = nn.Linear(self.words.width + 2 * H["lstm"], self.crf.num_tags)

    def forward(self, batch: Batch) -> Tensor:
        """Emission scores [N, K]."""
        words = self.drop(self.words(batch))
        context = self.context(with_neighbours(words, batch.lengths)).relu() if H["conv"] else self.context(words, batch.lengths)
        return self.emit(torch.cat([words * H.get("skip", 1), self.drop(context)], 1))

    def objective(self, examples: Sequence[Example]) -> Objective:
        targets = [allowed_tags(example, self.inventory.spans) for example in examples]

        def loss(batch: Batch) -> Tensor:
            allowed = torch.cat([targets[index] for index in batch.indices])
            return self.crf.loss(self(batch), allowed, batch.lengths)

        return loss

    def axes(self) -> Axes:
        tags = ["O", *(f"{edge}-{kind}" for kind in self.inventory.spans for edge in "BI")]
        by_tag = ("emit.weight", "emit.bias", "crf.start_transitions", "crf.end_transitions")
        return dict.fromkeys(by_tag, (tags,)) | {
            "crf.transitions": (tags, tags),
            "words.traits.weight": ([None, *self.inventory.traits],),
        }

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
                Labels(tuple(sorted(spans))),
                log_probability=float(best[row]),
                margin=max(float(np.exp(best[row]) - np.exp(second[row])), 0.0),
                entropy=float(entropy[row]),
                doubts=tuple(doubts[row].clip(0, 1).tolist()),
            )
            for row, spans in enumerate(self._spans(batch, lattice))
        ]

    def _spans(self, batch: Batch, lattice: Lattice) -> list[list[Span]]:
        """The likeliest spans that do not overlap. They need fewer fixes than the best path's."""
        tokens = [(row, *t) for row, example in enumerate(batch.examples) for t in example.tokens]
        found: list[list[Span]] = [[] for _ in batch.examples]
        taken = np.array([start == end for _, start, end in tokens])
        likely = sorted(likely_spans(lattice, H["floor"]), key=lambda span: -span[3])
        for first, last, kind, chance in likely:
            if not taken[first : last + 1].any():
                taken[first : last + 1] = True
                (row, start, _), end = tokens[first], tokens[last][2]
                found[row].append(Span(start, end, self.inventory.spans[kind], confidence=chance))
        return found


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
