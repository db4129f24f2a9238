"""What a material's name says that it is made of."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache

from matsci.values.formulae import Composition, element_names, parse_formula, plain_formula

_FORMS = re.compile(
    r"^(?:(?:pure|anhydrous|commercial|bulk|porous|mesoporous|amorphous|nano|anatase|rutile|cubic"
    r"|as-\w+|[α-ωacghmnpt]|[1-6][HTRC])[ -])+"
    r"|(?: (?:(?:nano|micro)?(?:powder|particle|crystal|wire|tube|rod|sheet|fib(?:er|re)|sphere)"
    r"|(?:thin )?film|pellet|sample|ceramic|foil|metal|gas|N[PWRTC]|QD)s?)+$"
    r"| ?\((?:[xyz] ?=[^()]*|aq|[slg])\)$|(?<=O2) ?\((?:[ABMR]|P25)\)$"
)
_PARTS = re.compile(r"[\s@:;,]+|(?<!\d)/|/(?!\d)|[-+](?![\d.]*[xyzδ](?![a-z]{2}))")
_NOT_IN_IT = re.compile(
    r"\S+-(?:free|type|sites?)\b|\b(?:As|In|Co)[ -](?!doped|based)[a-z]{3,}|\bFA(?=Pb|Sn)"
    r"|(?i:ferr[oi](?:electric|magnet|elastic)|phosphor(?:s?\b|escen)|chlorophyll)"
)
_BESIDE_ONE_LETTER = re.compile(
    r"[/@](C)\b|\b(C)[/@]|\b([A-Z])-(?:co-?)?doped|[a-z]-[\d.]+([VWYB])\b"
)
_SYMBOL = re.compile(r"Ln|RE|TM|[A-Z](?:(?![xz])[a-z])?")
_PLACEHOLDERS = {"Ln", "RE", "TM", "M", "A", "R", "T", "X"}

# Words that name an element without holding its name. A stem stands at a word's start.
_STEMS = {
    "Ti": "titan", "Al": "alumin|sapphire", "Si": "silic|silane|siloxane|quartz", "Zr": "zircon",
    "Ce": "ceri[ac]|cerous|cerate", "Y": "yttri", "Fe": "ferr|hematite|magnetite|steel",
    "Cu": "cupr", "Sn": "stann", "Mo": "molybd", "W": "tungst", "V": "vanad", "Nb": "niob",
    "Ta": "tantal", "Mn": "mangan|permangan", "Cr": "chrom(?:i[act]|ate)|dichromate",
    "Co": "cobalt", "Ni": "nickel", "Mg": "magnesi", "Hf": "hafni", "Gd": "gadolin", "Sm": "samari",
    "La": "lanthan(?:um|a)", "Sc": "scandi", "Bi": "bismuth", "Sb": "antimon", "As": "arsen",
    "Ge": "germani", "Se": "selen", "Te": "tellur", "Cs": "caesium", "Au": "chloroaur",
    "Pt": "platin|(?:hexa)?chloroplatin", "P": "phosph", "S": "sul(?:f|ph)|thio", "B": "bor[aio]",
    "N": "nitr|ammoni", "F": "fluori", "Cl": "chlor|hydrochlor", "Br": "brom", "I": "iod",
    "C": "carb|graph(?:ene|ite)|diamond", "O": r"\w*oxide",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Material:
    """`stands_for` spells out an abbreviation. `composition` is empty unless one formula gives it.

    `elements` are those that the name shows, so for a name in words some may be missing.
    """

    text: str
    stands_for: str = ""
    composition: Composition = field(default_factory=dict)
    elements: tuple[str, ...] = ()


def read_material(text: str, abbreviations: Mapping[str, str]) -> Material:
    """`abbreviations` are those of the material's paper."""
    name = _FORMS.sub("", plain_formula(text[:300]))
    meaning = abbreviations.get(name) or abbreviations.get(name.removesuffix("s"), "")
    composition, elements = _made_of(meaning or name)
    if not composition:
        for part in _PARTS.split(name):
            if known := abbreviations.get(part.strip("()").lstrip("0123456789")):
                elements += _made_of(known)[1]
    return Material(text, meaning, dict(composition), tuple(dict.fromkeys(elements)))


@lru_cache(maxsize=20_000)
def _made_of(name: str) -> tuple[Composition, tuple[str, ...]]:
    if composition := parse_formula(_FORMS.sub("", name)):
        return composition, tuple(composition)
    name = _NOT_IN_IT.sub("", name)
    found = [symbol for part in _PARTS.split(name) for symbol in _in_part(part)]
    found += filter(element_names().__contains__, map("".join, _BESIDE_ONE_LETTER.findall(name)))
    found += [match.lastgroup or "" for match in _element_words().finditer(name.lower())]
    return {}, tuple(found)


def _in_part(part: str) -> Iterator[str]:
    """The elements in one word of a name, which may be a formula with pieces left open."""
    part = re.sub(r"^[\d.%]+|\([IVXiv]+\)|\d*\^|(?<=[a-z])N[PWRTC]s?$", "", part)
    if len(part) < 2:
        return
    if composition := parse_formula(part) or parse_formula(part.strip("()")):
        yield from composition
        return
    # "Ny" and "Oy" are an element and a variable, but "Dy" is dysprosium.
    known = element_names().keys() | _PLACEHOLDERS
    symbols = [each if each in known else each.rstrip("y") for each in _SYMBOL.findall(part)]
    rest = _SYMBOL.sub("", part)
    is_shaped = re.search(r"[\d(]", rest) and re.fullmatch(r"[\d.()\[\]xyznδ+·-]+", rest)
    if is_shaped and known.issuperset(symbols) and not "".join(symbols).isupper():
        yield from (symbol for symbol in symbols if symbol not in _PLACEHOLDERS)


@cache
def _element_words() -> re.Pattern[str]:
    names = (
        rf"(?P<{symbol}>{name}\b{'|' + _STEMS[symbol] if symbol in _STEMS else ''})"
        for symbol, name in element_names().items()
    )
    return re.compile(rf"\b(?:di|tri|tetra|ortho|meta|tetraethyl|tetrabutyl)?(?:{'|'.join(names)})")
