"""Counts in words."""

import re

_PLURAL = re.compile(r"(?<=[a-z]{2}[^\Wisu])s\b(?!')")


def counted(number: int, phrase: str) -> str:
    """Such as "3 rows skipped", or "1 row skipped"."""
    if number == 1:
        phrase = _PLURAL.sub("", phrase, count=1).replace(" their ", " its ")
    return f"{number:,} {phrase}"
