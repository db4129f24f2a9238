from dataclasses import replace

import pytest
import torch

from matsci.errors import UserError
from matsci.nn import loop
from matsci.nn.loop import Task, fit
from matsci.recipes import Schedule

SCHEDULE = Schedule(epochs=10, batch_size=8, rate=0.05)
INPUTS = torch.linspace(-1, 1, 32)[:, None]


class Killed(Exception):
    pass


def line(room=100):
    """The task of fitting y = x + 0.5, on a device that holds `room` items."""
    torch.manual_seed(0)
    module = torch.nn.Linear(1, 1)

    def loss(indices):
        if len(indices) > room:
            raise torch.OutOfMemoryError
        return ((module(INPUTS[indices]) - INPUTS[indices] - 0.5) ** 2).sum()

    return Task("Fitting", module, [1] * len(INPUTS), loss)


def weights(task):
    return [each.item() for each in task.module.parameters()]


@pytest.fixture
def undisturbed():
    fit(task := line(), SCHEDULE, seed=0)
    assert weights(task) == pytest.approx([1, 0.5], abs=0.2)
    return weights(task)


def test_a_killed_run_resumes_to_the_same_weights(undisturbed, tmp_path, monkeypatch):
    def kill(fraction, _):
        if fraction >= 0.5:
            raise Killed

    monkeypatch.setattr(loop, "SAVE_SECONDS", -1)
    with pytest.raises(Killed):
        fit(line(), SCHEDULE, 0, tmp_path / "run.safetensors", kill)
    seen = []
    fit(
        task := line(), SCHEDULE, 0, tmp_path / "run.safetensors", lambda done, _: seen.append(done)
    )
    assert seen[0] == 0.5
    assert weights(task) == pytest.approx(undisturbed, abs=1e-6)


def test_running_out_of_memory_changes_nothing_but_the_time(undisturbed):
    fit(task := line(room=3), SCHEDULE, seed=0)
    assert weights(task) == pytest.approx(undisturbed, abs=1e-4)
    with pytest.raises(UserError, match="too little memory"):
        fit(line(room=0), SCHEDULE, seed=0)


def test_the_best_epoch_is_kept():
    task, history = line(), []

    def score():
        history.append(weights(task))
        return -abs(len(history) - 3)

    fit(replace(task, score=score), replace(SCHEDULE, keep_best=True), seed=0)
    assert len(history) == 10
    assert weights(task) == history[2]


@pytest.mark.parametrize("run", [1, 4])
def test_an_epoch_meets_each_item_once_in_batches_of_like_length(run):
    task, batches = line(), []
    lengths = [100] * 16 + [5] * 16

    def loss(indices):
        batches.append(indices)
        return task.loss(indices)

    fit(replace(task, lengths=lengths, loss=loss, run=run), replace(SCHEDULE, epochs=2), seed=0)
    met = [index for batch in batches for index in batch]
    assert sorted(met[:32]) == list(range(32))
    assert sum(len({lengths[index] for index in batch}) > 1 for batch in batches) <= 4 * (run > 1)
