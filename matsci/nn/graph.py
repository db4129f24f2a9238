"""A graph of the word pieces that occur together, and a two-layer GCN over it."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

_WINDOW = 20
_LEAST_NPMI = 0.2
_HIDDEN = 128


def npmi_graph(texts: Sequence[Sequence[int]], size: int) -> sparse.csr_array:
    """The normalised adjacency D^-1/2 A D^-1/2, [size, size], where A holds NPMI and self-loops."""
    windows = [
        sorted(set(text[start : start + _WINDOW]))
        for text in texts
        for start in range(max(len(text) - _WINDOW, 0) + 1)
    ]
    starts = np.cumsum([0, *map(len, windows)])
    present = (np.ones(starts[-1]), np.concatenate(windows), starts)
    counts = sparse.csr_array(present, shape=(len(windows), size))
    joint = (counts.T @ counts / len(windows)).tocoo()
    alone = joint.diagonal()
    pmi = np.log(joint.data / (alone[joint.row] * alone[joint.col]))
    npmi = pmi / np.maximum(-np.log(joint.data), 1e-9)
    keep = (npmi > _LEAST_NPMI) & (joint.row != joint.col)
    edges = sparse.csr_array((npmi[keep], (joint.row[keep], joint.col[keep])), shape=(size, size))
    edges += sparse.eye_array(size)
    scale = sparse.diags_array(edges.sum(1) ** -0.5)
    return (scale @ edges @ scale).tocsr()


class WordGraph(nn.Module):
    """Gives each word piece A relu(A W1) W2, where A is the graph."""

    starts: Tensor
    neighbours: Tensor
    strengths: Tensor

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.first = nn.Parameter(torch.randn(size, _HIDDEN) * _HIDDEN**-0.5)
        self.second = nn.Linear(_HIDDEN, width, bias=False)
        self.drop = nn.Dropout(0.2)
        self.register_buffer("starts", torch.arange(size))
        self.register_buffer("neighbours", torch.arange(size))
        self.register_buffer("strengths", torch.ones(size))

    def build(self, texts: Sequence[Sequence[int]]) -> None:
        graph = npmi_graph(texts, len(self.first))
        self.starts = self.starts.new_tensor(graph.indptr[:-1])
        self.neighbours = self.neighbours.new_tensor(graph.indices)
        self.strengths = self.strengths.new_tensor(graph.data)

    def forward(self, ids: Tensor) -> Tensor:
        """[*ids.shape, width]"""
        return self.drop(self._spread(self.second(self._spread(self.first).relu()))[ids])

    def _spread(self, values: Tensor) -> Tensor:
        # A sparse product, written in the form that every device supports.
        return nn.functional.embedding_bag(
            self.neighbours, values, self.starts, mode="sum", per_sample_weights=self.strengths
        )
