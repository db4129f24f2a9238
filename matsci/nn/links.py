"""From a linker's chances to the relations worth suggesting."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from matsci.annotations import Relation
from matsci.nn.heads import PairScores
from matsci.nn.pairs import Candidates
from matsci.schema import Schema

_LIKELY = 0.4


@dataclass
class Links:
    """The relations with an end in one sentence, and how many errors to expect within it."""

    relations: list[Relation] = field(default_factory=list)
    doubt: float = 0.0


def choose_links(
    scores: PairScores,
    sentences: int,
    types: Sequence[str],
    schema: Schema | None,
    candidates: Candidates,
) -> list[Links]:
    """Of the usual candidates, the likely ones. Of others, each with its likeliest type."""
    found = [Links() for _ in range(sentences)]
    if not scores.spans:
        return found
    kinds = {kind.name: kind for kind in schema.relations} if schema else {}

    @cache
    def allowed(head: str, tail: str) -> list[bool]:
        return [not schema or (t in kinds and kinds[t].allows(head, tail)) for t in types]

    mask = np.array([allowed(head.label, tail.label) for head, tail in scores.spans])
    chances = np.where(mask, scores.chances[:, 1:], -1)
    best, peaks = chances.argmax(1), chances.max(1)
    for row in np.flatnonzero(peaks >= (_LIKELY if candidates == "usual" else 0)).tolist():
        link = Relation(*scores.spans[row], types[best[row]], confidence=float(peaks[row]))
        for place in set(scores.sentences[row]):
            found[place].relations.append(link)
    heads, tails = np.array(scores.sentences).T
    errors = np.where(peaks >= _LIKELY, 1 - peaks, chances.clip(0).sum(1)) * (heads == tails)
    for links, doubt in zip(found, np.bincount(heads, errors, sentences), strict=True):
        links.doubt = float(doubt)
    return found
