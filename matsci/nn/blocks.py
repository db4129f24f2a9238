"""Text packed into full blocks for pretraining, and masked afresh each time that one is read."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from matsci.nn.lattice import Ints
from matsci.nn.pieces import Pieces
from matsci.text.normalise import normalise
from matsci.text.sentences import split_sentences

UNMASKED = -100
MASKED_SHARE = 0.15

# What a piece begins.
_NOTHING, _WORD, _SENTENCE, _SEPARATOR = range(4)
_PARTS_AT_ONCE = 1000


@dataclass(frozen=True)
class Masked:
    """One input. `labels` hold the hidden pieces, and `segments` are 1 in its second text."""

    ids: Ints
    labels: Ints
    segments: Ints
    follows: bool


def write_stream(texts: Iterable[str], tokenizer: Any, path: Path, by_sentence: bool) -> None:
    """Write all pieces end to end, each with what it begins, and a separator after each text."""
    with path.open("wb") as file:
        for text in texts:
            ranges = split_sentences(text) if by_sentence else ()
            parts = iter([text[start:end] for start, end in ranges] or text.splitlines())
            while some := list(islice(parts, _PARTS_AT_ONCE)):
                found = tokenizer([normalise(f" {p}") for p in some], add_special_tokens=False)
                for encoding in filter(len, found.encodings):
                    begins = np.where(np.diff(encoding.word_ids, prepend=-1), _WORD, _NOTHING)
                    begins[0] = _SENTENCE
                    file.write(np.column_stack([encoding.ids, begins]).astype(np.int32).tobytes())
            file.write(np.array([tokenizer.sep_token_id, _SEPARATOR], np.int32).tobytes())


class Blocks:
    """The stream, cut into blocks of `size` pieces with the special ones. It stays on disk.

    The last few blocks are held out from training.
    """

    def __init__(self, path: Path, pieces: Pieces, size: int, pairs: bool) -> None:
        self._pieces, self._pairs = pieces, pairs
        self._stream: Any = np.memmap(path, np.int32, "r").reshape(-1, 2)
        frame = len(pieces.opening) + len(pieces.closing)
        # `room` spares two positions for RoBERTa's sake, which would leave BERT with 510.
        spare = 2 * (pieces.tokenizer.pad_token_id == 0)
        self._room = min(size - frame, pieces.room + spare) - pairs * len(pieces.closing)
        count = len(self._stream) // self._room
        self.training = range(count - min(count // 20 + 1, 128))
        self.held_out = range(len(self.training), count)
        self.training_ids = self._stream[: len(self.training) * self._room, 0]

    def masked(self, block: int, chance: np.random.Generator) -> Masked:
        """Hide 15% of the words, each with all its pieces: 80% masked, 10% swapped, 10% kept."""
        first, second, follows = self._texts(block, chance)
        opening, closing = (
            np.array([(piece, _SEPARATOR) for piece in special], np.int64).reshape(-1, 2)
            for special in (self._pieces.opening, self._pieces.closing)
        )
        rows = np.concatenate(
            [opening, first, closing, *([second, closing] if len(second) else [])]
        )
        ids, begins = rows[:, 0], rows[:, 1]
        words, is_text = np.cumsum(begins != _NOTHING), begins != _SEPARATOR
        choices = np.unique(words[is_text])
        count = min(max(round(MASKED_SHARE * len(choices)), 1), len(choices))
        hidden = is_text & np.isin(words, chance.choice(choices, count, replace=False))
        tokenizer, fate = self._pieces.tokenizer, chance.random(words[-1] + 1)[words]
        others = chance.integers(len(tokenizer), size=len(ids))
        shown = np.select(
            [~hidden | (fate > 0.9), fate > 0.8], [ids, others], tokenizer.mask_token_id
        )
        segments = np.arange(len(ids)) >= len(opening) + len(first) + len(closing)
        return Masked(shown, np.where(hidden, ids, UNMASKED), segments.astype(np.int64), follows)

    def _texts(self, block: int, chance: np.random.Generator) -> tuple[Ints, Ints, bool]:
        """A block or, for pairs, its start and either its own rest or text from elsewhere."""
        own = self._rows(block)
        if not self._pairs:
            return own, own[:0], True
        cut = _sentence_start(own, chance)
        group = self.training if block in self.training else self.held_out
        if chance.random() < 0.5 or len(group) == 1:
            return own[:cut], own[cut:], True
        other = group[(group.index(block) + chance.integers(1, len(group))) % len(group)]
        start = other * self._room + _sentence_start(self._rows(other), chance)
        end = min(start + self._room - cut, group.stop * self._room)
        return own[:cut], self._stream[start:end], False

    def _rows(self, block: int) -> Ints:
        return self._stream[block * self._room : (block + 1) * self._room]


def _sentence_start(rows: Ints, chance: np.random.Generator) -> int:
    starts = np.flatnonzero(rows[1:, 1] == _SENTENCE) + 1
    return int(chance.choice(starts)) if len(starts) else len(rows) // 2
