"""Word pieces learnt from a field's own text, and added to an encoder's."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from tokenizers import Tokenizer

from matsci.errors import UserError
from matsci.text.normalise import normalise

_LEAST_USES = 5


def learn_pieces(tokenizer: Any, texts: Iterable[str], size: int) -> list[str]:
    """Up to `size` pieces of the tokenizer's own kind, the commonest first."""
    lines = (normalise(line) for text in texts for line in text.splitlines())
    options = {"min_frequency": _LEAST_USES} if _kind(tokenizer) != "Unigram" else {}
    learnt = tokenizer.train_new_from_iterator(lines, size, show_progress=False, **options)
    numbers, special = learnt.get_vocab(), set(learnt.all_special_tokens)
    return sorted(numbers.keys() - special, key=numbers.get)


def add_pieces(model: Any, tokenizer: Any, pieces: Sequence[str]) -> None:
    """Each new piece starts as the mean of the pieces that used to spell it."""
    if _kind(tokenizer) != "WordPiece":
        raise UserError("Pieces can be added only to a WordPiece vocabulary, such as BERT's.")
    backend, known = tokenizer.backend_tokenizer, len(tokenizer)
    spellings = [_spelling(backend.model, piece) for piece in pieces]
    described = json.loads(backend.to_str())
    numbered = {piece: known + place for place, piece in enumerate(pieces)}
    described["model"]["vocab"] = tokenizer.get_vocab() | numbered
    backend.model = Tokenizer.from_str(json.dumps(described)).model
    model.resize_token_embeddings(known + len(pieces), mean_resizing=False)
    vectors = model.get_input_embeddings().weight
    with torch.no_grad():
        for place, spelling in enumerate(spellings):
            vectors[known + place] = vectors[spelling].mean(0)


def _kind(tokenizer: Any) -> str:
    return type(tokenizer.backend_tokenizer.model).__name__


def _spelling(splitter: Any, piece: str) -> list[int]:
    # A piece that continues a word is spelt after a sign that no longer piece begins with.
    prefix = splitter.continuing_subword_prefix
    if not piece.startswith(prefix):
        return [token.id for token in splitter.tokenize(piece)]
    ids = [token.id for token in splitter.tokenize("!" + piece.removeprefix(prefix))]
    return ids[1:] or ids
