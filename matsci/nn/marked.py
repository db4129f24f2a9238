"""The papers' relation models, which run an encoder of their own once for each pair of spans."""

import copy
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from matsci.nn.batches import Batch
from matsci.nn.crf import as_floats
from matsci.nn.devices import in_halves, mixed_precision, on_device, piece_budget
from matsci.nn.encoders import Encoder, padded
from matsci.nn.examples import Example, by_length
from matsci.nn.graph import WordGraph
from matsci.nn.heads import Lesson, Linker
from matsci.nn.inventory import Inventory
from matsci.nn.lattice import Floats
from matsci.nn.layers import Dropout, partial_cross_entropy
from matsci.nn.pairs import Allowed, Nodes, Pairs, Window

_GRAPH_TOKENS = 16


@dataclass(frozen=True)
class _Pair:
    """A window's words and spans, and the two of those spans that are asked about."""

    words: Sequence[Sequence[int]]
    spans: Sequence[tuple[int, int, int]]  # first token, last token, kind
    head: int
    tail: int


_Item = tuple[_Pair, Allowed]


class _PairReader(Linker):
    """In its inputs, the id -1 - k stands for the k-th of the vectors that `_extras` gives."""

    reads_states = False

    def __init__(self, inventory: Inventory, encoder: Encoder) -> None:
        super().__init__(inventory, encoder)
        self.pieces = encoder.pieces
        self.transformer = copy.deepcopy(encoder.transformer)
        self.drop = Dropout(0.1)

    @property
    def own_encoder(self) -> nn.Module:
        return self.transformer

    @abstractmethod
    def _extras(self, ids: Tensor, embedded: Tensor) -> Tensor:
        """[rows, extras, hidden]. `embedded` is zero wherever there is no word piece."""

    def _read(self, rows: Sequence[Sequence[int]]) -> Tensor:
        """The last layer's states: [rows, longest row, hidden]."""
        framed = [[*self.pieces.opening, *row, *self.pieces.closing] for row in rows]
        ids, mask = padded(framed, self.pieces.padding)
        real = (ids >= 0)[..., None]
        embedded = self.transformer.get_input_embeddings()(ids.clamp(min=0))
        extras = self._extras(ids.clamp(min=0), embedded * real * mask[..., None])
        placed = extras.gather(1, (-1 - ids).clamp(min=0)[..., None].expand_as(embedded))
        with mixed_precision():
            inputs = torch.where(real, embedded, placed)
            return self.transformer(inputs_embeds=inputs, attention_mask=mask)[0].float()

    def _asked(self, examples: Sequence[Example], pairs: Pairs) -> Iterator[_Pair]:
        words: list[list[int]] = []
        spans: list[tuple[int, int, int]] = []
        for nodes in map(self.pairing.nodes, examples):
            columns = nodes.first + len(words), nodes.last + len(words), nodes.kinds
            spans += zip(*(column.tolist() for column in columns), strict=True)
            words += self.pieces.of(nodes.example)
        for head, tail in zip(pairs.heads.tolist(), pairs.tails.tolist(), strict=True):
            yield _Pair(words, spans, head, tail)

    def _preview(self, examples: Sequence[Example], items: Sequence[_Item]) -> None:
        """Set whatever is counted from the training set, and not learnt step by step."""

    def lesson(self, examples: Sequence[Example]) -> Lesson:
        items: list[_Item] = []
        for window, pairs, allowed in self.pairing.targets(examples):
            asked = self._asked([examples[index] for index in window], pairs)
            items += [item for item in zip(asked, allowed, strict=True) if not item[1].all()]
        self._preview(examples, items)

        def loss(batch: Batch) -> Tensor:
            pairs, allowed = zip(*(items[index] for index in batch.indices), strict=True)
            return partial_cross_entropy(self(pairs), torch.from_numpy(np.stack(allowed)))

        return Lesson([len(pair.words) for pair, _ in items], loss)

    def chances(
        self, batch: Batch, nodes: Sequence[Nodes], windows: Mapping[Window, Pairs]
    ) -> Floats:
        asked = [
            pair
            for window, pairs in windows.items()
            for pair in self._asked([batch.examples[index] for index in window], pairs)
        ]
        chances = np.zeros((len(asked), len(self.inventory.relations) + 1))
        for group in by_length([len(pair.words) for pair in asked], piece_budget()):
            pairs = [asked[index] for index in group]
            chances[group] = in_halves(lambda some: list(as_floats(self(some).softmax(1))), pairs)
        return chances


class EntityMarker(_PairReader):
    """Markers surround both spans, and the two opening markers' states go into a linear layer."""

    def __init__(self, inventory: Inventory, encoder: Encoder) -> None:
        super().__init__(inventory, encoder)
        words = self.transformer.get_input_embeddings().weight.detach()
        self.markers = nn.Parameter(torch.randn(4, words.shape[1]) * words.std().item())
        self.decide = nn.Linear(2 * encoder.hidden, len(inventory.relations) + 1)

    def forward(self, pairs: Sequence[_Pair]) -> Tensor:
        """Class scores [pairs, 1 + relation types]."""
        rows = [self._marked(pair) for pair in pairs]
        places = np.array([(row.index(-1), row.index(-3)) for row in rows])
        opening = on_device(places + len(self.pieces.opening))
        states = self._read(rows)[on_device(np.arange(len(rows))[:, None]), opening]
        return self.decide(self.drop(states.flatten(1)))

    def _marked(self, pair: _Pair) -> list[int]:
        words = [list(word) for word in pair.words]
        for span, marker in ((pair.head, -1), (pair.tail, -3)):
            first, last, _ = pair.spans[span]
            words[first].insert(0, marker)
            words[last].append(marker - 1)
        row = list(chain(*words))
        return _nearest(row, row.index(-1), row.index(-3), self.pieces.room)

    def _extras(self, ids: Tensor, embedded: Tensor) -> Tensor:
        return self.markers.expand(len(ids), -1, -1)


class GcnBert(_PairReader):
    """Every other span becomes X, and vectors from a graph of words follow the sentence.

    Each kind of pair has a yes-or-no decision of its own, which is added to one that all kinds
    share, so that a rare kind learns from the others. A softmax then names the relation.
    """

    counts: Tensor  # [kinds of pair, 1 + relation types], where each kind's odds start from

    def __init__(self, inventory: Inventory, encoder: Encoder) -> None:
        super().__init__(inventory, encoder)
        self.kinds = len(inventory.spans) + 1
        self.graph = WordGraph(len(self.transformer.get_input_embeddings().weight), _GRAPH_TOKENS)
        self.decide = nn.Linear(encoder.hidden, 1)
        self.decisions = nn.Embedding(2 * self.kinds**2, encoder.hidden)
        self.name = nn.Linear(encoder.hidden, len(inventory.relations))
        nn.init.zeros_(self.decisions.weight)
        self.register_buffer("counts", torch.ones(2 * self.kinds**2, len(inventory.relations) + 1))

    def _preview(self, examples: Sequence[Example], items: Sequence[_Item]) -> None:
        self.graph.build([list(chain(*self.pieces.of(example))) for example in examples])
        counts = np.full(self.counts.shape, 1 / len(self.inventory.relations))
        counts[:, 0] = 1
        for pair, allowed in items:
            counts[self._kind(pair)] += allowed / allowed.sum()
        self.counts = self.counts.new_tensor(counts)

    def forward(self, pairs: Sequence[_Pair]) -> Tensor:
        """Log chances [pairs, 1 + relation types]."""
        summary = self.drop(self._read([self._masked(pair) for pair in pairs])[:, 0])
        kinds = on_device([self._kind(pair) for pair in pairs])
        unlinked, linked = self.counts[kinds].tensor_split([1], 1)
        lead = self.decide(summary) + (self.decisions(kinds) * summary).sum(1, keepdim=True)
        lead = lead + (linked.sum(1, keepdim=True) / unlinked).log()
        names = (self.name(summary) + linked.log()).log_softmax(1)
        return torch.cat(
            [nn.functional.logsigmoid(-lead), nn.functional.logsigmoid(lead) + names], 1
        )

    def _kind(self, pair: _Pair) -> int:
        head, tail = pair.spans[pair.head][2], pair.spans[pair.tail][2]
        return 2 * (head * self.kinds + tail) + (pair.head < pair.tail)

    def _masked(self, pair: _Pair) -> list[int]:
        words, ends = list(pair.words), [pair.spans[pair.head], pair.spans[pair.tail]]
        for first, last, _ in pair.spans:
            words[first : last + 1] = [self.pieces.of_word("X", True), *[[]] * (last - first)]
        for first, last, _ in ends:
            words[first : last + 1] = pair.words[first : last + 1]
        head, tail = (sum(map(len, words[:first])) for first, _, _ in ends)
        row = _nearest(list(chain(*words)), head, tail, self.pieces.room - _GRAPH_TOKENS)
        return [*row, *range(-1, -1 - _GRAPH_TOKENS, -1)]

    def _extras(self, ids: Tensor, embedded: Tensor) -> Tensor:
        return self.graph(ids).transpose(1, 2) @ embedded


def _nearest(row: list[int], one: int, other: int, room: int) -> list[int]:
    """As much of a row as fits, from around two places in it."""
    if len(row) <= room:
        return row
    nearest = sorted(range(len(row)), key=lambda place: min(abs(place - one), abs(place - other)))
    return [row[place] for place in sorted(nearest[:room])]
