"""One vector for a whole text: an abstract, a sentence or a term."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from matsci.nn.cache import StateCache
from matsci.nn.devices import in_halves, mixed_precision, piece_budget
from matsci.nn.encoders import Encoder, padded
from matsci.nn.examples import by_length
from matsci.progress import Progress
from matsci.text.normalise import normalise

_TEXTS_AT_ONCE = 32


def pieces_of(encoder: Encoder, texts: Sequence[str]) -> list[list[int]]:
    tokenizer = encoder.pieces.tokenizer
    found = tokenizer(list(map(normalise, texts)), add_special_tokens=False)["input_ids"]
    return [ids or [tokenizer.unk_token_id or 0] for ids in found]


def summarise(encoder: Encoder, texts: Sequence[Sequence[int]]) -> Tensor:
    """[texts, 2, hidden]: the CLS state, and the mean of the pieces' states.

    A text that is longer than the encoder's window gets the mean over its windows.
    """
    windows = [
        (owner, ids) for owner, own in enumerate(texts) for ids, _ in encoder.pieces.windows(own)
    ]
    found: list[list[Tensor]] = [[] for _ in texts]
    for group in by_length([len(ids) for _, ids in windows], piece_budget()):
        ids, mask = padded([windows[index][1] for index in group], encoder.pieces.padding)
        with mixed_precision():
            states = encoder.transformer(input_ids=ids, attention_mask=mask)[0].float()
        means = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        for index, both in zip(group, torch.stack([states[:, 0], means], 1), strict=True):
            found[windows[index][0]].append(both)
    summaries = torch.stack([torch.stack(own).mean(0) for own in found])
    return nn.functional.layer_norm(summaries, (encoder.hidden,))


def read_summaries(
    encoder: Encoder, texts: Sequence[str], cache: Path | None, progress: Progress | None = None
) -> Tensor:
    """As `summarise`, on the CPU and with no gradient. With a `cache`, a text is read only once."""

    @torch.no_grad()
    def read(some: Sequence[str]) -> list[bytes]:
        summaries = summarise(encoder, pieces_of(encoder, some)).half().cpu()
        return [each.tobytes() for each in summaries.numpy()]

    store = StateCache(cache, f"summary {encoder.fingerprint()}") if cache else None
    known = store.get(texts) if store else {}
    missing = sorted(set(texts) - known.keys(), key=lambda text: (len(text), text))
    for start in range(0, len(missing), _TEXTS_AT_ONCE):
        if progress:
            progress(start / len(missing), f"Reading, {start:,} of {len(missing):,} new texts")
        some = missing[start : start + _TEXTS_AT_ONCE]
        fresh = dict(zip(some, in_halves(read, some), strict=True))
        known |= fresh
        if store:
            store.put(fresh, labelled=False)
    values = np.frombuffer(b"".join(known[text] for text in texts), np.float16)
    return torch.from_numpy(values.astype(np.float32)).view(len(texts), 2, encoder.hidden)
