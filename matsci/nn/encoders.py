"""A pretrained encoder, which gives each token a vector."""

import copy
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from matsci.nn.devices import device_name, in_halves, mixed_precision, piece_budget
from matsci.nn.examples import Example, by_length
from matsci.nn.lattice import firsts
from matsci.nn.pieces import Pieces
from matsci.nn.pretrained import load_pretrained

_VERSION = b"1"
"""Change it whenever the same weights would give other states, so that no cache outlives that."""


@dataclass(frozen=True)
class Reading:
    """One pass over sentences that lie end to end: N tokens, of M pieces in all."""

    states: Tensor  # [N, width], several layers, each averaged over the token's pieces
    top: Tensor  # [M, hidden], the last layer
    is_first: Tensor  # [M], whether the piece begins a token


class Encoder(nn.Module):
    """`layers` are those whose states the default heads read.

    A pretrained encoder's top three layers serve its pretraining task and tell those heads nothing
    more, so they are not run. One that is tuned runs `whole`, and is marked so when it is saved.
    """

    def __init__(self, name: str, whole: bool = False) -> None:
        super().__init__()
        self.name = name
        self.transformer, tokenizer = load_pretrained(name)
        config = self.transformer.config
        self.pieces = Pieces(tokenizer, config)
        config.matsci_tuned = whole or getattr(config, "matsci_tuned", False)
        total = config.num_hidden_layers
        depth = total if config.matsci_tuned else max(total - 3, -(-total // 2))
        self.layers = [-(-depth // 3), depth]
        self.hidden: int = config.hidden_size
        self.width = len(self.layers) * self.hidden
        self.transformer.to(device_name())
        # Kept out of the module's children, which would then list each weight twice.
        self._run = _lower_layers(self.transformer, depth).__call__
        self.eval()

    def forward(self, examples: Sequence[Example]) -> Reading:
        words = [self.pieces.of(example) for example in examples]
        windows = [each for own in words for each in self.pieces.windows(list(chain(*own)))]
        read: dict[int, Tensor] = {}
        for group in by_length([len(ids) for ids, _ in windows], piece_budget()):
            rows = self._layers([windows[index][0] for index in group])
            read |= {i: row[windows[i][1]] for i, row in zip(group, rows.unbind(), strict=True)}
        pieces = torch.cat([read[index] for index in range(len(windows))])  # [M, layers, hidden]
        counts = np.array([len(word) for word in chain(*words)])
        owners = torch.as_tensor(np.repeat(np.arange(len(counts)), counts), device=pieces.device)
        sums = pieces.new_zeros(len(counts), *pieces.shape[1:]).index_add(0, owners, pieces)
        is_first = torch.zeros(len(pieces), dtype=torch.bool)
        is_first[firsts(counts)] = True
        states = nn.functional.layer_norm(sums, (self.hidden,)).flatten(1)
        return Reading(states, pieces[:, -1], is_first.to(pieces.device))

    def _layers(self, rows: Sequence[Sequence[int]]) -> Tensor:
        """[rows, longest row, layers, hidden]"""
        ids, mask = padded(rows, self.pieces.padding)
        with mixed_precision():
            found = self._run(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        return torch.stack([found.hidden_states[layer] for layer in self.layers], 2).float()

    def states(self, examples: Sequence[Example]) -> list[Tensor]:
        """Each sentence's states [tokens, width], in half precision and on the CPU."""

        @torch.no_grad()
        def read(some: Sequence[Example]) -> list[Tensor]:
            states = self(some).states.half().cpu()
            return list(states.split([len(example.tokens) for example in some]))

        return in_halves(read, examples)

    def fingerprint(self) -> str:
        """Tells these weights from any others, wherever their folder has moved."""
        digest = hashlib.sha256(_VERSION + bytes(self.layers))
        for name, weights in self.transformer.named_parameters():
            if "pooler" not in name:  # It is never used, and is random in a model that lacks it.
                flat = weights.detach().flatten()
                digest.update(flat[:: len(flat) // 61 + 1].cpu().numpy().tobytes())
        return digest.hexdigest()[:16]

    def save(self, folder: Path) -> None:
        self.transformer.save_pretrained(folder)
        self.pieces.tokenizer.save_pretrained(folder)


def _lower_layers(transformer: Any, depth: int) -> nn.Module:
    """The same weights without the layers above `depth`."""
    total = transformer.config.num_hidden_layers
    if depth == total:
        return transformer
    lower = copy.deepcopy(transformer, {id(each): each for each in transformer.parameters()})
    for stack in list(lower.modules()):
        if isinstance(stack, nn.ModuleList) and len(stack) == total:
            del stack[depth:]
    return lower.eval()


def padded(rows: Sequence[Sequence[int]], padding: int) -> tuple[Tensor, Tensor]:
    """Ids and an attention mask, both [rows, longest row], on the device."""
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(mask.shape, padding)
    ids[mask] = list(chain(*rows))
    device = device_name()
    return torch.as_tensor(ids, device=device), torch.as_tensor(mask, device=device).long()


def shared_encoder(name: str) -> Encoder:
    """An encoder that several models use, and so none may tune."""
    written = max((file.stat().st_mtime_ns for file in Path(name).glob("*.*")), default=0)
    return _shared(name, written)


@lru_cache(maxsize=2)
def _shared(name: str, written: int) -> Encoder:
    return Encoder(name)
