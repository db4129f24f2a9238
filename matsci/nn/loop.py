"""The one training loop."""

import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor, nn

from matsci.errors import UserError
from matsci.nn.checkpoints import Run
from matsci.nn.devices import (
    device_name,
    half_precision,
    is_out_of_memory,
    piece_budget,
    release_memory,
)
from matsci.progress import Progress
from matsci.recipes import Schedule

SAVE_SECONDS = 30.0
_CHECKS = 40


@dataclass(frozen=True)
class Task:
    """Something to learn from a list of items: sentences, pairs, abstracts or blocks of text.

    `loss` takes the places of some items and sums their losses. The parameters of `encoder`, which
    is a part of `module`, learn at the schedule's encoder rate. `score` rates the module on dev,
    higher being better. Items that `run` together, up to that many, stay in one batch. A batch is
    worked through in parts whose padded length is within `room`, since a CPU never reports that
    its memory has run out. With an encoder, that is by default what the device reads at once.
    `at_step` is told of each step, and of the end.

    Where several processes share the task, they `pool_gradients`, and one `leads` and saves.
    """

    title: str
    module: nn.Module
    lengths: Sequence[int]
    loss: Callable[[Sequence[int]], Tensor]
    encoder: nn.Module | None = None
    score: Callable[[], float] | None = None
    run: int = 1
    room: int | None = None
    at_step: Callable[[int], None] = lambda _: None
    pool_gradients: Callable[[], None] = lambda: None
    leads: bool = True


def fit(
    task: Task,
    schedule: Schedule,
    seed: int,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
) -> None:
    """Train `task.module` in place. With a `checkpoint` file, carry on from where it was left."""
    if not task.lengths:
        return
    steps = schedule.steps(len(task.lengths))
    run = Run(task.module, _optimizer(task, schedule), checkpoint, task.leads)
    rates = [group["lr"] for group in run.optimizer.param_groups]
    scaler = torch.GradScaler(enabled=half_precision() is torch.float16)
    check_every = max(-(-len(task.lengths) // schedule.batch_size), steps // _CHECKS)
    torch.manual_seed(seed + run.step)
    room = task.room or (piece_budget() if task.encoder else sys.maxsize)
    save_at = time.monotonic() + SAVE_SECONDS
    task.module.train()
    for batch in islice(_batches(task, schedule.batch_size, seed), run.step, max(steps, run.step)):
        if progress:
            progress(run.step / steps, f"{task.title}, step {run.step + 1:,} of {steps:,}")
        task.at_step(run.step)
        rising = (run.step + 1) / max(schedule.warmup * steps, 1)
        falling = (steps - run.step) / max((1 - schedule.warmup) * steps, 1)
        for group, rate in zip(run.optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * min(rising, falling, 1)
        room = _backward(task, batch, scaler, room)
        task.pool_gradients()
        scaler.unscale_(run.optimizer)
        if schedule.clip:
            nn.utils.clip_grad_norm_(task.module.parameters(), schedule.clip)
        scaler.step(run.optimizer)
        scaler.update()
        run.step += 1
        if schedule.keep_best and task.score and (run.step % check_every == 0 or run.step == steps):
            task.module.eval()
            run.consider(task.score())
            task.module.train()
        if (now := time.monotonic()) > save_at:
            run.save()
            # A large model is saved less often, so that saving takes at most a tenth of the time.
            save_at = now + SAVE_SECONDS * max(1, (time.monotonic() - now) / 3)
    task.at_step(run.step)
    run.finish()
    task.module.zero_grad()
    task.module.eval()


def _optimizer(task: Task, schedule: Schedule) -> torch.optim.Optimizer:
    pretrained = set(task.encoder.parameters()) if task.encoder else set()
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    for weights in task.module.parameters():
        rate = schedule.encoder_rate if weights in pretrained else schedule.rate
        decay = schedule.weight_decay if weights.dim() > 1 else 0.0
        groups.setdefault((rate, decay), []).append(weights)
    return torch.optim.AdamW(
        [{"params": own, "lr": lr, "weight_decay": decay} for (lr, decay), own in groups.items()],
        betas=schedule.betas,
        fused=device_name() != "mps",
    )


def _batches(task: Task, size: int, seed: int) -> Iterator[list[int]]:
    """Endless shuffled batches, each of items of about one length, so that little is padding."""
    chance, count = random.Random(seed), len(task.lengths)
    per_batch = max(size // task.run, 1)
    while True:
        starts = range(-chance.randrange(task.run), count, task.run)
        runs = [range(max(start, 0), min(start + task.run, count)) for start in starts]
        runs.sort(key=lambda run: max(task.lengths[i] for i in run) * chance.uniform(0.75, 1.25))
        total = -(-len(runs) // per_batch)
        for place in chance.sample(range(total), total):
            own = runs[place * len(runs) // total : (place + 1) * len(runs) // total]
            yield sorted(index for run in own for index in run)


def _backward(task: Task, batch: list[int], scaler: torch.GradScaler, room: int) -> int:
    """Work out a batch's gradient in parts whose padded length is within `room`.

    It returns that room, halved as often as memory ran out.
    """
    longest = max(1, *(task.lengths[index] for index in batch))
    while True:
        task.module.zero_grad()
        size = min(max(room // longest, 1), len(batch))
        try:
            for start in range(0, len(batch), size):
                scaler.scale(task.loss(batch[start : start + size]) / len(batch)).backward()
            return room
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            if size == 1:
                raise UserError(
                    "The GPU has too little memory to train this encoder. Close other programs "
                    "that use it, or choose a smaller encoder."
                ) from None
        # Outside the handler, where the traceback no longer holds the failed attempt's tensors.
        release_memory()
        room = size * longest // 2
