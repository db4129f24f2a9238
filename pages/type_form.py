"""Adding or changing one span or relation type."""

from dataclasses import replace

import streamlit as st

from db import retyping
from matsci import schema_changes
from matsci.schema import RELATION_ROLES, SPAN_ROLES, RelationType, Schema, SpanType
from matsci.schema_changes import Change, Kind, Layer
from matsci.schema_history import SchemaHistory
from matsci.values.roles import guess
from pages import visit
from pages.fields import lines_of
from pages.messages import announce, errors_shown


def show(history: SchemaHistory, layer: Layer) -> None:
    kinds: dict[str, Kind] = {kind.name: kind for kind in getattr(history.schema, layer)}
    # A new key empties the widgets whenever the schema has changed.
    key = f"{layer}:{history.version}"
    noun = "span" if layer == "spans" else "relation"
    name = st.selectbox(f"Change a {noun} type", kinds, None, placeholder="Add a new one", key=key)
    old = kinds.pop(name or "", None)
    with st.form(f"{key}:{name}"), errors_shown():
        blank = SpanType("") if layer == "spans" else RelationType("")
        new = _fields(old or blank, history.schema)
        if st.form_submit_button(
            "Save the type" if old else f"Add the {noun} type", type="primary"
        ):
            schema = history.schema
            _apply(
                history,
                schema_changes.edit(schema, old, new) if old else schema_changes.add(schema, new),
            )
    if old:
        _merge_or_retire(history, old, kinds, f"{key}:{name}")
    else:
        with errors_shown():
            _restore(history, layer)


def _fields(kind: Kind, schema: Schema) -> Kind:
    wide, narrow = st.columns([3, 1])
    name = wide.text_input("Name", kind.name, help="Labels follow a change of name.")
    key = narrow.text_input("Key", kind.key, max_chars=1, placeholder="Auto")
    definition = st.text_area("Definition", kind.definition, height=90)
    examples = st.text_area("Examples, one on each line", "\n".join(kind.examples), height=90)
    kind = replace(
        kind,
        name=name.strip(),
        key=key.strip(),
        role=_role(kind),
        definition=" ".join(definition.split()),
        examples=lines_of(examples),
    )
    if isinstance(kind, SpanType):
        left, right = st.columns([3, 1], vertical_alignment="center")
        automatic = left.checkbox("Choose the colour for me", not kind.colour)
        start = kind.colour or "#1f6fb2"
        colour = right.color_picker("Colour", start, label_visibility="collapsed")
        return replace(kind, colour="" if automatic and colour == start else colour)
    names = [each.name for each in schema.spans]
    heads = st.multiselect("From these span types", names, kind.heads, placeholder="Any")
    tails = st.multiselect("To these span types", names, kind.tails, placeholder="Any")
    return replace(kind, heads=tuple(heads), tails=tuple(tails))


def _role(kind: Kind) -> str:
    roles = SPAN_ROLES if isinstance(kind, SpanType) else RELATION_ROLES
    guessed = roles.get(guess(kind), "")
    choices = {"": f"Tell from the name: {guessed.lower()}" if guessed else "Tell from the name"}
    choices |= roles
    place = list(choices).index(kind.role)
    return st.selectbox("In the results, it is", choices, place, format_func=choices.__getitem__)


def _merge_or_retire(history: SchemaHistory, old: Kind, others: dict[str, Kind], key: str) -> None:
    with st.expander("Merge it into another type"), errors_shown():
        into = st.selectbox("Its labels become", others, None, key=f"into:{key}")
        st.caption("The two cannot be told apart again afterwards.")
        if st.button("Merge", disabled=into is None, key=f"merge:{key}") and into:
            _apply(history, schema_changes.merge(history.schema, old, others[into]))
    with st.expander("Retire it"), errors_shown():
        st.caption("Its labels leave the editor, training and exports until you restore it.")
        if st.button("Retire", key=f"retire:{key}"):
            _apply(history, schema_changes.retire(history, old))


def _restore(history: SchemaHistory, layer: Layer) -> None:
    names = {
        grave: kind.name
        for grave, (kind, _) in history.retired.items()
        if schema_changes.layer_of(kind) == layer
    }
    if names:
        grave = st.selectbox(
            "Retired types", names, format_func=names.__getitem__, key=f"old:{layer}"
        )
        if st.button("Restore it with its labels", key=f"restore:{layer}"):
            _apply(history, schema_changes.restore(history, grave))


def _apply(history: SchemaHistory, change: Change) -> None:
    if change[0] != history.schema:
        retyping.apply(visit.project(), change, history.version, visit.curator().name)
        announce(schema_changes.describe(history.schema, change))
