"""Candidate pairs of spans, what lies between them, and what their labels allow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from matsci.annotations import Span
from matsci.nn.examples import Example
from matsci.nn.inventory import Inventory
from matsci.nn.lattice import Ints

Window = tuple[int, ...]
"""One sentence, or two neighbours, by their places in a list."""

Candidates = Literal["usual", "every", "labelled"]
"""Which pairs to score: those of a kind that was linked in training, all, or those with a label."""

Allowed = NDArray[np.bool_]
"""The classes [pairs, 1 + relation types] that the labels do not rule out."""

REACH = 40
"""Spans further apart than this many spans are never paired, so pairs grow linearly."""

_DISTANCES = np.array([1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 30, 50])
_MARKS = {"(": 0, "[": 0, ")": 1, "]": 1, ",": 2, ";": 3, ":": 3}
_MARK_KINDS = 4
_BUCKETS = len(_DISTANCES) + 1
_MEASURES = 5 + _MARK_KINDS
CUES = 4 * _MEASURES * _BUCKETS


@dataclass(frozen=True)
class Nodes:
    """A sentence's S spans in reading order. Kind 0 is a type that the model has never seen."""

    example: Example
    spans: Sequence[Span]
    first: Ints  # [S], tokens
    last: Ints  # [S]
    kinds: Ints  # [S]
    marks: NDArray[np.bool_]  # [tokens, kinds of punctuation], one-hot


@dataclass(frozen=True)
class Pairs:
    """P ordered pairs. `heads` and `tails` count spans from the first sentence's first."""

    heads: Ints  # [P]
    tails: Ints  # [P]
    cues: Ints  # [P, measures], each below CUES


class Pairing:
    """Finds pairs for one model's inventory."""

    def __init__(self, inventory: Inventory) -> None:
        self.kinds = {kind: index for index, kind in enumerate(inventory.spans, 1)}
        self.relations = inventory.relations
        self.classes = {kind: index for index, kind in enumerate(inventory.relations, 1)}
        self.linked = np.zeros((2, len(inventory.spans) + 1, len(inventory.spans) + 1), bool)
        for head, tail, crosses in inventory.pairs:
            self.linked[int(crosses), self.kinds[head], self.kinds[tail]] = True

    def nodes(self, example: Example) -> Nodes:
        spans = sorted(set(example.sentence.labels.spans))
        places = [example.covering(span.start, span.end) for span in spans]
        final = len(example.tokens) - 1
        first = np.array([min(place.start, final) for place in places], np.int64)
        last = np.maximum(np.array([place.stop - 1 for place in places], np.int64), first)
        kinds = np.array([self.kinds.get(span.label, 0) for span in spans], np.int64)
        marks = np.array([_MARKS.get(word, -1) for word in example.words])
        return Nodes(example, spans, first, last, kinds, marks[:, None] == np.arange(_MARK_KINDS))

    def pairs(self, window: Sequence[Nodes], candidates: Candidates) -> Pairs:
        """The pairs within one sentence or, given two, the pairs between them."""
        crosses = len(window) - 1
        kinds = np.concatenate([nodes.kinds for nodes in window])
        side = np.repeat(np.arange(len(window)), [len(nodes.spans) for nodes in window])
        shift = side * len(window[0].example.tokens)
        first = np.concatenate([nodes.first for nodes in window]) + shift
        last = np.concatenate([nodes.last for nodes in window]) + shift
        reach = min(REACH, len(kinds))
        near = np.arange(len(kinds))[:, None] + np.arange(-reach, reach + 1)
        heads, columns = np.nonzero((near >= 0) & (near < len(kinds)))
        tails = near[heads, columns]
        keep = side[heads] != side[tails] if crosses else heads != tails
        if candidates == "usual":
            keep &= self.linked[crosses, kinds[heads], kinds[tails]]
        elif candidates == "labelled":
            keep &= self._labelled(window, heads, tails).any(1)
        heads, tails = heads[keep], tails[keep]
        left, right = np.minimum(heads, tails), np.maximum(heads, tails)
        seen = np.eye(self.linked.shape[1], dtype=np.int64)[kinds].cumsum(0)
        marks = np.concatenate([nodes.marks for nodes in window]).cumsum(0)
        between = (marks[first[right]] - marks[last[left]]).T
        measures = np.stack(
            [
                first[right] - last[left],
                right - left,
                seen[right - 1, kinds[heads]] - seen[left, kinds[heads]],
                seen[right - 1, kinds[tails]] - seen[left, kinds[tails]],
                between[0] - between[1] + 3,
                *between,
            ],
            1,
        )
        way = 2 * crosses + (heads < tails)
        slots = way[:, None] * _MEASURES + np.arange(_MEASURES)
        return Pairs(heads, tails, slots * _BUCKETS + np.digitize(measures, _DISTANCES))

    def targets(self, examples: Sequence[Example]) -> Iterator[tuple[Window, Pairs, Allowed]]:
        """The windows whose labels say something about their pairs."""
        nodes = [self.nodes(example) for example in examples]
        for window in windows_of(examples):
            own = [nodes[index] for index in window]
            sentences = [examples[index].sentence for index in window]
            covered = set(self.classes).intersection(*(s.coverage.relations for s in sentences))
            if any(sentence.labels.relations is None for sentence in sentences):
                covered = set()
            pairs = self.pairs(own, "usual" if covered else "labelled")
            allowed = self._allowed(own, pairs, covered)
            if not allowed.all():
                yield window, pairs, allowed

    def _allowed(self, window: Sequence[Nodes], pairs: Pairs, covered: set[str]) -> Allowed:
        spans = [span for nodes in window for span in nodes.spans]
        unknown = [piece for nodes in window for piece in nodes.example.sentence.unknown]
        unchecked = np.array([any(s.overlaps(*piece) for piece in unknown) for s in spans], bool)
        open_classes = np.array([True, *(kind not in covered for kind in self.relations)])
        allowed = open_classes | (unchecked[pairs.heads] | unchecked[pairs.tails])[:, None]
        gold = self._labelled(window, pairs.heads, pairs.tails)
        return np.where(gold.any(1, keepdims=True), gold, allowed)

    def _labelled(self, window: Sequence[Nodes], heads: Ints, tails: Ints) -> Allowed:
        """The gold classes of each pair. A type that the model has never seen counts as class 0."""
        places = {span: place for place, span in enumerate(s for n in window for s in n.spans)}
        rows = {
            pair: row for row, pair in enumerate(zip(heads.tolist(), tails.tolist(), strict=True))
        }
        gold = np.zeros((len(heads), len(self.relations) + 1), bool)
        for link in (link for n in window for link in n.example.sentence.labels.relations or ()):
            row = rows.get((places.get(link.head), places.get(link.tail)))
            if row is not None:
                gold[row, self.classes.get(link.label, 0)] = True
        return gold


def windows_of(examples: Sequence[Example]) -> Iterator[Window]:
    for index, example in enumerate(examples):
        yield (index,)
        if index + 1 < len(examples) and example.precedes(examples[index + 1]):
            yield index, index + 1
