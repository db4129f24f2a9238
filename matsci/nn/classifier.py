"""One class for a whole abstract or sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from matsci.nn.checkpoints import weights_of
from matsci.nn.devices import device_name, on_device
from matsci.nn.encoders import Encoder, shared_encoder
from matsci.nn.loop import Task, fit
from matsci.nn.storage import appearing
from matsci.nn.summaries import pieces_of, read_summaries, summarise
from matsci.progress import Progress, portion
from matsci.recipes import Schedule

Marked = Sequence[tuple[str, int]]
"""Texts, each with the number of its class."""

_FOLDS = 5
_PRIOR = 2.5e-4
"""How hard the quick head's weights are pulled towards zero."""


@dataclass(frozen=True)
class Classifier:
    """A linear `head` on the CLS state, and on the mean state too if it is twice as wide."""

    encoder: Encoder
    head: nn.Linear
    cache: Path | None = None

    def chances(self, texts: Sequence[str], progress: Progress | None = None) -> list[list[float]]:
        summaries = read_summaries(self.encoder, texts, self.cache, progress)
        with torch.no_grad():
            return self.scores(summaries.to(self.head.weight.device)).softmax(1).tolist()

    def scores(self, summaries: Tensor) -> Tensor:
        scores: Tensor = self.head(summaries.flatten(1)[:, : self.head.in_features])
        return scores

    def save(self, folder: Path) -> None:
        with appearing(folder) as partial:
            self.encoder.save(partial)
            save_file(weights_of(self.head), partial / "head.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "Classifier":
        weights = load_file(folder / "head.safetensors")
        return cls(Encoder(str(folder)), _linear(weights["weight"], weights["bias"]))


def train_quick(
    marked: Marked,
    classes: int,
    encoder: str,
    schedule: Schedule,
    cache: Path | None = None,
    progress: Progress | None = None,
) -> tuple[Classifier, list[list[float]]]:
    """Logistic regression on a frozen encoder, and each text's chances by cross-validation."""
    reader, count = shared_encoder(encoder), len(marked)
    texts = [text for text, _ in marked]
    states = read_summaries(reader, texts, cache, portion(progress, 0.0, 0.8)).flatten(1)
    centre = states.mean(0)
    scale = (states - centre).norm(dim=1).mean().clamp(min=1e-3)
    states = (states - centre) / scale  # [texts, width]
    labels = torch.tensor([label for _, label in marked])
    folds = torch.empty(count, dtype=torch.long)
    folds[labels.argsort(stable=True)] = torch.arange(count) % _FOLDS
    # The folds' heads learn side by side, with a last one that sees every text.
    heads = _linear(torch.zeros((_FOLDS + 1) * classes, states.shape[1]))
    sees = folds[:, None] != torch.arange(_FOLDS + 1)  # [texts, heads]

    def loss(indices: Sequence[int]) -> Tensor:
        rows = torch.tensor(indices)
        logs = heads(states[rows]).view(len(rows), -1, classes).log_softmax(2)
        right = logs[torch.arange(len(rows)), :, labels[rows]]  # [batch, heads]
        penalty = _PRIOR / 2 * heads.weight.square().sum() * len(rows)
        return penalty - right[sees[rows]].sum()

    task = Task("Learning classes", heads, [1] * count, loss)
    fit(task, schedule, 0, progress=portion(progress, 0.8, 1.0))
    with torch.no_grad():
        held_out = heads(states).view(count, -1, classes)[torch.arange(count), folds].softmax(1)
        weight = heads.weight[-classes:] / scale
        head = _linear(weight, heads.bias[-classes:] - weight @ centre)
    return Classifier(reader, head, cache), held_out.tolist()


def train_tuned(
    marked: Marked,
    dev: Marked,
    classes: int,
    encoder: str,
    schedule: Schedule,
    seed: int = 0,
    progress: Progress | None = None,
) -> Classifier:
    """Tune the encoder under a head on its CLS state. The epoch most accurate on `dev` is kept."""
    reader = Encoder(encoder)
    classifier = Classifier(reader, _linear(torch.zeros(classes, reader.hidden)).to(device_name()))
    pieces = pieces_of(reader, [text for text, _ in marked])

    def loss(indices: Sequence[int]) -> Tensor:
        summaries = nn.functional.dropout(summarise(reader, [pieces[i] for i in indices]), 0.1)
        labels = on_device([marked[i][1] for i in indices])
        return nn.functional.cross_entropy(classifier.scores(summaries), labels, reduction="sum")

    def accuracy() -> float:
        said = torch.tensor(classifier.chances([text for text, _ in dev])).argmax(1)
        return float((said == torch.tensor([label for _, label in dev])).float().mean())

    both, lengths = nn.ModuleList([reader, classifier.head]), [len(own) for own in pieces]
    task = Task("Tuning the encoder", both, lengths, loss, reader, accuracy if dev else None)
    fit(task, schedule, seed, progress=progress)
    return classifier


def _linear(weight: Tensor, bias: Tensor | None = None) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], len(weight))
    layer.load_state_dict(
        {"weight": weight, "bias": torch.zeros(len(weight)) if bias is None else bias}
    )
    return layer
