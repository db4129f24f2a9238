"""Tokens that suit chemistry: a formula stays whole, and a number leaves its unit."""

import re
from collections.abc import Iterable
from itertools import pairwise

from matsci.annotations import Range

_REST = r"(?:[^\W_]|[\u0300-\u036f]|(?<=\d)\.(?=\d))*"
# Brackets belong to a formula when a count follows, as in (NO3)3, or they hold such a group.
_GROUP = r"(?:\((?:[A-Z][A-Za-z0-9₀-₉]{0,20}|acac)\)(?=[\d₀-₉])|\((?:OH|[IV]{1,4})\))"
_COMPLEX = rf"\[[A-Z][a-z]?{_GROUP}\w{{1,20}}\]"
_WATER = r"[·•∙⋅*.](?:\d{1,2}(?:\.\d+)?|[xn])?H[2₂]O"
_TOKEN = re.compile(
    rf"""
      (?:wt|at|mol|vol)\.?%
    | (?:Figs?|Eqs?|Refs?|ca|vs|al|approx|e\.g|i\.e)\.
    | [°º˚][CFK](?![a-z])
    | <[A-Za-z]{{1,8}}>
    | (?:[A-Z]|(?={_GROUP}[\d₀-₉]){_GROUP}|{_COMPLEX}){_REST}
      (?:(?:{_GROUP}|{_COMPLEX}){_REST})*(?:{_WATER})?
    | [^\W\d_]{_REST}
    | \d{{1,3}}(?:,\d{{3}}){{1,6}}(?!\d)
    | \d+(?:\.\d+)?
    | \S
    """,
    re.VERBOSE,
)


def tokenize(text: str, offset: int = 0, cuts: Iterable[int] = ()) -> list[Range]:
    """The tokens of `text`, which starts at `offset`. No token runs across one of the `cuts`."""
    edges = sorted({0, len(text), *(cut - offset for cut in cuts if 0 < cut - offset < len(text))})
    return [
        (match.start() + offset, match.end() + offset)
        for start, end in pairwise(edges)
        for match in _TOKEN.finditer(text, start, end)
    ]
