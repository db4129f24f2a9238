"""The state of a training run, saved so that it outlives its process."""

import math
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn


class Run:
    """It starts from the file at `path`, if there is one."""

    def __init__(
        self, module: nn.Module, optimizer: torch.optim.Optimizer, path: Path | None, writes: bool
    ) -> None:
        self.module, self.optimizer, self._path = module, optimizer, path if writes else None
        self.step, self._best_score = 0, -math.inf
        self._best: dict[str, Tensor] = {}
        if path and path.exists():
            self._restore(load_file(path))

    def consider(self, score: float) -> None:
        """Keep the weights as they are now, unless earlier ones scored better."""
        if score >= self._best_score:
            self._best_score, self._best = score, weights_of(self.module)

    def finish(self) -> None:
        if self._path and self._path.exists():
            self.save()
        if self._best:
            restore(self.module, self._best)

    def save(self) -> None:
        if self._path is None:
            return
        tensors = {"step": torch.tensor(self.step), "score": torch.tensor(self._best_score)}
        tensors |= {f"now/{name}": value for name, value in weights_of(self.module).items()}
        tensors |= {f"best/{name}": value for name, value in self._best.items()}
        for index, moments in self.optimizer.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": value.cpu() for name, value in moments.items()}
        self._path.parent.mkdir(parents=True, exist_ok=True)
        partial = self._path.with_suffix(".partial")
        save_file(tensors, partial)
        partial.replace(self._path)

    def _restore(self, tensors: dict[str, Tensor]) -> None:
        self.step, self._best_score = int(tensors.pop("step")), float(tensors.pop("score"))
        groups: dict[str, dict[str, Tensor]] = {}
        for key, value in tensors.items():
            group, _, name = key.partition("/")
            groups.setdefault(group, {})[name] = value.clone()  # The file is about to be replaced.
        restore(self.module, groups.pop("now"))
        self._best = groups.pop("best", {})
        moments = {int(index): own for index, own in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})


def weights_of(module: nn.Module) -> dict[str, Tensor]:
    """A copy on the CPU, in which no two tensors share memory."""
    return {name: value.to("cpu", copy=True) for name, value in module.state_dict().items()}


def restore(module: nn.Module, weights: Mapping[str, Tensor]) -> None:
    # A buffer, such as a graph of words, takes its size from the data that it was built on.
    for name, buffer in module.named_buffers():
        if name in weights:
            buffer.resize_(weights[name].shape)
    module.load_state_dict(weights)
