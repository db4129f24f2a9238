"""The abbreviations that a paper defines. They mean nothing outside it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from matsci.values.formulae import element_names, parse_formula, plain_formula

_SHORT = r"(?=[\w-]*[A-Z][\w-]*[A-Z])[A-Za-z\d][\w-]{1,11}"
_DEFINED = re.compile(
    rf" ?\((?:(?:denoted|abbreviated|hereafter|hereinafter|referred to)(?: as)? )?({_SHORT})[,;)]"
    r"(?!\d)"
)
_NOT_ONE = re.compile(r"[IVX]+|OH|AR|GR|ACS")
_NOT_A_NAME = re.compile(r"\b(?:in|was|were|is|and|with|at|the|to)\s|\s[\d.]+\s|^[(\[]")
_SPELT_OUT = re.compile(rf"(?<![\w/-])({_SHORT}) \(((?:[^\s(),;]|\([^\s()]*\)){{4,80}})[,;)]")
_REACH = 150


def find_abbreviations(text: str, aliases: Iterable[tuple[str, str]] = ()) -> dict[str, str]:
    """What each abbreviation stands for. `aliases` are pairs of names that labels have linked.

    One that is given two different compositions stays unresolved.
    """
    meanings: dict[str, list[str]] = defaultdict(list)
    for pair in aliases:
        short, long = sorted(map(plain_formula, pair), key=len)
        if re.fullmatch(_SHORT, short) and not parse_formula(short):
            meanings[short].append(long)
    for short, long in _definitions(text):
        meanings[short].append(long)
    found = {}
    for short, longs in meanings.items():
        formulae = {frozenset(atoms.items()): x for x in longs if (atoms := parse_formula(x))}
        if len(formulae) <= 1:
            found[short] = next(iter(formulae.values()), longs[0])
    return found


def _definitions(text: str) -> Iterator[tuple[str, str]]:
    for match in _DEFINED.finditer(text):
        short = match[1]
        before = text[max(match.start() - _REACH, 0) : match.start()]
        words = re.split(r"[.;:,] |\n", before)[-1].split()
        if not words or _NOT_ONE.fullmatch(short) or parse_formula(short):
            continue
        last = plain_formula(words[-1])
        if _abbreviates(short, last):
            yield short, last
        elif name := _name_for(short, words):
            yield short, plain_formula(name)
    for short, long in _SPELT_OUT.findall(text):
        if not parse_formula(short) and _abbreviates(short, plain_formula(long)):
            yield short, plain_formula(long)


def _abbreviates(short: str, formula: str) -> bool:
    """Whether the letters are the initials of a formula's elements, give or take one."""
    atoms = parse_formula(formula) or {}
    if set(re.findall("[A-Z][a-z]", short)) & (element_names().keys() - atoms.keys()):
        return False
    initials = {symbol[0] for symbol in atoms}
    letters = re.findall("[A-Z]", short)
    strays = sum(letter not in initials for letter in letters)
    return len(initials) > 1 and strays <= (len(letters) > 2 and letters[0] in initials)


def _name_for(short: str, words: list[str]) -> str | None:
    """The last words that start with the first letter and hold the others in order."""
    letters = "".join(re.findall("[a-z]", short.removesuffix("s").lower()))
    best = None
    for count in range(1, min(len(words), len(letters) + 2) + 1):
        name = " ".join(words[-count:])
        rest = iter(name.lower())
        starts = re.match(rf"(?:[\dN,'′]+-)?{letters[0]}", name, re.IGNORECASE)
        is_whole = name.count("(") == name.count(")") and not _NOT_A_NAME.search(name)
        fits = starts and is_whole and short not in name and all(x in rest for x in letters)
        # "titanium tetra isopropoxide (TTIP)" fits without its first word too.
        if fits and (best is None or (letters[0] == letters[1] and best == name.partition(" ")[2])):
            best = name
    return best
