"""What the words before and after a value say about its unit."""

import re

_CHANGED_BY = re.compile(
    r"(?:(?:temperature|point|\bT[a-z]?\b).*\b(?:increas|decreas|rais|ris|ros|lower|higher|reduc"
    r"|drop|fell|shift|differ|var[yi]|exceed)|(?:increas|decreas|rais|lower|reduc|shift|exceed)"
    r".*(?:temperature|point|\bT[a-z]?\b)|(?:cool|heat)ed)\w*(?: \S+){0,3} by $"
)
_CHANGE_BEFORE = re.compile(
    r"(?:[Δ∆] ?T\w* ?(?:[=≈~]|of|was|is)?|\b(?:increment|difference|rise|drop|increase|decrease"
    r"|hysteresis|shift|accuracy|undercooling|supercooling)s?(?: in \w+)? (?:of|was|is)"
    r"|±|\bT[gmc] ?[+−]) ?$"
)
_CHANGE_AFTER = re.compile(
    r" (?:(?:higher|lower|hotter|colder|cooler|warmer)(?: than| compared|[.,;)]|$)"
    r"|(?:above|below) (?:(?:\S+ ){0,3}(?:temperature|point)|(?:\S+ )?T[a-z]?|that|ambient)\b)"
)
_STEP_BEFORE = re.compile(r"\b(?:every|(?:in steps|with (?:a step|steps)|intervals?|size) of) $")
_STEP_AFTER = re.compile(r" (?:intervals?|increments?|steps)\b")
_DISSOLVED = re.compile(
    r" (?:\S+ )?(?:aqueous|solution|buffer|in (?:water|ethanol))| (?:HCl|NaOH|KOH)"
)
_PROPORTION = re.compile(r"\b[A-Z][a-z]?/[A-Z][a-z] ?= ?$")
_HEAT = re.compile(r"heat|calcin|sinter|anneal|dried|fired|furnace|oven|temperature")
_CYCLING = re.compile(r"charg|capacit|cycl|mA ?h|\bC[- ]rate|coulomb")
_NUMBER_BEFORE = re.compile(r"(?:(?:twen|thir|for|fif|six|seven|eigh|nine)ty|\band a)[- ]$")
_UNIT_AFTER = re.compile(
    r"√|(?: [A-Z][a-z]?)? (?:\([\w ·]{1,8}\)|(?:[mk]?g|cm|mol)[A-Za-z]{0,4})[-−–⁻][1-3¹²³](?!\w)"
    r"| (?:per|an?) (?:min(?:ute)?|hour)\b(?! later)"
)
_NEGATED = re.compile(r"(?:\b(?:not|never|cannot)|n't)(?: [a-z]+){0,3} $")
_BOUND_FOLLOWS = re.compile(r"\b(?:for|of|in|to|at|by|is|are|was|were|just|well) $")
_AIMED = re.compile(
    r"\b(?:(?:pre|re)?heat|cool|warm|rais|ramp|increas|br[io][nu]g|calcin|sinter|anneal|fir(?:ed|ing)"
    r"|pressuri|fill|top+(?:ed|ing)|ma[dk]e|making|dilut|adjust)",
    re.IGNORECASE,
)
_DEGREES = re.compile(r" ?(?:°|deg(?:rees?)?)$")


def is_difference(before: str, after: str, is_range: bool) -> bool:
    """Whether a temperature is a change, so that 50 °C is 50 K."""
    # "The interval of 500–800 °C" is no step.
    is_step = not is_range and (_STEP_BEFORE.search(before[-20:]) or _STEP_AFTER.match(after))
    is_changed = before.endswith(" by ") and _CHANGED_BY.search(before[-100:])
    is_named = _CHANGE_BEFORE.search(before[-40:]) or _CHANGE_AFTER.match(after)
    return bool(is_step or is_changed or is_named)


def without_aim(text: str, before: str) -> str:
    """An aim such as "heated up to 500 °C" is reached, where "stable up to 500 °C" is a bound."""
    is_aim = text.startswith("up to ") and _AIMED.search(before[-100:])
    return text.removeprefix("up to ") if is_aim and not _BOUND_FOLLOWS.search(before) else text


def with_unit_meant(text: str, before: str, after: str) -> str | None:
    """The text with a symbol spelt out, where its sentence leaves it one meaning."""
    sentence = f"{before} {text} {after}"
    # Without a space, the last digit of "600C" may be what is left of a degree sign.
    if re.search(r"\d C$", text) and _HEAT.search(sentence) and not _CYCLING.search(sentence):
        return f"{text[:-1]}°C"
    if re.search(r"\d C(?:/| ?)(?:min|h)\b", text):
        return text.replace(" C", " °C")
    for symbol, name, sign in (
        ("A", "ampere", r"\bcurrent|10\^?-\d+ A|[eE]-\d+ A"),
        ("N", "newton", r"\b(?:load of|force)"),
        ("m", "metre", r"\b(?:length of|height of|distance of|\d m long)"),
    ):
        if re.search(rf"\d ?{symbol}$", text) and re.search(sign, sentence):
            return text[:-1] + name
    if _DEGREES.search(text) and re.search(r"θ|\bangle", before[-60:]):
        return _DEGREES.sub(" arc degrees", text)
    is_pair = re.fullmatch(r"\D*[\d.]+ ?: ?[\d.]+", text) and re.search("ratio|mix", sentence)
    if is_pair or (re.fullmatch(r"[\d.]+", text) and _PROPORTION.search(before[-12:])):
        return f"{text} ratio"
    return None


def other_meaning(text: str, before: str, after: str) -> str:
    """Why a unit may not mean what it usually does, or nothing."""
    if text.endswith("K") and re.search(r"\bM[wWn]\b|molecular weight|PVP|PEG", before[-25:]):
        return "kelvin or thousands"
    if re.search(r"\d ?[nμµm]m$", text) and _DISSOLVED.match(after):
        return "a length, or a concentration in small capitals"
    is_spun = re.search(r"(?:[×x] ?|\b(?:at|of) |\()$", before) and "entrifug" in before + after
    if is_spun and re.search(r"(?<![.\d])\d{3,} ?g$", text):
        return "grams or a centrifuge's g"
    return ""


def cut_short(text: str, before: str, after: str) -> str:
    """Why the text is only a piece of its value, as in "twenty-four hours", or nothing."""
    if (text[0].isalpha() and _NUMBER_BEFORE.search(before)) or after.startswith(" and a half"):
        return "part of a longer number"
    return "part of a longer unit" if _UNIT_AFTER.match(after) else ""


def doubtful_bound(text: str, before: str, quantity: str) -> str:
    """Why words such as "above" or "under" may not bound the value that way, or nothing."""
    if _NEGATED.search(before):
        return "a bound that may be denied"
    # "Added over 2 h" and "pressed under 5 MPa" state no bounds.
    is_condition = re.match("under|over" if quantity == "time" else "under", text, re.IGNORECASE)
    if is_condition and not _BOUND_FOLLOWS.search(before):
        return "a bound or the value itself"
    return ""
