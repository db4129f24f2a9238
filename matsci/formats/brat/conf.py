"""annotation.conf, which declares a collection's types, and our own file beside it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from matsci.documents import Split
from matsci.schema import RelationType, Schema, SpanType

CONF = "annotation.conf"
DETAILS = ".documents.json"
SUGGESTED = "Suggested"
"""The attribute on every span that a model made."""


class DocumentDetails(msgspec.Struct, omit_defaults=True):
    name: str
    checked: bool = False
    relations_checked: bool = False
    split: Split | None = None
    meta: Mapping[str, Any] = {}


class Details(msgspec.Struct):
    """What brat has no place for. brat ignores this file, and an import reads it."""

    documents: dict[str, DocumentDetails] = {}
    real_names: dict[str, str] = {}


def parse_conf(lines: Iterable[str], real_names: Mapping[str, str]) -> Schema:
    """An event's type is a span type, and each of its roles is a relation type."""
    spans: dict[str, None] = {}
    ends: dict[str, tuple[list[str], list[str]]] = {}
    macros: dict[str, list[str]] = {}
    section = ""

    def expand(kinds: str) -> list[str]:
        names = (name for kind in kinds.split("|") for name in macros.get(kind, [kind]))
        return list(dict.fromkeys(names))

    def allow(relation: str, heads: str, tails: str) -> None:
        known = ends.setdefault(relation, ([], []))
        known[0].extend(expand(heads))
        known[1].extend(expand(tails))

    for line in map(str.strip, lines):
        if macro := re.fullmatch(r"(<[^>]+>)\s*=\s*(.+)", line):
            macros[macro[1]] = expand(macro[2])
        elif line.startswith("["):
            section = line.strip("[]").lower()
        elif line.strip("-") and line[0] not in "#!<":
            name = line.split()[0]
            roles = re.findall(r"(?<![^\s,])([\w-]+)[?*+]?(?:\{[\d-]+\})?:([^\s,]+)", line)
            if section in ("entities", "spans", "events"):
                spans[name] = None
            if section == "events":
                for role, kinds in roles:
                    allow(role, name, kinds)
            elif section == "relations" and len(roles) == 2 and name != "ENTITY-NESTING":
                allow(name, roles[0][1], roles[1][1])

    def allowed(kinds: list[str]) -> tuple[str, ...]:
        """<ENTITY>, <ANY> and undeclared types allow anything."""
        if not set(kinds) <= spans.keys():
            return ()
        return tuple(real_names.get(kind, kind) for kind in dict.fromkeys(kinds))

    return Schema(
        tuple(SpanType(real_names.get(name, name)) for name in spans),
        tuple(
            RelationType(real_names.get(name, name), heads=allowed(heads), tails=allowed(tails))
            for name, (heads, tails) in ends.items()
        ),
    )


def format_conf(
    schema: Schema, names: Mapping[str, str], attributes: Mapping[str, set[str]]
) -> str:
    def kinds(allowed: tuple[str, ...]) -> str:
        return "|".join(names[kind] for kind in allowed) or "<ENTITY>"

    lines = ["[entities]", *(names[kind.name] for kind in schema.spans), "", "[relations]"]
    for kind in schema.relations:
        lines.append(f"{names[kind.name]}\tArg1:{kinds(kind.heads)}, Arg2:{kinds(kind.tails)}")
    lines += ["<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>", ""]
    lines += ["[events]", "", "[attributes]"]
    for name, values in sorted(attributes.items()):
        choices = "|".join(sorted(values - {""}))
        lines.append(f"{name}\tArg:<ANY>" + (f", Value:{choices}" if choices else ""))
    return "\n".join(lines) + "\n"
