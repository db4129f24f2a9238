"""Reading labels that were stored under an earlier schema.

Stored labels are never rewritten. Each schema version records what it renamed, merged or
retired, and labels follow those steps when they are read.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from matsci.annotations import Labels, Span
from matsci.documents import Coverage
from matsci.schema import RelationType, Schema, SpanType


@dataclass(frozen=True, slots=True)
class Renames:
    """Old name to new name. Renaming to a name in use merges, and None leaves out."""

    spans: Mapping[str, str | None] = field(default_factory=dict)
    relations: Mapping[str, str | None] = field(default_factory=dict)

    def then(self, later: "Renames") -> "Renames":
        return Renames(_chain(self.spans, later.spans), _chain(self.relations, later.relations))

    def apply(self, labels: Labels) -> Labels:
        if not self.spans and not self.relations:
            return labels
        spans = tuple(dict.fromkeys(filter(None, map(self._span, labels.spans))))
        if labels.relations is None:
            return Labels(spans)
        relations = (
            replace(link, head=head, tail=tail, label=label)
            for link in labels.relations
            if (label := self.relations.get(link.label, link.label))
            and (head := self._span(link.head))
            and (tail := self._span(link.tail))
        )
        return Labels(spans, tuple(dict.fromkeys(relations)))

    def cover(self, coverage: Coverage) -> Coverage:
        return Coverage(
            frozenset(filter(None, (self.spans.get(name, name) for name in coverage.spans))),
            frozenset(filter(None, (self.relations.get(n, n) for n in coverage.relations))),
        )

    def _span(self, span: Span) -> Span | None:
        label = self.spans.get(span.label, span.label)
        return replace(span, label=label) if label else None


class SchemaHistory:
    """Every version of a project's schema, given oldest first as (version, schema, renames)."""

    def __init__(self, versions: Sequence[tuple[int, Schema, Renames]]) -> None:
        self.version, self.schema, _ = versions[-1]
        self.renames: dict[int, Renames] = {}
        """For each version, the way from its names to today's."""
        self.coverage: dict[int, Coverage] = {}
        """For each version, its types under today's names."""
        self.retired: dict[str, tuple[SpanType | RelationType, Schema]] = {}
        """For each tombstone, the type that lies there and the last schema that had it."""
        since = Renames()
        for version, schema, renames in reversed(versions):
            self.renames[version] = Renames(_living(since.spans), _living(since.relations))
            self.coverage[version] = self.renames[version].cover(schema.coverage)
            for kinds, names in ((schema.spans, since.spans), (schema.relations, since.relations)):
                for kind in kinds:
                    if names.get(kind.name) == (grave := tombstone(kind.name, version)):
                        self.retired[grave] = (kind, schema)
            since = renames.then(since)


def tombstone(name: str, version: int) -> str:
    """What a retired type is renamed to. No type can have this name, as it starts with a space."""
    return f" {name} until {version}"


def _living(names: Mapping[str, str | None]) -> dict[str, str | None]:
    return {
        old: new if new and not new.startswith(" ") else None
        for old, new in names.items()
        if not old.startswith(" ") and old != new
    }


def _chain(
    first: Mapping[str, str | None], second: Mapping[str, str | None]
) -> dict[str, str | None]:
    return {**second, **{old: new and second.get(new, new) for old, new in first.items()}}
