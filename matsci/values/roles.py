"""What each type means in the results: as the schema says, or else as its name suggests."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from matsci.schema import RelationType, Schema, SpanType

# The last word decides, as in "Material-Descriptor". Names such as "time of operation" are
# cut before their preposition first.
_SPAN_WORDS = {
    "number": "number num numeral numeric magnitude",
    "unit": "unit uom",
    "value": "value val quantity qty measurement amount condition temperature temp time duration"
    " pressure concentration yield density voltage resistance conductivity rate thickness"
    " capacity percent ph",
    "property": "type pro prop property parameter",
    "material": "material mat compound chemical substance formula reagent catalyst solvent"
    " precursor reactant fuel dopant polymer alloy",
    "product": "product target",
    "operation": "operation op step action workup experiment event trigger",
    "other": "descriptor apparatus brand label reference device meta",
}
_SPAN_ROLES = {word: role for role, words in _SPAN_WORDS.items() for word in words.split()}
_RELATION_ROLES = {
    "next": r"next|then|followed|precedes",
    "product": r"target|product",
    "precursor": r"precursor|reactant",
    "alias": r"coref|abbrev|alias|acronym",
}


@dataclass(frozen=True)
class Roles:
    """Roles by type name. A span type whose name says nothing has an empty role."""

    spans: Mapping[str, str]
    relations: Mapping[str, str]


@lru_cache(maxsize=8)
def roles_of(schema: Schema) -> Roles:
    return Roles(
        {kind.name: kind.role or guess(kind) for kind in schema.spans},
        {kind.name: kind.role or guess(kind) for kind in schema.relations},
    )


def guess(kind: SpanType | RelationType) -> str:
    name = " ".join(words_of(kind.name))
    if isinstance(kind, RelationType):
        return next((role for role, sign in _RELATION_ROLES.items() if re.search(sign, name)), "")
    if name == "property misc":
        return "other"
    words = re.split(" (?:of|for|in) ", name)[0].split()
    roles = (
        _SPAN_ROLES.get(word) or _SPAN_ROLES.get(word.removesuffix("s")) for word in reversed(words)
    )
    return next(filter(None, roles), "")


def words_of(name: str) -> list[str]:
    """The lower-case words of a name such as "Amount-Unit" or "bandGapValue"."""
    return re.findall("[a-z]+", re.sub("(?<=[a-z]{2})(?=[A-Z])", " ", name).lower())
