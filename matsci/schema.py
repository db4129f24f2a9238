"""A project's span and relation types."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from matsci.annotations import Labels
from matsci.documents import Coverage
from matsci.errors import UserError

SPAN_ROLES = {
    "number": "A number, whose unit is another span",
    "unit": "A unit",
    "value": "A number with its unit, or a value in words",
    "property": "The name of what a value measures",
    "material": "A material",
    "product": "The material that a procedure makes",
    "operation": "A step or an event",
    "other": "Nothing that the results use",
}
RELATION_ROLES = {
    "next": "From a step to the next one",
    "product": "Between a step and the material that the procedure makes",
    "precursor": "Between a step and a starting material",
    "alias": "Between two names for one thing",
    "other": "Any other link",
}


@dataclass(frozen=True, slots=True)
class SpanType:
    """`colour` (#rrggbb) and `key` (one letter or digit) are chosen by the editor when empty.

    `role`, from SPAN_ROLES, is what the type means in the results. When empty, its name tells.
    """

    name: str
    definition: str = ""
    examples: tuple[str, ...] = ()
    colour: str = ""
    key: str = ""
    role: str = ""


@dataclass(frozen=True, slots=True)
class RelationType:
    """`heads` and `tails` list the span types allowed at each end. Empty allows any."""

    name: str
    definition: str = ""
    examples: tuple[str, ...] = ()
    key: str = ""
    heads: tuple[str, ...] = ()
    tails: tuple[str, ...] = ()
    role: str = ""

    def allows(self, head: str, tail: str) -> bool:
        return (not self.heads or head in self.heads) and (not self.tails or tail in self.tails)


@dataclass(frozen=True, slots=True)
class Schema:
    spans: tuple[SpanType, ...] = ()
    relations: tuple[RelationType, ...] = ()

    @property
    def coverage(self) -> Coverage:
        return Coverage(
            frozenset(kind.name for kind in self.spans),
            frozenset(kind.name for kind in self.relations),
        )

    def missing(self, used: Coverage) -> Coverage:
        """The types in `used` that this schema lacks."""
        known = self.coverage
        return Coverage(used.spans - known.spans, used.relations - known.relations)

    def restrict(self, labels: Labels) -> Labels:
        """The labels without any type or pair of types that this schema does not allow."""
        known = self.coverage.spans
        spans = tuple(span for span in labels.spans if span.label in known)
        if labels.relations is None:
            return Labels(spans)
        kinds = {kind.name: kind for kind in self.relations}
        relations = tuple(
            link
            for link in labels.relations
            if link.label in kinds
            and {link.head.label, link.tail.label} <= known
            and kinds[link.label].allows(link.head.label, link.tail.label)
        )
        return Labels(spans, relations)

    def extended(self, used: Coverage) -> "Schema":
        """This schema with the types in `used` that it lacks, undefined."""
        spans, relations = sorted(used.spans), sorted(used.relations)
        return self.merged(Schema(tuple(map(SpanType, spans)), tuple(map(RelationType, relations))))

    def merged(self, other: "Schema") -> "Schema":
        """This schema with the types of another that it lacks."""
        new = self.missing(other.coverage)
        return Schema(
            (*self.spans, *(kind for kind in other.spans if kind.name in new.spans)),
            (*self.relations, *(kind for kind in other.relations if kind.name in new.relations)),
        )


def types_used(labelled: Iterable[Labels]) -> Coverage:
    spans: set[str] = set()
    relations: set[str] = set()
    for labels in labelled:
        spans.update(span.label for span in labels.spans)
        relations.update(link.label for link in labels.relations or ())
    return Coverage(frozenset(spans), frozenset(relations))


def check_schema(schema: Schema) -> None:
    """Refuse a schema that the editor or an export could not work with."""
    for layer, roles in ((schema.spans, SPAN_ROLES), (schema.relations, RELATION_ROLES)):
        names = [kind.name for kind in layer]
        for name in names:
            if not name or name != name.strip() or not name.isprintable():
                raise UserError(f"{name!r} cannot name a type. Use printable text.")
            if names.count(name) > 1:
                raise UserError(f'Two types are named "{name}". Rename one.')
        for name, role in ((kind.name, kind.role) for kind in layer):
            if role and role not in roles:
                raise UserError(f'"{name}" cannot have the role "{role}". Use {", ".join(roles)}.')
        keys = [kind.key.lower() for kind in layer if kind.key]
        for key in keys:
            if len(key) != 1 or not key.isalnum():
                raise UserError(f'"{key}" cannot be a type\'s key. Use one letter or digit.')
            if keys.count(key) > 1:
                raise UserError(f'Two types have the key "{key}". Change one.')
    for kind in schema.spans:
        if kind.colour and not re.fullmatch("#[0-9a-fA-F]{6}", kind.colour):
            raise UserError(f'The colour of "{kind.name}" must look like #1b7837.')
    for relation in schema.relations:
        for name in {*relation.heads, *relation.tails} - schema.coverage.spans:
            raise UserError(f'"{relation.name}" allows "{name}", which is not a span type.')
