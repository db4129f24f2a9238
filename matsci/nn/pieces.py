"""Words as an encoder's word pieces."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from matsci.nn.examples import Example
from matsci.text.normalise import normalise

_WORD_PIECES = 32
_WINDOW = 512


class Pieces:
    """`room` is how many pieces fit between the `opening` and `closing` special ones."""

    def __init__(self, tokenizer: Any, config: Any) -> None:
        self.tokenizer = tokenizer
        framed, bare = tokenizer.encode("a"), tokenizer.encode("a", add_special_tokens=False)
        start = framed.index(bare[0])
        self.opening, self.closing = framed[:start], framed[start + len(bare) :]
        self.padding = tokenizer.pad_token_id or 0
        # RoBERTa keeps two positions for itself.
        window = min(getattr(config, "max_position_embeddings", _WINDOW) - 2, _WINDOW)
        self.room = window - len(self.opening) - len(self.closing)
        self.of_word = lru_cache(maxsize=200_000)(self._of_word)

    def of(self, example: Example) -> list[list[int]]:
        """Each token's pieces. It has at least one."""
        spaced = (example.spacing % 2 == 0).tolist()
        return list(map(self.of_word, example.words, spaced))

    def _of_word(self, word: str, spaced: bool) -> list[int]:
        ids = self.tokenizer.encode(" " * spaced + normalise(word[:200]), add_special_tokens=False)
        return ids[:_WORD_PIECES] or [self.tokenizer.unk_token_id or 0]

    def windows(self, ids: Sequence[int]) -> Iterator[tuple[list[int], slice]]:
        """Overlapping inputs, each with the part of it that it reads with the most context."""
        margin, done = self.room // 8, 0
        while done < len(ids):
            start = max(min(done - margin, len(ids) - self.room), 0)
            end = start + self.room
            own = len(ids) if end >= len(ids) else end - margin
            shift = len(self.opening) - start
            yield [*self.opening, *ids[start:end], *self.closing], slice(done + shift, own + shift)
            done = own
