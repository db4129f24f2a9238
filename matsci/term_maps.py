"""A map of terms' vectors: where each lies, its neighbours, and how well analogies hold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from matsci.errors import UserError

MAX_TERMS = 1000
_NEIGHBOURS = 10


@dataclass(frozen=True)
class Term:
    words: str
    group: str = ""


@dataclass(frozen=True)
class Arrow:
    """As in "oxide of", from iron to iron oxide."""

    name: str
    start: str
    end: str


@dataclass(frozen=True)
class Place:
    """`neighbours` come with their cosine similarity, measured before the map flattens them."""

    term: Term
    x: float
    y: float
    neighbours: tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Analogy:
    """`reached` is the term to which the other arrows of the same name lead from this start."""

    arrow: Arrow
    reached: str | None


@dataclass(frozen=True)
class TermMap:
    """`explained` is the share of the variance that each of the two axes shows."""

    encoder: str
    places: tuple[Place, ...]
    analogies: tuple[Analogy, ...]
    explained: tuple[float, float]


def terms_to_map(terms: Sequence[Term], arrows: Sequence[Arrow]) -> list[Term]:
    """Each term once, and the ends of every arrow."""
    found: dict[str, Term] = {}
    for term in (*terms, *(Term(end) for arrow in arrows for end in (arrow.start, arrow.end))):
        found.setdefault(term.words, term)
    if not 3 <= len(found) <= MAX_TERMS:
        raise UserError(f"A map needs 3 to {MAX_TERMS:,} terms, not {len(found):,}.")
    return list(found.values())


def draw(
    encoder: str, terms: Sequence[Term], vectors: NDArray[np.float32], arrows: Sequence[Arrow]
) -> TermMap:
    """Project `vectors` [terms, width] on their first two principal components."""
    centred = vectors - vectors.mean(0)
    left, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    points = (left[:, :2] * sizes[:2]).tolist()
    first, second = (sizes[:2] ** 2 / max((sizes**2).sum(), 1e-9)).tolist()
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    places = []
    for index, likeness in enumerate(units @ units.T):
        nearest = [each for each in np.argsort(-likeness)[: _NEIGHBOURS + 1] if each != index]
        neighbours = tuple((terms[each].words, round(float(likeness[each]), 3)) for each in nearest)
        x, y = points[index]
        places.append(Place(terms[index], x, y, neighbours[:_NEIGHBOURS]))
    analogies = tuple(Analogy(arrow, _reached(arrow, arrows, terms, units)) for arrow in arrows)
    return TermMap(encoder, tuple(places), analogies, (first, second))


def _reached(
    arrow: Arrow, arrows: Sequence[Arrow], terms: Sequence[Term], units: NDArray[np.float32]
) -> str | None:
    row = {term.words: index for index, term in enumerate(terms)}
    alike = [each for each in arrows if each.name == arrow.name and each != arrow]
    if not alike:
        return None
    step = (units[[row[a.end] for a in alike]] - units[[row[a.start] for a in alike]]).mean(0)
    likeness = units @ (units[row[arrow.start]] + step)
    likeness[row[arrow.start]] = -np.inf
    return terms[int(likeness.argmax())].words
