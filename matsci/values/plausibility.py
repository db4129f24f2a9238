"""Values that cannot be right, which usually means that a label is wrong."""

import re
from collections.abc import Iterable

from matsci.values.reading import Reading
from matsci.values.roles import words_of

_YEAR = 3.16e7
# The least and the most, in SI units, that a materials paper can be expected to report.
_LIMITS = {
    "temperature": (0.0, 4300.0),
    "time": (0.0, 30 * _YEAR),
    "mass": (0.0, 1e4),
    "volume": (0.0, 100.0),
    "amount of substance": (0.0, 1e5),
    "concentration": (0.0, 6e4),
    "mass per volume": (0.0, 2.3e4),
    "mass fraction": (0.0, 1.0),
    "volume fraction": (0.0, 1.0),
    "mole fraction": (0.0, 1.0),
    "pH": (-2.0, 16.0),
    "temperature rate": (-1e7, 1e7),
    "rotation speed": (0.0, 3e3),
    "specific area": (0.0, 1e7),
    "conductivity": (0.0, 1e9),
}
# Words for a step, and the temperatures in kelvin at which it can be done.
_STEPS = (
    (re.compile(r"calcin|sinter|\bfir(?:ed|ing)|pyroly|carboni[sz]"), 350.0, 3600.0),
    (re.compile(r"reflux|autoclav|hydrothermal|stirr|sonicat|wash|centrifug"), 70.0, 900.0),
)
# A word in a type's name, and a word in the name of each quantity that suits it.
_EXPECTED = {
    "temperature": "temperature",
    "time": "time|count",
    "duration": "time|count",
    "thickness": "length",
    "voltage": "voltage",
    "conductivity": "conductivity",
}


def doubt_about(text: str, reading: Reading, subject: str, types: Iterable[str]) -> str:
    """Why the value is implausible, or nothing. `types` name its spans and relations."""
    ends = [end for end in (reading.si_min, reading.si_max) if end is not None]
    if not ends:
        return ""
    least, most = _LIMITS.get(reading.quantity, (min(ends), max(ends)))
    if reading.qualifier != "±" and (min(ends) < least or max(ends) > most):
        return f"{text} is not a plausible {reading.quantity}."
    if reading.quantity == "temperature":
        for step, least, most in _STEPS:
            if step.search(subject.lower()) and not least <= max(ends) <= most:
                return f'{text} is not a plausible temperature for "{subject}".'
    for name in types:
        words = words_of(name)
        expected = "|".join(_EXPECTED[word] for word in words if word in _EXPECTED)
        if expected and "rate" not in words and not re.search(expected, reading.quantity):
            return f"{text} measures {reading.quantity}, but is labelled {name}."
    return ""
