"""Reading one value into SI units. What has no certain reading is left blank, with the reason."""

import re
from dataclasses import dataclass
from functools import lru_cache

from matsci.values import context
from matsci.values.numbers import NUMBER, POWER, Unreadable, read_number, read_power
from matsci.values.units import Unit, plain, read_unit

WORDS = "in words"
NO_UNIT = "no unit"
_LONGEST = 100
_REACH = 200

ABOUT = r"[~∼≈≃]|about|around|approximately|approx\.?|ca\.?|roughly|nearly"
_MORE = r"above|(?:more|higher|greater|larger|longer) than"
_LESS = r"below|(?:less|lower|smaller|shorter) than"
AT_LEAST = rf">=?|[≥⩾≧]|at least|{_MORE}|not? (?:{_LESS})"
AT_MOST = rf"<=?|[≤⩽≦]|at most|{_LESS}|not? (?:{_MORE}|exceeding)"
_OR_MORE = r"(?:or|and) (?:more|above|over|higher|greater|larger|longer)|at least"
_OR_LESS = r"(?:or|and) (?:less|below|under|lower|smaller|shorter)|at (?:the )?most"
BOUND_AFTER = rf" (?:(?P<least>{_OR_MORE})|(?P<most>{_OR_LESS}))"
_LEAD = re.compile(
    rf"(?:(?P<between>between)|from|at(?! least| most)|for|of|=)? ?"
    rf"(?:(?P<least>{AT_LEAST}|over|exceeding)|(?P<most>{AT_MOST}|under|up to|within|sub-))? ?"
    rf"(?P<about>{ABOUT})? ?",
    re.IGNORECASE,
)
_UNIT = r"(?:[ -]?(?!to\b|and\b)([^\d\s.,:±~∼-].*?))"
_ONE = re.compile(rf"({NUMBER}){_UNIT}?")
_TWO = re.compile(rf"({NUMBER}){_UNIT}? ?(±|-|~|∼|to\b|and\b) ?(?:{ABOUT})? ?({NUMBER}){_UNIT}")
_BRACKETED = re.compile(rf"\(([^()]+)\)({POWER})? ?(.+)")
_BARE = re.compile(rf"(?:[-+±~∼×x^.,:/()\d ]|to|and|[eE](?=[-+\d])|{ABOUT})+")
_RATIO = re.compile(r"(\d+(?:\.\d+)?) ?[:/] ?(\d+(?:\.\d+)?) \(?([^\d:/].*?)\)?")
_CLOCK = re.compile(r"(\d+) ?(h|hrs?|hours?|min|minutes?) ?(\d\d?) ?(min\w*|s|sec\w*)")
_TRIMMINGS = re.compile(
    r"[ -](?:thick|long|wide|pure|purity)$|(?<=V) (?:vs\.?|versus) [^\d]+$|(?<=%) [A-Z]\w*$"
    r"|(?<=°C)\^?\d+(?:[,-]\d+)*$|(?<=\d h)(?:[2-9]|\d\d)$| ?\[[\d, -]+\]$"  # Citations.
    r"|(?<=\d\d)\(\d\d?\)(?= ?(?:Å|nm))"  # A crystallographer's uncertainty.
)
_WORDED = {
    "temperature": re.compile(r"temperature|^r\.? ?t\b|reflux", re.IGNORECASE),
    "time": re.compile(r"night|\b(?:hour|minute|day|week)s?\b", re.IGNORECASE),
    "pressure": re.compile(r"pressure|vacu", re.IGNORECASE),
}


@dataclass(frozen=True, slots=True)
class Reading:
    """A bound has only one end. `unread` says why both ends are blank."""

    quantity: str = ""
    si_min: float | None = None
    si_max: float | None = None
    si_unit: str = ""
    qualifier: str = ""
    unread: str = ""


def read_value(text: str, before: str = "", after: str = "") -> Reading:
    """`before` and `after` are the rest of the value's sentence."""
    before, after = before[-_REACH:], after[:_REACH]
    text = context.without_aim(text, before)
    reading = _read(text)
    if reading.unread == WORDS:
        return reading
    if reading.unread and (meant := context.with_unit_meant(plain(text), before, after)):
        text, reading = meant, _read(meant)
    if reading.quantity == "temperature":
        if context.is_difference(before, after, is_range=reading.qualifier == "range"):
            return _read(text, difference=True)
        if before.endswith(" by "):
            return Reading(unread="a temperature or a change in one")
    if reading.unread:
        return reading
    is_bound = None in (reading.si_min, reading.si_max)
    doubt = (
        context.other_meaning(text, before, after)
        or context.cut_short(text, before, after)
        or (is_bound and context.doubtful_bound(text, before, reading.quantity))
    )
    return Reading(unread=doubt) if doubt else reading


@lru_cache(maxsize=20_000)
def _read(written: str, difference: bool = False) -> Reading:
    try:
        if len(written) > _LONGEST:
            raise Unreadable("too long for one value")
        return _parsed(_trimmed(plain(written)), difference)
    except Unreadable as doubt:
        if re.search(r"\d", written):
            return Reading(unread=str(doubt))
        quantity = next((name for name, sign in _WORDED.items() if sign.search(written)), "")
        return Reading(quantity, unread=WORDS)


def _trimmed(text: str) -> str:
    """Without the punctuation, adjective or citation that a span may have caught."""
    text = text.rstrip(".,; ")
    if text.count("(") != text.count(")") or re.fullmatch(r"\([^()]*\)", text):
        text = text.strip("() ")
    if bound := re.search(f"{BOUND_AFTER}$", text):
        text = f"{'at least' if bound['least'] else 'at most'} {text[: bound.start()]}"
    text = re.sub(r"^half (?:an? )?", "0.5 ", _TRIMMINGS.sub("", text))
    text = re.sub(r"\bminus (?=\d)", "-", text)
    text = re.sub(r"^an? (?=(?:hour|day|week|month)$)", "1 ", text)
    return re.sub(
        r"^pH(?: values?)? ?(?:[=:]|of|was|were|is)? ?(.+)", r"\1 pH", text, flags=re.IGNORECASE
    )


def _parsed(text: str, difference: bool) -> Reading:
    lead = _LEAD.match(text)
    assert lead is not None
    ends, qualifier = _ends(text[lead.end() :], between=bool(lead["between"]))
    unit = ends[0][1]
    if any(other.quantity != unit.quantity for _, other in ends):
        raise Unreadable("two different quantities")
    sizes = [number * each.size + (0 if difference else each.zero) for number, each in ends]
    low, high = (float(f"{size:.12g}") for size in (min(sizes), max(sizes)))
    quantity = "temperature difference" if difference else unit.quantity
    if lead["least"] and not qualifier:
        return Reading(quantity, low, None, unit.si, "at least")
    if lead["most"] and not qualifier:
        return Reading(quantity, None, high, unit.si, "at most")
    if lead["least"] or lead["most"]:
        raise Unreadable("a bound on a range")
    return Reading(quantity, low, high, unit.si, qualifier or ("about" if lead["about"] else ""))


def _ends(text: str, between: bool) -> tuple[list[tuple[float, Unit]], str]:
    """The one or two numbers that bound the value, and the word for what joins them."""
    if _BARE.fullmatch(text):
        raise Unreadable(NO_UNIT)
    if clock := _CLOCK.fullmatch(text):
        large, small = _unit(clock[2]), _unit(clock[4])
        if large.size > small.size:
            return [(int(clock[1]) * large.size / small.size + int(clock[3]), small)], ""
    if (ratio := _RATIO.fullmatch(text)) and (unit := read_unit(ratio[3])):
        if not unit.quantity.endswith("ratio") or not float(ratio[2]):
            raise Unreadable("several numbers")
        return [(float(ratio[1]) / float(ratio[2]), unit)], ""
    if bracketed := _BRACKETED.fullmatch(text):
        ends, qualifier = _ends(f"{bracketed[1]} {bracketed[3]}", between)
        scale = read_power(bracketed[2]) if bracketed[2] else 1
        return [(number * scale, unit) for number, unit in ends], qualifier
    one, two = _ONE.fullmatch(text), _TWO.fullmatch(text)
    # "1 cm-2 cm" is a range, and "1 mA cm-2 h" is not.
    is_range = two and _quantity(two[2]) and _quantity(two[2]) == _quantity(two[5])
    if one and not is_range and (not two or _quantity(one[2])):
        ends = _numbers(one[1], _unit(one[2]))
        return ends, "range" if len(ends) == 2 else ""
    if two and (two[3] != "and" or between):
        return _pair(*two.groups())
    raise Unreadable("several numbers" if len(re.findall(NUMBER, text)) > 1 else "not a number")


def _pair(
    first: str, first_unit: str | None, joiner: str, second: str, second_unit: str | None
) -> tuple[list[tuple[float, Unit]], str]:
    unit = _unit(second_unit)
    ends = [*_numbers(first, _unit(first_unit or second_unit)), *_numbers(second, unit)]
    if len(ends) != 2:
        raise Unreadable("several numbers")
    (one, own), (other, _) = ends
    power = None if first_unit or re.search(rf"{POWER}|^10\D", first) else re.search(POWER, second)
    if joiner == "±":
        one *= read_power(power[0]) if power else 1
        if unit.si == "1" and own != unit:
            other, unit = abs(one) * other * unit.size, own
        if own != unit:
            raise Unreadable("two different units")
        return [(one - other, unit), (one + other, unit)], "±"
    if power:
        raise Unreadable("the power of ten may cover one number or both")
    # In some countries, "5.10-6" is 5 × 10⁻⁶.
    if joiner == "-" and not first_unit and first.endswith(".10") and second.isdigit():
        raise Unreadable("a range or a power of ten")
    if joiner == "-" and not first_unit and one > other > 0:
        if first == "10":
            raise Unreadable("a range or a power of ten")
        if len(first) > len(second) + 1:
            raise Unreadable("a shortened range")
    return ends, "range"


def _numbers(text: str, unit: Unit) -> list[tuple[float, Unit]]:
    if unit.zero and re.fullmatch(r"\d\.\d[05]0|\d{3},\d{3}", text):
        raise Unreadable("a damaged number, or several")
    if unit.quantity in ("rotation speed", "count") and re.fullmatch(r"[1-9]\d*\.\d{3}", text):
        raise Unreadable("the point may mark thousands")
    if re.fullmatch(r"10[12]\d", text) and re.match("(per )?(area|volume)$|resist", unit.quantity):
        raise Unreadable("may be a power of ten")
    is_small = unit.quantity == "specific area" and text.isdigit()
    return [(n, unit) for n in read_number(text, unit.everyday or is_small)]


def _quantity(text: str | None) -> str:
    return unit.quantity if text and (unit := read_unit(text)) else ""


def _unit(text: str | None) -> Unit:
    if not text:
        raise Unreadable(NO_UNIT)
    # Celsius, a C-rate or coulombs; amperes or ångströms; metres, molar or a µm that lost its µ.
    if re.fullmatch(r"[CAFNSm]|C ?/? ?(?:min|h)(?:-1)?|[Dd]eg(?:rees?)?|°", text):
        raise Unreadable("the unit has several meanings")
    if (unit := read_unit(text)) is None:
        raise Unreadable("several numbers" if re.search(r"\d\d|\s\d", text) else "unknown unit")
    return unit
