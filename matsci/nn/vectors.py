"""Word vectors, from a word2vec or GloVe file or learnt from text. They need no download."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from matsci.errors import UserError
from matsci.nn.examples import Example
from matsci.nn.loop import Task, fit
from matsci.progress import Progress
from matsci.recipes import Schedule
from matsci.text.normalise import normalise
from matsci.text.tokens import tokenize

MAX_WORDS = 400_000
"""Files list the commonest words first, and later ones are left out."""

_SKIP_GRAM = Schedule(10, 64, 2e-2, min_steps=30, max_steps=5000, weight_decay=0.0, clip=0.0)
_WIDTH, _REACH, _NEGATIVES, _LEARNT_WORDS = 100, 3, 64, 30_000


class WordVectors(nn.Module):
    """Stands in for an encoder. An unknown word's vector is zero."""

    name = "word vectors"

    def __init__(self, words: Sequence[str], table: Tensor) -> None:
        super().__init__()
        self.words, self.table, self.width = words, table.half(), table.shape[1]
        self._rows = {word: row for row, word in enumerate(words)}
        self.eval()

    def states(self, examples: Sequence[Example]) -> list[Tensor]:
        found = []
        for example in examples:
            rows = torch.tensor([self._row(word) for word in example.words])
            found.append(self.table[rows] * (rows >= 0)[:, None])
        return found

    def _row(self, word: str) -> int:
        return self._rows.get(word, self._rows.get(normalise(word).lower(), -1))

    def fingerprint(self) -> str:
        return hashlib.sha256(self.table[:100].numpy().tobytes()).hexdigest()[:16]

    def save(self, folder: Path) -> None:
        folder.mkdir()
        (folder / "words.json").write_text(json.dumps(self.words))
        save_file({"table": self.table}, folder / "vectors.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "WordVectors":
        words = json.loads((folder / "words.json").read_text())
        return cls(words, load_file(folder / "vectors.safetensors")["table"].clone())


def read_vectors(path: Path) -> WordVectors:
    """GloVe's or word2vec's text format, or word2vec's binary one in a .bin file."""
    try:
        entries = _binary_entries(path) if path.suffix.lower() == ".bin" else _text_entries(path)
        words, rows = zip(*islice(entries, MAX_WORDS), strict=True)
        table = torch.from_numpy(np.stack(rows))
    except (OSError, ValueError) as error:
        raise UserError(f"{path.name} could not be read as word2vec or GloVe ({error}).") from None
    return WordVectors([word.decode(errors="replace") for word in words], _standardised(table))


def learn_vectors(texts: Sequence[str], seed: int, progress: Progress | None) -> WordVectors:
    """word2vec's skip-gram, with each batch sharing one draw of negative words."""
    lines = [[normalise(text[a:b]).lower() for a, b in tokenize(text)] for text in texts]
    words, counts = zip(*Counter(chain([""], *lines)).most_common(_LEARNT_WORDS), strict=True)
    rows = {word: row for row, word in enumerate(words)}
    ids = [torch.tensor([rows[w] for w in line if w in rows], dtype=torch.long) for line in lines]
    noise = torch.tensor(counts) ** 0.75
    torch.manual_seed(seed)
    centres, contexts = nn.Embedding(len(words), _WIDTH), nn.Embedding(len(words), _WIDTH)
    nn.init.normal_(centres.weight, std=1 / _WIDTH)
    nn.init.zeros_(contexts.weight)

    def loss(indices: Sequence[int]) -> Tensor:
        text = torch.cat([ids[index] for index in indices])
        own, around, cost = centres(text), contexts(text), nn.functional.softplus
        shifts = [shift for shift in range(-_REACH, _REACH + 1) if shift]
        near = torch.stack([(own * around.roll(shift, 0)).sum(1) for shift in shifts])
        far = own @ contexts(torch.multinomial(noise, _NEGATIVES, replacement=True)).T
        return cost(-near).mean(0).sum() + 5 * cost(far).mean(1).sum()

    module = nn.ModuleList([centres, contexts])
    task = Task("Learning word vectors", module, [len(line) for line in ids], loss)
    fit(task, _SKIP_GRAM, seed, progress=progress)
    return WordVectors(words, _standardised(centres.weight.detach()))


def _standardised(table: Tensor) -> Tensor:
    return nn.functional.layer_norm(table - table.mean(0), table.shape[1:])


def _text_entries(path: Path) -> Iterator[tuple[bytes, np.ndarray]]:
    with path.open("rb") as file:
        width = 0
        for fields in map(bytes.split, file):
            if len(fields) > 2:  # word2vec's header has two.
                width = width or len(fields) - 1
                yield b" ".join(fields[:-width]), np.array(fields[-width:], np.float32)


def _binary_entries(path: Path) -> Iterator[tuple[bytes, np.ndarray]]:
    with path.open("rb") as file:
        count, width = map(int, file.readline().split())
        for _ in range(count):
            word = b"".join(iter(lambda: file.read(1).replace(b" ", b""), b""))
            yield word.strip(), np.frombuffer(file.read(4 * width), "<f4", width)
