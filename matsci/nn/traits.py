"""What a word's spelling says. An uncased encoder cannot tell Co from CO, and these can."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from matsci.nn.lattice import Ints
from matsci.text.normalise import normalise

MAX_TRAITS = 40_000
_ELEMENTS = (
    "H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se "
    "Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb "
    "Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Th U Pu"
)
_ELEMENT = "|".join(sorted(_ELEMENTS.split(), key=len, reverse=True))
_FORMULA = re.compile(rf"[(\[]?(?:(?:{_ELEMENT})[\d.()\[\]xyzδ·*]*)+")


@lru_cache(maxsize=100_000)
def traits_of(word: str) -> tuple[int, ...]:
    """A word's traits, as hashes: a saved model then holds no readable words."""
    word = normalise(word[:60])
    lower = re.sub(r"\d", "0", word.lower())
    shape = "".join(
        "X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in word
    )
    elements = len(re.findall(_ELEMENT, word)) if _FORMULA.fullmatch(word) else 0
    traits = (
        word,
        lower,
        lower[:5],
        lower[:3],
        lower[-4:],
        lower[-3:],
        lower[-2:],
        shape[:5],
        re.sub(r"(.)\1+", r"\1", shape)[:6],
        f"{min(elements, 3)} {'0' in shape}",
    )
    return tuple(
        zlib.crc32(f"{slot} {trait}".encode(errors="replace")) for slot, trait in enumerate(traits)
    )


def common_traits(words: Iterable[str], inherited: Iterable[int]) -> tuple[int, ...]:
    counts = Counter(inherited)
    for word, count in Counter(words).items():
        for trait in traits_of(word):
            counts[trait] += count
    return tuple(trait for trait, _ in counts.most_common(MAX_TRAITS))


class Vocabulary:
    """The traits seen in training. Row 0 stands for every other."""

    def __init__(self, traits: Sequence[int]) -> None:
        rows = {trait: row for row, trait in enumerate(traits, 1)}
        self._of = lru_cache(100_000)(lambda word: [rows.get(t, 0) for t in traits_of(word)])

    def rows(self, words: Sequence[str]) -> Ints:
        """[words, traits of a word]"""
        return np.array(list(map(self._of, words)))
