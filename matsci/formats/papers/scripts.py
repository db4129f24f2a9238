"""Superscripts, subscripts and citation marks as plain text that keeps their meaning."""

import html
import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

Style = Literal["plain", "sup", "sub", "power", "cite"]
"""`sup` is any raised text. `power` is known to be no citation, and `cite` is known to be one."""


class Run(NamedTuple):
    text: str
    style: Style = "plain"


_RAISED = dict(zip("0123456789+-−–‒=()nix", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁻⁼⁽⁾ⁿⁱˣ", strict=True))
_LOWERED = dict(zip("0123456789+-−–", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋", strict=True))

SYMBOL_FONT = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzDFGLPQSWXY-£³´¸¹»¥®×·¢Ö",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΞΨ−≤≥×÷≠≈∞→⋅•′√",
)
"""What the Symbol font draws for each Latin-1 character."""

_REPLACED: dict[int, str | None] = {
    **{code: None for code in range(32) if not chr(code).isspace()},
    **dict.fromkeys(map(ord, "\xad\u200b\u2060\u2061\u2062\u2063\ufeff")),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    # Word stores the Symbol font's characters in this private range.
    **{0xF000 + code: chr(code).translate(SYMBOL_FONT) for code in range(32, 256)},
}

_NUMBERS = re.compile(r"[\[(]?(\d{1,3}[a-z]?(?: ?[-–−,;] ?\d{1,3}[a-z]?)*)[\])]?")
_TAG = re.compile(
    r"<(/?)(?:jats:|ce:)?(sup|sub|inf|i|b|em|strong|italic|bold|sc|scp|span|p|br)"
    r"(?: [\w:-]+=[^<>]*)? ?/?>",
    re.IGNORECASE,
)
# After punctuation, a formula, a year or a word that is no unit, a raised number is no power.
_TAKES_NO_POWER = re.compile(
    r"(?:[.,;:%”\"]|°C|[A-Za-z)]\d+|[a-z]{4}\)|pH \d+|\b(?:19|20)\d\d"
    r"|[a-zA-Z]{4}(?<![cmnk]m)(?<!inch)(?<!meter)(?<!metre))$"
)
_CONTEXT = 24


def clean(text: str) -> str:
    """One line of text, with single spaces and no ligatures or invisible characters."""
    return unicodedata.normalize("NFC", " ".join(text.translate(_REPLACED).split()))


def render(runs: Iterable[Run]) -> str:
    """The runs as one clean line: 10³, Fe³⁺, Li2O, and "at pH 7 [12]."."""
    merged = _merged(runs)
    parts: list[str] = []
    before = ""
    for index, (text, style) in enumerate(merged):
        after = merged[index + 1] if index + 1 < len(merged) else Run("")
        following = after.text[:2] if after.style == "plain" else ""
        if style == "sup" and _is_citation(text, before, following):
            style = "cite"
        if style == "cite":
            text = _citation(text, before) + " " * following[:1].isalnum()
            # A mark after the full stop would open the next sentence.
            if text.startswith(" [") and re.search(r"(?<!\bal)(?<!\b[Rr]ef)[.,;:]$", before):
                text, parts[-1] = text.rstrip() + parts[-1][-1] + " ", parts[-1][:-1]
                text = text.rstrip() if following[:1] in ")]" else text
        elif style == "sub":
            text = _subscript(text, before, following)
        elif style != "plain":
            text = _superscript(text, before, following)
        parts.append(text)
        before = (before + text)[-_CONTEXT:]
    return clean("".join(parts))


def tagged_runs(text: str) -> list[Run]:
    """The runs of text that may hold tags such as <sup>, where a bare "<" means less than."""
    text = re.sub(r"&#?\w{1,30};", lambda entity: html.unescape(entity.group()), text)
    pieces = _TAG.split(text)
    runs = [Run(pieces[0])]
    style: Style = "plain"
    for closing, name, words in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if name.lower() in ("sup", "sub", "inf"):
            style = "plain" if closing else "sup" if name.lower() == "sup" else "sub"
        runs.append(Run(" " * (name.lower() in ("p", "br")) + words, style))
    return runs


def _merged(runs: Iterable[Run]) -> list[Run]:
    """Neighbours of one style as one run, with the spaces at a script's edges moved outside."""
    pieces = [run for run in runs if run.text]
    for index in range(1, len(pieces) - 1):
        between_citations = pieces[index - 1].style == pieces[index + 1].style == "cite"
        if between_citations and not pieces[index].text.strip(" ,;-–−"):
            pieces[index] = Run(pieces[index].text, "cite")
    spaced: list[Run] = []
    for text, style in _joined(pieces):
        if style == "plain":
            spaced.append(Run(text))
        else:
            lead, tail = " " * text[0].isspace(), " " * text[-1].isspace()
            spaced += [Run(lead), *_with_citation_apart(clean(text), style), Run(tail)]
    return _joined(run for run in spaced if run.text)


def _with_citation_apart(text: str, style: Style) -> list[Run]:
    """A citation may be raised together with a power or a charge, as in cm⁻¹ ¹²."""
    both = style == "sup" and re.fullmatch(rf"([-−–]\d\d?|\d?[+−])[ ,] ?({_NUMBERS.pattern})", text)
    return [Run(both[1], "power"), Run(both[2], "cite")] if both else [Run(text, style)]


def _joined(runs: Iterable[Run]) -> list[Run]:
    groups = groupby(runs, lambda run: run.style)
    return [Run("".join(run.text for run in group), style) for style, group in groups]


def _is_citation(mark: str, before: str, after: str) -> bool:
    """Whether a raised mark that the source does not explain points to the reference list."""
    if not _NUMBERS.fullmatch(mark) or re.search(r"(?<![\d.])(?<!pH )10$", before):
        return False
    if not mark.isdigit():
        return mark[0] == "[" or bool(re.search(r"\d\W+\d", mark))
    if after[:1].isalpha() or not re.search(r"[^\s(\[/–-]$", before):
        return False  # An isotope, or one of several units in a row.
    if _TAKES_NO_POWER.search(before):
        return True
    # Units have small powers. Only 2 and lone symbols, as in 3d¹⁰, take large ones.
    return int(mark) > 4 and not re.search(
        r"(?:(?<![\d.])2|(?<![A-Za-z°])(?<!\d )[a-zA-Z])$", before
    )


def _citation(mark: str, before: str) -> str:
    numbers = _NUMBERS.fullmatch(mark)
    if re.search(r"(?:[\[(]|\b[Rr]ef(?:s|erences?)?\.? )\s*$", before):
        return mark
    if numbers and (mark[0] in "[(") == (mark[-1] in "])"):
        return f" [{numbers[1]}]"
    return " " * (before[-1:].isalnum() and mark[0] not in ",;)]") + mark


def _superscript(text: str, before: str, after: str) -> str:
    if text in ("◦", "∘", "º") or (
        text in ("o", "O") and re.match(r" ?[CF]\b|$", after) and re.search(r"\d ?$", before)
    ):
        return "°"
    if text == "TM":
        return "™"
    if not text.strip("®™©*∗†‡§′″'°") or (
        text in ("st", "nd", "rd", "th") and before[-1:].isdigit()
    ):
        return text
    return _shifted(text, _RAISED, "^")


def _subscript(text: str, before: str, after: str) -> str:
    """Level with the line, as in Li2O, unless that would join two numbers, as in P2₁/c."""
    joins_before = before[-1:].isdecimal() and text[0].isdecimal()
    joins_after = text[-1].isdecimal() and re.match(r"[.,]?\d", after)
    return _shifted(text, _LOWERED, "_") if joins_before or joins_after else text


def _shifted(text: str, forms: dict[str, str], sign: str) -> str:
    characters = re.sub(r" ?([-+−–]) ?", r"\1", text)
    if all(character in forms for character in characters):
        return "".join(forms[character] for character in characters)
    return f"{sign}({text})"
