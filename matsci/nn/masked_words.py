"""An encoder with the heads that pretraining needs, and its losses on masked blocks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor, nn

from matsci.errors import UserError
from matsci.nn.blocks import UNMASKED, Blocks, Masked
from matsci.nn.devices import device_name, mixed_precision, on_device
from matsci.nn.encoders import padded
from matsci.nn.pieces import Pieces
from matsci.nn.pretrained import load_pretrained

_COUNTED_PIECES = 10_000_000


class MaskedWords:
    def __init__(self, name: str, next_sentence: bool) -> None:
        auto = transformers.AutoModelForPreTraining, transformers.AutoModelForMaskedLM
        self.model, self.tokenizer = load_pretrained(name, auto[not next_sentence])
        if next_sentence and self.model.config.model_type != "bert":
            raise UserError(f'The next-sentence loss needs a BERT, and "{name}" is not one.')
        self._next_sentence = next_sentence
        self.pieces = Pieces(self.tokenizer, self.model.config)
        self.model.to(device_name())

    def forget(self) -> None:
        """Keep the shape and the vocabulary, and draw every weight afresh."""
        self.model = type(self.model)(self.model.config).to(device_name())

    def guess_by_frequency(self, blocks: Blocks) -> None:
        """Spare a new head the many steps in which it would only learn which pieces are common."""
        output = self.model.get_output_embeddings()
        counts = np.bincount(blocks.training_ids[:_COUNTED_PIECES], minlength=len(output.weight))
        if output.bias is not None:
            output.bias.data.copy_(torch.as_tensor(np.log((counts + 0.1) / counts.sum())))

    def losses(self, inputs: Sequence[Masked]) -> tuple[Tensor, Tensor]:
        """The loss of each hidden piece, and the summed next-sentence loss."""
        ids, mask = padded([each.ids.tolist() for each in inputs], self.pieces.padding)
        labels = padded([each.labels.tolist() for each in inputs], UNMASKED)[0]
        hidden = labels != UNMASKED  # [blocks, pieces]
        given: dict[str, Any] = {"input_ids": ids, "attention_mask": mask}
        if self._next_sentence:
            given["token_type_ids"] = padded([each.segments.tolist() for each in inputs], 0)[0]
        # Scoring the whole vocabulary where nothing is hidden would nearly double the work.
        output = self.model.get_output_embeddings()
        with output.register_forward_pre_hook(lambda _, s: s[0][hidden]), mixed_precision():
            found = self.model(**given)
        words = nn.functional.cross_entropy(found[0].float(), labels[hidden], reduction="none")
        if not self._next_sentence:
            return words, words.new_zeros(())
        is_other = on_device([int(not each.follows) for each in inputs])
        return words, nn.functional.cross_entropy(found[1].float(), is_other, reduction="sum")

    @torch.no_grad()
    def perplexity(self, blocks: Blocks) -> float:
        """On the held-out blocks, which are masked the same way every time."""
        self.model.eval()
        inputs = (blocks.masked(block, np.random.default_rng(block)) for block in blocks.held_out)
        return float(torch.cat([self.losses([each])[0] for each in inputs]).mean().exp())

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
