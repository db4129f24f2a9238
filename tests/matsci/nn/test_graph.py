import math

import numpy as np
import pytest
import torch

from matsci.nn.graph import WordGraph, npmi_graph

TEXTS = [[0, 1], [0, 1], [0, 2], [2, 3], [3], [3]]


def test_edges_are_normalised_npmi_above_the_threshold():
    graph = npmi_graph(TEXTS, 5).toarray()
    npmi = math.log((2 / 6) / (3 / 6 * 2 / 6)) / -math.log(2 / 6)
    expected = np.eye(5)
    expected[:2, :2] = np.array([[1, npmi], [npmi, 1]]) / (1 + npmi)
    assert graph == pytest.approx(expected)


def test_the_network_is_two_propagations():
    network = WordGraph(5, 3).eval()
    network.build(TEXTS)
    graph = torch.tensor(npmi_graph(TEXTS, 5).toarray()).float()
    expected = graph @ network.second((graph @ network.first).relu())
    assert torch.allclose(network(torch.arange(5)), expected, atol=1e-5)
