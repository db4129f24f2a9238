"""Counting values into bars, in the unit that a materials scientist would choose."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from matsci.values.quantities import NAMED_UNITS, SI_UNITS

# The unit's name, its size in SI units, and where its zero lies.
_USUAL = {
    "temperature": ("°C", 1.0, 273.15),
    "temperature difference": ("K", 1.0, 0.0),
    "temperature rate": ("°C/min", 1 / 60, 0.0),
    "time": ("h", 3600.0, 0.0),
    "mass": ("g", 1e-3, 0.0),
    "volume": ("mL", 1e-6, 0.0),
    "length": ("µm", 1e-6, 0.0),
    "amount of substance": ("mmol", 1e-3, 0.0),
    "concentration": ("mol/L", 1e3, 0.0),
    "angle": ("°", math.pi / 180, 0.0),
    "energy": ("eV", 1.602176634e-19, 0.0),
    "energy density": ("J/cm³", 1e6, 0.0),
    "rotation speed": ("rpm", 1 / 60, 0.0),
    "volume flow": ("mL/min", 1e-6 / 60, 0.0),
    "conductivity": ("S/cm", 100.0, 0.0),
    "power density": ("mW/cm²", 10.0, 0.0),
    "current density": ("mA/cm²", 10.0, 0.0),
    "area-specific resistance": ("Ω cm²", 1e-4, 0.0),
    "specific area": ("m²/g", 1e3, 0.0),
    "specific capacity": ("mAh/g", 3600.0, 0.0),
    "fraction": ("%", 0.01, 0.0),
    "mass fraction": ("wt%", 0.01, 0.0),
    "volume fraction": ("vol%", 0.01, 0.0),
    "mole fraction": ("mol%", 0.01, 0.0),
    "relative rate": ("%/kh", 0.01 / 3.6e6, 0.0),
}
_SI = SI_UNITS | {quantity: si for _, quantity, si, _ in NAMED_UNITS}
_MOST_BARS = 40


@dataclass(frozen=True)
class Histogram:
    """Each bar has whether its values are checked, its two edges and its count."""

    unit: str
    is_logarithmic: bool
    bars: list[tuple[bool, float, float, int]]


def histogram(quantity: str, counts: Sequence[tuple[bool, float, int]]) -> Histogram:
    """`counts` hold whether checked, an SI value and how many. There is at least one."""
    unit, size, zero = _USUAL.get(quantity, (_SI.get(quantity, ""), 1.0, 0.0))
    places = [(value - zero) / size for _, value, _ in counts]
    is_logarithmic = not zero and min(places) > 0 and max(places) > 200 * min(places)
    if is_logarithmic:
        places = list(map(math.log10, places))
    wanted = min(_MOST_BARS, 6 + math.isqrt(sum(number for _, _, number in counts)))
    least = (max(places) - min(places) or abs(places[0]) or 1) / wanted
    decade = 10 ** math.floor(math.log10(least))
    width = next(step * decade for step in (1, 2, 2.5, 5, 10) if step * decade >= least)
    bars: Counter[tuple[bool, int]] = Counter()
    for place, (checked, _, number) in zip(places, counts, strict=True):
        bars[checked, math.floor(round(place / width, 6))] += number

    def edge(index: int) -> float:
        return float(f"{10 ** (index * width) if is_logarithmic else index * width:.9g}")

    found = [(checked, edge(i), edge(i + 1), n) for (checked, i), n in sorted(bars.items())]
    return Histogram("" if unit == "1" else unit, is_logarithmic, found)
