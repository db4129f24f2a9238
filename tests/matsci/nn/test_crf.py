from itertools import pairwise, product

import numpy as np
import pytest
import torch

from matsci.nn.crf import BioCrf, as_floats, likely_spans
from matsci.nn.lattice import firsts, solve, two_best
from matsci.text.bio import to_spans

LENGTHS = np.array([3, 1, 4])
TAGS = ["O", "B-0", "I-0", "B-1", "I-1"]


@pytest.fixture(params=range(3))
def scored(request):
    torch.manual_seed(request.param)
    crf = BioCrf(2)
    with torch.no_grad():
        for scores in crf.parameters():
            scores += torch.randn(scores.shape)
    return crf, 2 * torch.randn(int(LENGTHS.sum()), 5)


def every_path(crf, emissions):
    """One sentence's paths, the best first, each with its log probability."""
    paths = list(product(range(5), repeat=len(emissions)))
    repeated = emissions.expand(len(paths), -1, -1)
    mask = torch.ones(repeated.shape[:2], dtype=torch.bool)
    logs = crf(repeated, torch.tensor(paths), mask, reduction="none").tolist()
    return sorted(zip(paths, logs, strict=True), key=lambda pair: -pair[1])


def test_marginals_entropy_and_the_two_best_paths_match_enumeration(scored):
    crf, scores = scored
    emissions, transitions = as_floats(crf.with_ends(scores, LENGTHS)), as_floats(crf.transitions)
    lattice = solve(emissions, transitions, LENGTHS)
    best = crf.best_tags(scores, LENGTHS)
    top = two_best(emissions, transitions, LENGTHS, best) - lattice.log_partition
    entropy = lattice.entropy(emissions, transitions)
    for row, (start, length) in enumerate(zip(firsts(LENGTHS), LENGTHS, strict=True)):
        paths = every_path(crf, scores[start : start + length])
        marginals = sum(np.exp(log) * np.eye(5)[list(path)] for path, log in paths)
        assert lattice.marginals[start : start + length] == pytest.approx(marginals, abs=1e-4)
        assert tuple(best[start : start + length]) == paths[0][0]
        assert top[:, row] == pytest.approx([paths[0][1], paths[1][1]], abs=1e-3)
        assert entropy[row] == pytest.approx(-sum(np.exp(log) * log for _, log in paths), abs=1e-3)


def test_span_chances_match_enumeration(scored):
    crf, scores = scored
    lattice = solve(as_floats(crf.with_ends(scores, LENGTHS)), as_floats(crf.transitions), LENGTHS)
    expected = {}
    for start, length in zip(firsts(LENGTHS), LENGTHS, strict=True):
        tokens = list(pairwise(range(start, start + length + 1)))
        for path, log in every_path(crf, scores[start : start + length]):
            for span in to_spans(tokens, [TAGS[tag] for tag in path]):
                key = span.start, span.end - 1, int(span.label)
                expected[key] = expected.get(key, 0) + np.exp(log)
    found = {tuple(span): chance for *span, chance in likely_spans(lattice, 0.01)}
    assert found == pytest.approx({k: v for k, v in expected.items() if v > 0.01}, abs=1e-4)


def test_the_loss_and_its_gradient_are_pytorch_crfs(scored):
    crf, scores = scored
    scores.requires_grad_()
    tags = torch.tensor([1, 2, 0, 3, 0, 3, 4, 1])
    ours = crf.loss(scores, torch.eye(5, dtype=torch.bool)[tags], LENGTHS)
    sentences = zip(scores.split(LENGTHS.tolist()), tags.split(LENGTHS.tolist()), strict=True)
    theirs = -sum(crf(own[None], path[None], path[None] >= 0) for own, path in sentences)
    assert ours.item() == pytest.approx(theirs.item(), abs=1e-3)
    inputs = [scores, *crf.parameters()]
    gradients = torch.autograd.grad(ours, inputs), torch.autograd.grad(theirs, inputs)
    assert all(torch.allclose(a, b, atol=1e-4) for a, b in zip(*gradients, strict=True))


def test_unknown_tags_cost_nothing(scored):
    crf, scores = scored
    assert crf.loss(scores, torch.ones(8, 5, dtype=torch.bool), LENGTHS).item() == pytest.approx(0)


def test_no_path_opens_a_span_with_an_inside_tag():
    scores = torch.zeros(3, 5)
    scores[:, 2] = 50
    assert BioCrf(2).best_tags(scores, np.array([3])).tolist() == [1, 2, 2]
