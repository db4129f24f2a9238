"""The span and relation types, their history, and term lists."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from db import schemas, terms, uploads
from db.schemas import Version
from matsci import schema_changes
from matsci.formats.base import Source
from matsci.schema import RelationType, Schema
from matsci.schema_changes import Kind, Layer
from matsci.schema_history import SchemaHistory
from matsci.schemas import BUILT_IN, dump_schema, load_schema, parse_schema
from matsci.wording import counted
from pages import type_form, visit
from pages.messages import announce, errors_shown, when


def render() -> None:
    st.title("Schema")
    history = schemas.load(visit.project())
    is_admin = visit.curator().may("admin")
    names = ["Span types", "Relation types", "History", *["Term lists", "Files"] * is_admin]
    spans, relations, past, *for_admins = st.tabs(names)
    with spans:
        _layer(history, "spans")
    with relations:
        _layer(history, "relations")
    with past:
        _history(schemas.versions(visit.project()))
    if is_admin:
        with for_admins[0]:
            _term_lists(history.schema)
        with for_admins[1]:
            _files(history.schema)


def load_file() -> None:
    file = st.file_uploader("A schema file, in YAML or JSON", max_upload_size=1)
    if file and st.button("Add its types", type="primary"):
        with errors_shown():
            _add(parse_schema(file.getvalue(), file.name))


def _layer(history: SchemaHistory, layer: Layer) -> None:
    kinds: Sequence[Kind] = getattr(history.schema, layer)
    if not visit.curator().may("admin"):
        _list(kinds)
        return
    left, right = st.columns([3, 2], gap="large")
    with left:
        _list(kinds)
    with right:
        type_form.show(history, layer)


def _list(kinds: Sequence[Kind]) -> None:
    """In HTML, because a data frame would cut the definitions short."""
    if not kinds:
        st.write("There are none yet.")
        return
    rows = "".join(
        f"<tr><th>{escape(kind.name)}</th><td>{escape(kind.definition)}"
        f'<div class="matsci-aside">{escape(_details(kind))}</div></td></tr>'
        for kind in kinds
    )
    st.html(f'<table class="matsci-types">{rows}</table>')


def _details(kind: Kind) -> str:
    lines = [f"Such as: {'; '.join(kind.examples)}"] if kind.examples else []
    if isinstance(kind, RelationType):
        heads, tails = (", ".join(names) or "any type" for names in (kind.heads, kind.tails))
        lines.append(f"From {heads} to {tails}")
    return "\n".join(lines)


def _history(versions: Sequence[Version]) -> None:
    earlier = [Schema(), *(each.schema for each in versions)]
    rows = [
        {
            "When": when(each.created_at),
            "By": each.curator,
            "Change": schema_changes.describe(before, (each.schema, each.renames)),
        }
        for before, each in zip(earlier, versions, strict=False)
    ]
    if changes := [row for row in reversed(rows) if row["Change"]]:
        st.dataframe(changes, hide_index=True)
    else:
        st.write("Nothing has changed yet.")


def _term_lists(schema: Schema) -> None:
    project = visit.project()
    st.write(
        "The words in a term list are suggested wherever they occur, even before any training."
    )
    file = st.file_uploader(
        "One term on each line, or a table of term and type", max_upload_size=50
    )
    names = [kind.name for kind in schema.spans]
    default = st.selectbox("Type of these terms", names, None, placeholder="As the file says")
    if st.button("Add the terms", disabled=file is None) and file:
        file.seek(0)
        received = uploads.receive(project, [("terms", file)])
        with errors_shown():
            source = Source(project.folder / received / "terms", file.name)
            announce(f"Added {counted(terms.add_list(project, source, default or ''), 'terms')}.")
    if (count := terms.listed_count(project)) and st.button(f"Remove all {count:,} listed terms"):
        terms.clear_lists(project)
        announce("The term lists are removed.")


def _files(schema: Schema) -> None:
    st.download_button(
        "Download this schema", dump_schema(schema), "schema.yaml", on_click="ignore"
    )
    load_file()
    name = st.selectbox("A built-in schema", BUILT_IN, format_func=lambda n: f"{n}: {BUILT_IN[n]}")
    if st.button("Add the built-in types"):
        with errors_shown():
            _add(load_schema(name))


def _add(schema: Schema) -> None:
    schemas.add_types(visit.project(), schema, visit.curator().name)
    announce("The types that this project lacked are added.")
