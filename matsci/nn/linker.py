"""The default relation head: it scores every candidate pair from one pass over the sentence."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from matsci.nn.batches import Batch
from matsci.nn.crf import as_floats
from matsci.nn.devices import on_device
from matsci.nn.encoders import Encoder
from matsci.nn.examples import Example
from matsci.nn.heads import Axes, Lesson, Linker
from matsci.nn.inventory import Inventory
from matsci.nn.lattice import Floats, firsts
from matsci.nn.layers import BiLstm, Dropout, Words, partial_cross_entropy
from matsci.nn.pairs import CUES, Nodes, Pairs, Window, windows_of

_WIDTH = 96


class PairLinker(Linker):
    """A batch has N tokens, S spans and P pairs, and there are C classes with "no relation"."""

    def __init__(self, inventory: Inventory, encoder: Encoder) -> None:
        super().__init__(inventory, encoder)
        kinds, classes = len(inventory.spans) + 1, len(inventory.relations) + 1
        self.drop = Dropout(0.2)
        self.words = Words(encoder.width, len(inventory.traits) + 1, 64, 32)
        self.marks = nn.Embedding(kinds + 1, 32)
        self.kinds = nn.Embedding(kinds, 32)
        self.context = BiLstm(self.words.width + 32, 64)
        self.ends = nn.Linear(2 * self.context.width + 32, 2 * _WIDTH)
        self.cues = nn.EmbeddingBag(CUES, _WIDTH, mode="sum")
        nn.init.normal_(self.cues.weight, std=0.1)
        self.guess = nn.Linear(_WIDTH, classes)
        self.rivals = nn.Parameter(torch.randn(classes, 4, _WIDTH) * 0.1)
        self.rethink = nn.Linear(_WIDTH, _WIDTH)
        self.decide = nn.Linear(_WIDTH, classes)

    def forward(
        self, batch: Batch, nodes: Sequence[Nodes], windows: Mapping[Window, Pairs]
    ) -> tuple[Tensor, Tensor]:
        """Class scores [P, C]: a first guess, and a decision that weighs each pair's rivals."""
        counts = np.array([len(sentence.spans) for sentence in nodes])
        pairs = windows.values()
        sizes = [len(some.heads) for some in pairs]
        offsets = np.repeat(firsts(counts)[[window[0] for window in windows]], sizes)
        heads = np.concatenate([some.heads for some in pairs]) + offsets
        tails = np.concatenate([some.tails for some in pairs]) + offsets
        as_head, as_tail = self.ends(self._spans(batch, nodes)).chunk(2, 1)
        hidden = self.cues(on_device(np.concatenate([some.cues for some in pairs])))
        hidden = hidden + as_head.index_select(0, on_device(heads))
        hidden = self.drop((hidden + as_tail.index_select(0, on_device(tails))).relu())
        guess = self.guess(hidden)
        # Rivals come from the pair's own window, so no other sentence in the batch sways it.
        crosses = np.repeat([len(window) - 1 for window in windows], sizes)
        head_slot = on_device(3 * heads + crosses * (1 + (heads < tails)))
        tail_slot = on_device(3 * tails + crosses * (1 + (tails < heads)))
        chances = guess.softmax(1) * (torch.arange(guess.shape[1], device=guess.device) > 0)
        empty = chances.new_zeros(3 * counts.sum(), chances.shape[1])
        out, into = empty.index_add(0, head_slot, chances), empty.index_add(0, tail_slot, chances)
        others = [
            out.index_select(0, head_slot) - chances,
            into.index_select(0, tail_slot) - chances,
            into.index_select(0, head_slot),
            out.index_select(0, tail_slot),
        ]
        rivals = torch.stack(others, 2).flatten(1) @ self.rivals.flatten(0, 1)
        return guess, guess + self.decide((self.rethink(hidden) + rivals).relu())

    def _spans(self, batch: Batch, nodes: Sequence[Nodes]) -> Tensor:
        """One vector for each span [S, D], read with every span's type marked on its tokens."""
        starts = firsts(batch.lengths)
        first = np.concatenate([n.first + start for n, start in zip(nodes, starts, strict=True)])
        last = np.concatenate([n.last + start for n, start in zip(nodes, starts, strict=True)])
        kinds = np.concatenate([sentence.kinds for sentence in nodes])
        marks = np.zeros(batch.lengths.sum(), np.int64)
        for start, end, kind in zip(first, last, kinds, strict=True):
            marks[start : end + 1] = kind + 1
        marked = torch.cat([self.drop(self.words(batch)), self.marks(on_device(marks))], 1)
        tokens = self.context(marked, batch.lengths)
        edges = tokens.index_select(0, on_device(np.stack([first, last], 1).ravel()))
        return torch.cat([self.drop(edges.view(len(first), -1)), self.kinds(on_device(kinds))], 1)

    def lesson(self, examples: Sequence[Example]) -> Lesson:
        nodes = [self.pairing.nodes(example) for example in examples]
        targets = {
            window: (pairs, torch.from_numpy(allowed))
            for window, pairs, allowed in self.pairing.targets(examples)
        }

        def loss(batch: Batch) -> Tensor:
            known = {
                window: target
                for window in windows_of(batch.examples)
                if (target := targets.get(tuple(batch.indices[place] for place in window)))
            }
            if not known:
                return self.guess.bias.sum() * 0
            windows = {window: pairs for window, (pairs, _) in known.items()}
            both = torch.stack(self(batch, [nodes[index] for index in batch.indices], windows))
            return partial_cross_entropy(both, torch.cat([own for _, own in known.values()])) / 2

        lengths = [len(example.tokens) for example in examples] if targets else []
        return Lesson(lengths, loss, run=4 if any(len(window) > 1 for window in targets) else 1)

    def axes(self) -> Axes:
        kinds, classes = [None, *self.inventory.spans], [None, *self.inventory.relations]
        by_class = ("guess.weight", "guess.bias", "rivals", "decide.weight", "decide.bias")
        return dict.fromkeys(by_class, (classes,)) | {
            "kinds.weight": (kinds,),
            "marks.weight": ([0, *kinds],),
            "words.traits.weight": ([None, *self.inventory.traits],),
        }

    def chances(
        self, batch: Batch, nodes: Sequence[Nodes], windows: Mapping[Window, Pairs]
    ) -> Floats:
        return as_floats(self(batch, nodes, windows)[1].softmax(1))
