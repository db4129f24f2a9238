"""What a search's words match. `Fe2O3` finds `Fe₂O₃`, and `cm-1` finds `cm−1`."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from matsci.annotations import Range
from matsci.errors import UserError

_MAX_CHARS = 300
_DASHES = "-‐‑–—−⁻₋"
# Each family lists the ways in which papers write the same characters, the plain way first.
_FAMILIES = (("0123456789+", "₀₁₂₃₄₅₆₇₈₉₊", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺"), ("μ", "µ"), ("°", "º", "˚"))
_ALIKE = {
    character: "".join(same)
    for same in (_DASHES, *(column for family in _FAMILIES for column in zip(*family, strict=True)))
    for character in same
}
_PLAIN = str.maketrans({character: same[0] for character, same in _ALIKE.items()})


@dataclass(frozen=True)
class Pattern:
    """Phrases that must all occur in a text. Only A to Z have a case to ignore: δ is not Δ."""

    phrases: tuple[str, ...] = ()
    match_case: bool = False
    whole_words: bool = False

    def __post_init__(self) -> None:
        if sum(map(len, self.phrases)) > _MAX_CHARS:
            raise UserError(f"A search can have at most {_MAX_CHARS} characters.")
        if not "".join(self.words).isprintable():
            raise UserError("The search holds an unprintable character. Type it again.")

    @classmethod
    def parse(cls, typed: str, match_case: bool = False, whole_words: bool = False) -> "Pattern":
        """Separate words may stand anywhere in the text, and words in quotes stand together."""
        found = re.findall(r'["“]([^"”]*)["”]|(\S+)', typed)
        phrases = (quoted.strip() or word for quoted, word in found)
        return cls(tuple(filter(None, phrases)), match_case, whole_words)

    @property
    def words(self) -> list[str]:
        return [word for phrase in self.phrases for word in phrase.split()]

    def matches(self, text: str) -> bool:
        return all(expression.search(text) for expression in self._expressions)

    def find(self, text: str, offset: int = 0) -> list[Range]:
        """Where the phrases stand in a text that starts at `offset`."""
        found = (match for expression in self._expressions for match in expression.finditer(text))
        return sorted((match.start() + offset, match.end() + offset) for match in found)

    @cached_property
    def _expressions(self) -> list[re.Pattern[str]]:
        return [re.compile(self._source(phrase)) for phrase in self.phrases]

    def _source(self, phrase: str) -> str:
        words = ("".join(map(_character_class, word)) for word in phrase.split())
        source = r"\s+".join(word if self.match_case else f"(?ai:{word})" for word in words)
        if self.whole_words and phrase[0].isalnum():
            source = rf"(?<!\w){source}"
        if self.whole_words and phrase[-1].isalnum():
            source = rf"{source}(?!\w)"
        return source


def like_patterns(word: str) -> tuple[str, list[str]]:
    """LIKE patterns, escaped by backslash: one for any spelling of the word, and one for each.

    A text that holds the word fits the first and one of the others, so a database can sift by them.
    """
    plain = word.translate(_PLAIN)
    spellings = {word: None}
    for choice in product(*_FAMILIES):
        table = str.maketrans("".join(family[0] for family in _FAMILIES), "".join(choice))
        spellings[plain.translate(table)] = None
    return _like(word, "".join(_ALIKE)), list(dict.fromkeys(_like(s, _DASHES) for s in spellings))


def _character_class(character: str) -> str:
    return f"[{re.escape(_ALIKE[character])}]" if character in _ALIKE else re.escape(character)


def _like(word: str, wild: str) -> str:
    parts = ("_" if each in wild else rf"\{each}" if each in r"\%_" else each for each in word)
    return f"%{''.join(parts)}%"
