"""Adding, editing, renaming, merging and retiring types. Each gives the new schema, and the
renames that labels must follow."""

from dataclasses import replace
from typing import Any, Literal

from matsci.errors import UserError
from matsci.schema import RelationType, Schema, SpanType
from matsci.schema_history import Renames, SchemaHistory, tombstone

Layer = Literal["spans", "relations"]
Kind = SpanType | RelationType
Change = tuple[Schema, Renames]


def layer_of(kind: Kind) -> Layer:
    return "spans" if isinstance(kind, SpanType) else "relations"


def add(schema: Schema, kind: Kind) -> Change:
    layer = layer_of(kind)
    return _with_layer(schema, layer, (*getattr(schema, layer), kind)), Renames()


def edit(schema: Schema, old: Kind, new: Kind) -> Change:
    layer = layer_of(old)
    kinds = tuple(new if each == old else each for each in getattr(schema, layer))
    schema = _with_layer(schema, layer, kinds)
    return (schema, Renames()) if new.name == old.name else _renamed(schema, old, new.name)


def merge(schema: Schema, old: Kind, into: Kind) -> Change:
    if isinstance(old, RelationType) and isinstance(into, RelationType):
        wider = replace(
            into, heads=_either(into.heads, old.heads), tails=_either(into.tails, old.tails)
        )
        schema, _ = edit(schema, into, wider)
    return _renamed(_without(schema, old), old, into.name)


def retire(history: SchemaHistory, old: Kind) -> Change:
    """Its labels stay stored, unseen, until it is restored."""
    schema = _without(history.schema, old)
    if isinstance(old, SpanType):
        for relation in schema.relations:
            if (old.name,) in (relation.heads, relation.tails):
                raise UserError(
                    f'"{relation.name}" allows only "{old.name}" at one end. '
                    "Retire it first, or allow another type there."
                )
        schema = _with_ends(schema, old.name, None)
    return schema, Renames(**{layer_of(old): {old.name: tombstone(old.name, history.version)}})


def restore(history: SchemaHistory, grave: str) -> Change:
    kind, then = history.retired[grave]
    schema = history.schema
    if isinstance(kind, RelationType):
        kept = schema.coverage.spans.__contains__
        kind = replace(
            kind, heads=tuple(filter(kept, kind.heads)), tails=tuple(filter(kept, kind.tails))
        )
    else:
        before = {relation.name: relation for relation in then.relations}
        relations = (
            _readmit(each, before.get(each.name, each), kind.name) for each in schema.relations
        )
        schema = replace(schema, relations=tuple(relations))
    return add(schema, kind)[0], Renames(**{layer_of(kind): {grave: kind.name}})


def describe(before: Schema, change: Change) -> str:
    after, renames = change
    steps = []
    for layer in ("spans", "relations"):
        old = {kind.name: kind for kind in getattr(before, layer)}
        new = {kind.name: kind for kind in getattr(after, layer)}
        names: dict[str, str] = getattr(renames, layer)
        for source, target in names.items():
            if source not in old or target not in new:
                steps.append(f"Retired {source}." if source in old else f"Restored {target}.")
            else:
                verb = "Merged {} into {}." if target in old else "Renamed {} to {}."
                steps.append(verb.format(source, target))
        if added := [name for name in new if name not in old and name not in names.values()]:
            steps.append(f"Added {', '.join(added)}.")
        edited = [name for name in new if name in old and new[name] != old[name]]
        if edited and renames == Renames():
            steps.append(f"Edited {', '.join(edited)}.")
    return " ".join(steps)


def _without(schema: Schema, old: Kind) -> Schema:
    layer = layer_of(old)
    return _with_layer(schema, layer, tuple(each for each in getattr(schema, layer) if each != old))


def _renamed(schema: Schema, old: Kind, name: str) -> Change:
    if isinstance(old, SpanType):
        schema = _with_ends(schema, old.name, name)
    return schema, Renames(**{layer_of(old): {old.name: name}})


def _with_ends(schema: Schema, old: str, new: str | None) -> Schema:
    def follow(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (new if name == old else name for name in names))))

    relations = (replace(r, heads=follow(r.heads), tails=follow(r.tails)) for r in schema.relations)
    return replace(schema, relations=tuple(relations))


def _readmit(now: RelationType, then: RelationType, name: str) -> RelationType:
    heads = _either(now.heads, (name,)) if name in then.heads else now.heads
    tails = _either(now.tails, (name,)) if name in then.tails else now.tails
    return replace(now, heads=heads, tails=tails)


def _either(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
    """The types that either list allows. An empty list allows any."""
    return tuple(dict.fromkeys((*one, *other))) if one and other else ()


def _with_layer(schema: Schema, layer: Layer, kinds: tuple[Kind, ...]) -> Schema:
    changed: dict[str, Any] = {layer: kinds}
    return replace(schema, **changed)
