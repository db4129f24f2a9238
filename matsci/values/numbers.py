"""Numbers as papers write them, with the damage that plain text does to powers of ten."""

import re

_WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_WORDS += ["eleven", "twelve"]
_DIGITS = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|[1-9]\d?(?: \d{3})+|\d+[.,]\d+|\.?\d+)(?!\d)"
_TIMES = r" ?[×xX*·] ?"
POWER = rf"(?:{_TIMES}10(?:\^[-+]?| ?- ?|\+)?[1-9]\d?|[eE][-+]?\d\d?)(?![\d.])"
NUMBER = (
    rf"(?:[-+] ?)?(?:10(?:\^[-+]?| ?- ?)\d\d?(?![\d.,])|{_DIGITS}(?:{POWER})?)"
    rf"|(?i:{'|'.join(_WORDS)})\b"
)
_PARTS = re.compile(rf"([-+]?) ?(?:10(\^[-+]?| ?- ?)(\d\d?)|({_DIGITS})({POWER})?)")
_LARGEST_POWER = 25


class Unreadable(Exception):
    """The value has no one certain reading. The message says why."""


def read_number(text: str, everyday: bool) -> tuple[float, ...]:
    """The number that matches NUMBER, or the two ends of a range that starts "10-".

    An `everyday` unit is one that is never written with powers of ten.
    """
    parts = _PARTS.fullmatch(text)
    if parts is None:
        return (_WORDS.index(text.lower()) + 1.0,)
    minus, mark, exponent, digits, power = parts.groups()
    sign = -1 if minus == "-" else 1
    if mark and mark[0] == "^":
        return (sign * 10.0 ** int(mark[1:] + exponent),)
    if mark and (int(exponent) > _LARGEST_POWER or (everyday and int(exponent) > 10)):
        return sign * 10.0, float(exponent)
    if mark and (everyday or not 0 < int(exponent) <= 10):
        raise Unreadable("a range or a power of ten")
    if mark:
        return (sign * 10.0 ** -int(exponent),)
    if not everyday and not power and re.fullmatch(r"10[2-9]", digits):
        raise Unreadable("may be a power of ten")
    if everyday and power and re.fullmatch(rf"{_TIMES}10\d+", power):
        raise Unreadable("a product or a power of ten")
    # One publisher's PDFs turn the dash of a range into an e.
    if power and re.fullmatch(r"e\d+", power) and (everyday or _decimal(digits) >= 10):
        raise Unreadable("a range or a power of ten")
    return (sign * _decimal(digits) * (read_power(power) if power else 1),)


def read_power(text: str) -> float:
    """The factor that matches POWER."""
    return 10.0 ** int(re.sub(rf"^(?:{_TIMES}10|[eE])|[ ^]", "", text))


def _decimal(digits: str) -> float:
    if re.fullmatch(r"0,\d+|\d\d?,\d", digits):
        return float(digits.replace(",", "."))
    if re.search(r"^0\d|,(?!\d{3}\b)|\d{4},", digits):
        raise Unreadable("a damaged number, or several")
    return float(re.sub("[ ,]", "", digits))
