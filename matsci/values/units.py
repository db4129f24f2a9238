"""Units as papers write them. We find the symbols, and pint gives their sizes and dimensions."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice, product
from math import prod
from typing import Any

from matsci.values.quantities import NAMED_UNITS, SI_UNITS

_PREFIXES = {"f": "femto", "p": "pico", "n": "nano", "μ": "micro", "u": "micro", "m": "milli"}
_PREFIXES |= {"c": "centi", "d": "deci", "h": "hecto", "k": "kilo", "M": "mega", "G": "giga"}

# Spellings, pint's name, and the prefixes that it is met with. Pint alone would find a unit in
# nearly any short word: "at", "in", "as", "mesh".
_UNITS = (
    ("m", "meter", "pnμumcdk"),
    ("g", "gram", "nμumk"),
    ("s", "second", "fpnμum"),
    ("L l", "liter", "nμumd"),
    ("mol", "mole", "nμumk"),
    ("M", "molar", "pnμum"),
    ("Pa", "pascal", "mhkMG"),
    ("bar", "bar", "μumk"),
    ("Torr torr", "torr", "μm"),
    ("W", "watt", "nμumk"),
    ("V", "volt", "μumkM"),
    ("A", "ampere", "pnμumk"),
    ("Ω ohm Ohm ohms Ohms", "ohm", "μmkMG"),
    ("S", "siemens", "nμum"),
    ("F", "farad", "pnμum"),
    ("C", "coulomb", "pnμum"),
    ("J", "joule", "μmkM"),
    ("eV", "electron_volt", "mkM"),
    ("cal", "calorie", "k"),
    ("Hz", "hertz", "mkMG"),
    ("N", "newton", "nμmk"),
    ("T", "tesla", "μm"),
    ("K", "kelvin", "m"),
    ("°C", "delta_degC", ""),
    ("°F", "delta_degF", ""),
    ("Å", "angstrom", ""),
    ("h hr hrs hs Hr Hrs", "hour", "k"),
    ("min mins", "minute", ""),
    ("sec secs", "second", ""),
    ("d", "day", ""),
    ("cc", "centimeter**3", ""),
    ("atm", "atmosphere", ""),
    ("psi", "psi", ""),
    ("mmHg", "mmHg", ""),
    ("cP", "centipoise", ""),
    ("Da", "gram/mole", "k"),
    ("Oe", "ampere/meter*250/pi", "k"),
    ("emu", "ampere*meter**2/1000", ""),
    ("sccm SCCM", "centimeter**3/minute", ""),
    ("slm slpm", "liter/minute", ""),
    ("%", "percent", ""),
)
_SYMBOLS = {
    prefix + spelling: _PREFIXES.get(prefix, "") + name
    for spellings, name, prefixes in _UNITS
    for spelling in spellings.split()
    for prefix in ("", *prefixes)
}
_SYMBOLS |= {"Kg": "kilogram", "KV": "kilovolt", "KHz": "kilohertz", "KPa": "kilopascal"}
_SYMBOLS |= {"Mpa": "megapascal", "Gpa": "gigapascal", "KJ": "kilojoule", "Min": "minute"}
_WORD = re.compile(
    r"((?:nano|micro|milli|centi|kilo)?(?:second|gram|lit(?:er|re)|met(?:er|re)|mole|molar|volt"
    r"|watt|ampere|newton)|minute|hour|day|week|month|year|kelvin|micron|angstrom|inch|bar"
    r"|atmosphere)(?:e?s)?"
)
_FACTOR = re.compile(r"([A-Za-zμΩÅ°%]+)(1/2|0\.5|-?[1-4])?")
_MAX_SYMBOL = 12
_RUN_TOGETHER = re.compile(r"[/\d]|Ω|[Oo]hm|[AW]h$|Pas$")
_TWO_WAYS = {"ms": ("meter", "second"), "mK": ("meter", "kelvin")}
# Several symbols that come to one of these have cancelled out, which is a sign of a misreading.
_SIMPLE = ("temperature", "time", "mass", "amount of substance", "length", "area", "frequency")

# With these, nobody writes a power of ten: "10-15 min" is a range, and "105 °C" is not 10⁵.
_EVERYDAY = re.compile(
    r"delta_|kelvin|minute|hour|day|week|month|year|(nano|micro|milli)(meter|liter|mol)|liter"
    r"|(milli)?gram(?!/)|(kilo|mega|giga)(pascal|volt)|(milli)?(volt|watt)|milliampere|farad"
    r"|centimeter\*\*3|angstrom|micron"
)
_SUPERSCRIPTS = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[‐‑‒–—−]|À(?=\d)", "-"),
        (r"(?<=\d) ?[Â´] ?(?=10)", " × "),
        (r"[·∙⋅•]", "·"),
        (r"\+ ?/? ?-", "±"),
        (r"\^ ?[{(] ?([-+]?[\d./]+) ?[})]", r"^\1"),
        # Extraction from a PDF leaves the degree sign as o, 8, 1, 0 or a control character.
        (r"(?:(?<![A-Za-z])o|(?<=\d )[018]|[\x00-\x08\x0e-\x1f\ufffd]) ?(?=C(?![A-Za-z]))", "°"),
        (r"(?:°|[Dd]eg(?:rees?)?\.?) ?(?:[Cc]elsius|[Cc]entigrade|C|c\b)|\b[Cc]elsius", "°C"),
        (r"(?:°|deg(?:rees?)?) ?F(?:ahrenheit)?", "°F"),
        (r"(?:°|deg(?:rees?)?) ?K(?:elvin)?", "K"),
        (r"per ?cent\b", "%"),
    )
]


@dataclass(frozen=True, slots=True)
class Unit:
    """A number in this unit is `number * size + zero` in `si`."""

    quantity: str
    si: str
    size: float
    zero: float = 0.0
    everyday: bool = True


def plain(text: str) -> str:
    """The text with one spelling for each dash, dot, power and degree."""
    text = _SUPERSCRIPTS.sub(r"^\g<0>", re.sub("Â(?=[°µ±])", "", text))
    text = unicodedata.normalize("NFKC", re.sub("[º˚◦∘]", "°", text.replace("^⁰C", "°C")))
    text = " ".join(text.split())
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    return text


@lru_cache(maxsize=4096)
def read_unit(text: str) -> Unit | None:
    """The unit that `plain` text stands for, if there is exactly one."""
    text = text.replace("^", "")
    for spelling, quantity, si, size in NAMED_UNITS:
        if re.fullmatch(spelling, text, re.IGNORECASE):
            return Unit(quantity, si, size, everyday=quantity != "count")
    found = {unit.si: unit for factors in _spellings(text) if (unit := _converted(factors))}
    return next(iter(found.values())) if len(found) == 1 else None


Factors = tuple[tuple[str, float], ...]


def _spellings(text: str) -> Iterator[Factors]:
    """Each way to take the text as symbols with their powers."""
    text = re.sub(r"(?<=[A-Za-z]) ?- ?(?=[1-4]\b)", "-", text.replace(" per ", "/"))
    text = re.sub(r"s\.c\.c\.m\.?", "sccm", text)
    text = re.sub(r"(?<=m)-(?=K)", " ", text)
    text = re.sub(r"\b([cm]?m) (?=[23]\b|Hg)|\b([mkM]) (?=Ω|Torr)|\b(μ) ", r"\1\2\3", text)
    text = re.sub(r"(?<=/) ?1,?000 ?h\b", "kh", text)
    choices: list[list[Factors]] = []
    for place, part in enumerate(re.split(r"/(?!2)", text)):
        if _FACTOR.sub("", part).strip(" ·.*()") or (place and not part.strip()):
            return
        for letters, written in _FACTOR.findall(part):
            power = 0.5 if written == "1/2" else float(written or 1)
            if written == "1" or (place and power < 0):
                return  # A minus sign is lost, or one too many.
            sign = -1 if place else 1
            choices.append(
                [
                    (*((name, sign) for name in first), (last, sign * power))
                    for *first, last in _names(letters)
                    if not first or _RUN_TOGETHER.search(text)
                ]
            )
    if 0 < len(choices) <= 5:
        yield from (sum(parts, ()) for parts in islice(product(*choices), 64))


def _names(letters: str) -> list[tuple[str, ...]]:
    """Pint's names for one symbol, or for a few that are run together, as in "mWcm"."""
    if letters in _SYMBOLS:
        return [(_SYMBOLS[letters],), *filter(None, [_TWO_WAYS.get(letters)])]
    if word := _WORD.fullmatch(letters.lower()):
        return [(word[1],)]
    if len(letters) > _MAX_SYMBOL:
        return []
    splits = [
        (_SYMBOLS[letters[:cut]], *rest)
        for cut in range(1, len(letters))
        if letters[:cut] in _SYMBOLS
        for rest in _names(letters[cut:])
    ]
    fewest = min([3, *map(len, splits)])
    return [names for names in splits if len(names) == fewest]


def _converted(factors: Factors) -> Unit | None:
    measure: Any = prod(_measure(name) ** power for name, power in factors)
    (first, power), alone = factors[0], len(factors) == 1
    everyday = power > 0 and bool(_EVERYDAY.match(first))
    if measure.dimensionless:
        is_share = len(factors) == 2 and all(name.endswith("gram") for name, _ in factors)
        return Unit("mass ratio", "kg/kg", measure.magnitude) if is_share else None
    quantity = _quantities().get(measure.dimensionality)
    if any(name == "percent" for name, _ in factors):
        is_rate = first == "percent" and quantity == "frequency"
        return Unit("relative rate", "1/s", measure.magnitude) if is_rate else None
    is_force = factors == (("kilogram", 1), ("centimeter", -2))
    if quantity is None or (quantity in _SIMPLE and not alone) or is_force:
        return None
    if quantity == "pressure" and first.endswith(("joule", "watt")):
        return Unit("energy density", "J/m^3", measure.magnitude, everyday=everyday)
    zero = 0.0
    if quantity == "temperature":
        zero = _registry().Quantity(0, first.removeprefix("delta_")).to("K").magnitude
    return Unit(quantity, SI_UNITS[quantity], measure.magnitude, zero, everyday)


@cache
def _registry() -> Any:
    import pint  # Slow to import, and most commands read no units.

    return pint.UnitRegistry()


@cache
def _measure(name: str) -> Any:
    return _registry().Quantity(f"1.0 * {name}").to_base_units()


@cache
def _quantities() -> dict[Any, str]:
    return {_registry().get_dimensionality(si): name for name, si in SI_UNITS.items()}
