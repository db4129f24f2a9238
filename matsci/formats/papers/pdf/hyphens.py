"""Telling a word that was broken at a line's end from one that has a hyphen of its own."""

import re
from collections import Counter
from collections.abc import Iterable

from matsci.formats.papers.scripts import clean

_OPENS_COMPOUND = re.compile("self|well|high|low|half|cross|solid|sol|two|three|four|single|long")
_ENDS_COMPOUND = re.compile(
    "based|doped|like|type|free|rich|coated|lined|assisted|induced|dependent|derived|containing"
    "|prepared|synthesi[sz]ed|received|deposited|grown|situ|milled|milling|temperature|phase"
    "|step|scale|state|dimensional|supported|stabili[sz]ed|substituted|treated|dried"
)
_ENDS_WORD = re.compile(r"ers?|est|ly|ness|less|able|ments?|ing|ions?|al|ages?|out|fore|over|ever")
_WORD = r"[^\W\d_]+"


class Hyphens:
    """Decides by how the same paper writes the word elsewhere."""

    def __init__(self, lines: Iterable[str]) -> None:
        # The two halves of a broken word are no evidence.
        text = re.sub(rf"\b{_WORD}[-‐]\n{_WORD}", " ", "\n".join(lines).lower())
        self._words = Counter(re.findall(_WORD, text))
        self._compounds = Counter(re.findall(rf"\b({_WORD})[-‐](?=({_WORD}))", text))

    def line_end(self, line: str, following: str) -> str:
        """The line's text as it must end for the following line to be added to it."""
        line = line.rstrip()
        if line.endswith("\xad"):
            return line[:-1]
        if not re.search(r"(?:\S|^)[-‐–—/]$", line[-2:]):
            return line + " "
        broken = re.search(rf"(?<!\w){_WORD}(?=[-‐]$)", clean(line[-40:]))
        rest = re.match(_WORD, clean(following[:40]))
        if not rest or line[-1] not in "-‐":
            return line
        if broken and self._is_one_word(broken[0], rest[0]):
            return line[:-1]
        return line + " " * (rest[0] in ("and", "or"))  # As in "micro- and nanoscale".

    def _is_one_word(self, start: str, rest: str) -> bool:
        halves = start.lower(), rest.lower()
        whole, compound = self._words["".join(halves)], self._compounds[halves]
        if whole or compound:
            return whole > compound
        if not (start[1:].islower() and rest.islower()) or rest in ("and", "or"):
            return False
        if _ENDS_COMPOUND.fullmatch(rest):
            return False
        if _ENDS_WORD.fullmatch(rest):
            return True
        are_words = [len(half) > 2 and half in self._words for half in halves]
        return not (are_words[1] and (are_words[0] or _OPENS_COMPOUND.fullmatch(halves[0])))
