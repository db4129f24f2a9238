"""WebAnno's backslash escapes."""

import re

_LETTERS = {"\t": "t", "\n": "n", "\r": "r", "\f": "f", "\b": "b"}
_CHARACTERS = {letter: character for character, letter in _LETTERS.items()}


def escape_value(value: str) -> str:
    return re.sub(r"[\\\[\]|_;*\t\n]|->", _escaped, value)


def escape_text(text: str) -> str:
    return re.sub(r"[\\\t\r\f\x08]", _escaped, text)


def unescape(written: str) -> str:
    if "\\" not in written:
        return written
    return re.sub(r"\\(.)", lambda match: _CHARACTERS.get(match[1], match[1]), written)


def _escaped(match: re.Match[str]) -> str:
    return "\\" + _LETTERS.get(match[0], match[0])
