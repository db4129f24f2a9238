"""The default relation head: it scores every candidate pair from one pass over the sentence."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from matsci.nn.crf import FORBIDDEN, as_floats
from matsci.nn.examples import Batch, Example
from matsci.nn.heads import Axes, Inventory, Linker, Objective, PairScores
from matsci.nn.lattice import Ints, firsts
from matsci.nn.layers import BiLstm, Dropout, Words, H, with_neighbours
from matsci.nn.pairs import CUES, Nodes, Pairing, Pairs

Window = tuple[int, ...]
"""One sentence, or two neighbours, by their places in a list."""


class PairLinker(Linker):
    """A batch has N tokens, S spans and P pairs, and there are C classes with "no relation"."""

    run = 4

    def __init__(self, inventory: Inventory, states: int) -> None:
        super().__init__(inventory, states)
        kinds, classes, width = len(inventory.spans) + 1, len(inventory.relations) + 1, H["lp"]
        self.pairing = Pairing(inventory)
        self.drop = Dropout(H["ldrop"])
        self.words = Words(states, len(inventory.traits) + 1, H["lw"], H["ls"])
        self.marks = nn.Embedding(kinds + 1, 32)
        self.kinds = nn.Embedding(kinds, 32)
        self.context = BiLstm(self.words.width + 32, H["ll"]) if H["ltok"] else nn.Linear(3 * (self.words.width + 32), 2 * H["ll"])
        self.span = nn.Linear(4 * H["ll"] + 32, 128)
        self.order = BiLstm(128, 64)
        self.ends = nn.Linear(128, 2 * width)
        self.cues = nn.EmbeddingBag(CUES, width, mode="sum")
        nn.init.normal_(self.cues.weight, std=0.1)
        self.guess = nn.Linear(width, classes)
        self.rivals = nn.Parameter(torch.randn(classes, 4, width) * 0.1)
        self.rethink = nn.Linear(width, width)
        self.decide = nn.Linear(width, classes)

    def forward(
        self, batch: Batch, nodes: Sequence[Nodes], windows: Sequence[Window], pairs: Sequence[Pairs]
    ) -> tuple[Tensor, Tensor]:
        """Class scores [P, C]: a first guess, and a decision that weighs each pair's rivals."""

        def tensor(values: Ints) -> Tensor:
            return torch.as_tensor(values, device=batch.states.device)

        counts = np.array([len(sentence.spans) for sentence in nodes])
        sizes = [len(some.heads) for some in pairs]
        offsets = np.repeat(firsts(counts)[[window[0] for window in windows]], sizes)
        heads = np.concatenate([some.heads for some in pairs]) + offsets
        tails = np.concatenate([some.tails for some in pairs]) + offsets
        as_head, as_tail = self.ends(self.drop(self._spans(batch, nodes))).chunk(2, 1)
        cues = self.cues(tensor(np.concatenate([some.cues for some in pairs])))
        a, b = as_head.index_select(0, tensor(heads)), as_tail.index_select(0, tensor(tails))
        hidden = self.drop((a + b + cues + (a * b * H["mul"] if H.get("mul") else 0)).relu())
        guess = self.guess(hidden)
        if not H["second"]:
            return guess, guess
        # Rivals come from the pair's own window, so no other sentence in the batch sways it.
        crosses = np.repeat([len(window) - 1 for window in windows], sizes)
        head_slot = tensor(3 * heads + crosses * (1 + (heads < tails)))
        tail_slot = tensor(3 * tails + crosses * (1 + (tails < heads)))
        chances = guess.softmax(1) * (torch.arange(guess.shape[1], device=guess.device) > 0)
        empty = chances.new_zeros(3 * counts.sum(), chances.shape[1])
        out, into = empty.index_add(0, head_slot, chances), empty.index_add(0, tail_slot, chances)
        others = [out[head_slot] - chances, into[tail_slot] - chances, into[head_slot], out[tail_slot]]
        rivals = torch.stack(others, 2).flatten(1) @ self.rivals.flatten(0, 1)
        return guess, guess + self.decide((self.rethink(hidden) + rivals).relu())

    def _spans(self, batch: Batch, nodes: Sequence[Nodes]) -> Tensor:
        """One vector for each span [S, D], read with every span's type marked on its tokens."""
        starts = firsts(batch.lengths)
        first = np.concatenate([n.first + start for n, start in zip(nodes, starts, strict=True)])
        last = np.concatenate([n.last + start for n, start in zip(nodes, starts, strict=True)])
        kinds = np.concatenate([sentence.kinds for sentence in nodes])
        marks = np.zeros(len(batch.states), np.int64)
        for start, end, kind in zip(first, last, kinds, strict=True):
            marks[start : end + 1] = kind + 1
        device = batch.states.device
        marked = [self.drop(self.words(batch)), self.marks(torch.as_tensor(marks, device=device))]
        x = torch.cat(marked, 1)
        tokens = self.context(x, batch.lengths) if H["ltok"] else self.context(with_neighbours(x, batch.lengths)).relu()
        edges = tokens.index_select(0, torch.as_tensor(np.stack([first, last], 1).ravel(), device=device))
        spans = self.span(torch.cat([self.drop(edges.view(len(first), -1)), self.kinds(torch.as_tensor(kinds, device=device))], 1))
        if H["lspan"]:
            spans = spans + self.order(spans, np.array([len(sentence.spans) for sentence in nodes]))
        return spans

    def objective(self, examples: Sequence[Example]) -> Objective:
        nodes = [self.pairing.nodes(example) for example in examples]
        targets: dict[Window, tuple[Pairs, Tensor]] = {}
        for window in _windows(examples):
            sentences = [nodes[index] for index in window]
            pairs = self.pairing.pairs(sentences)
            allowed = self.pairing.allowed(sentences, pairs)
            if not allowed.all():
                targets[window] = pairs, torch.from_numpy(allowed)

        def loss(batch: Batch) -> Tensor:
            known = {
                window: target
                for window in _windows(batch.examples)
                if (target := targets.get(tuple(batch.indices[place] for place in window)))
            }
            if not known:
                return batch.states.new_zeros(())
            pairs, allowed = zip(*known.values(), strict=True)
            both = torch.stack(self(batch, [nodes[i] for i in batch.indices], list(known), pairs))
            kept = both.masked_fill(~torch.cat(allowed).to(both.device), FORBIDDEN)
            return (both.logsumexp(2) - kept.logsumexp(2)).sum() / 2

        return loss

    def axes(self) -> Axes:
        kinds, classes = [None, *self.inventory.spans], [None, *self.inventory.relations]
        by_class = ("guess.weight", "guess.bias", "rivals", "decide.weight", "decide.bias")
        return dict.fromkeys(by_class, (classes,)) | {
            "kinds.weight": (kinds,),
            "marks.weight": ([0, *kinds],),
            "words.traits.weight": ([None, *self.inventory.traits],),
        }

    def score(self, batch: Batch, every_pair: bool) -> PairScores:
        nodes = [self.pairing.nodes(example) for example in batch.examples]
        windows = list(_windows(batch.examples))
        pairs = [self.pairing.pairs([nodes[i] for i in window], every_pair) for window in windows]
        spans, sentences = [], []
        for window, some in zip(windows, pairs, strict=True):
            ends = [(span, index) for index in window for span in nodes[index].spans]
            for head, tail in zip(some.heads.tolist(), some.tails.tolist(), strict=True):
                spans.append((ends[head][0], ends[tail][0]))
                sentences.append((ends[head][1], ends[tail][1]))
        if not spans:
            return PairScores([], [], np.zeros((0, len(self.inventory.relations) + 1)))
        scores = self(batch, nodes, windows, pairs)[1]
        return PairScores(spans, sentences, as_floats(scores.softmax(1)))


def _windows(examples: Sequence[Example]) -> Iterator[Window]:
    for index, example in enumerate(examples):
        yield (index,)
        if index + 1 < len(examples) and example.precedes(examples[index + 1]):
            yield index, index + 1
