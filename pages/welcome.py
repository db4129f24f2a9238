"""An empty project's first steps: choose a schema, then add text."""

import streamlit as st

from db import corpus, retyping, schemas
from db.imports import ImportReport
from matsci.errors import UserError
from matsci.schema import RelationType, Schema, SpanType
from matsci.schema_history import Renames
from matsci.schemas import BUILT_IN, load_schema
from pages import jobs, schema, upload, visit
from pages.fields import lines_of
from pages.messages import aside, errors_shown

_OWN = {
    "Schema file": "A YAML or JSON file that lists your types",
    "My own types": "Type them in here",
    "From labelled files": "Take the types from labels that you already have",
}


def is_needed() -> bool:
    return corpus.is_empty(visit.project()) or not schemas.load(visit.project()).schema.spans


def render() -> None:
    st.title("Welcome to MatSci Curator")
    if not visit.curator().may("admin"):
        st.write("There is nothing to label until an admin has chosen types and imported text.")
        return
    history = schemas.load(visit.project())
    types = history.schema
    if not corpus.is_empty(visit.project()):
        _choose_schema("Your text is in. Now choose what to label")
        return
    if not types.spans and not st.session_state.get("types from files"):
        _choose_schema("Step 1 of 2: choose what to label")
        return
    st.subheader("Step 2 of 2: add text")
    if types.spans:
        aside(f"You will label: {', '.join(kind.name for kind in types.spans)}.")
        visit.link("schema", "Change the types")
    # Types that somebody wrote are not thrown away with one click.
    is_stock = not types.spans or types in map(load_schema, BUILT_IN)
    if is_stock and st.button("Choose another schema", type="tertiary"):
        st.session_state.pop("types from files", None)
        if types.spans:
            blank = (Schema(), Renames())
            retyping.apply(visit.project(), blank, history.version, visit.curator().name)
        st.rerun()
    st.session_state["welcomed"] = True
    upload.show()


def first_report() -> ImportReport | None:
    """The first import's report, once, if it left out something that the user should know of."""
    job = jobs.started("import") if st.session_state.pop("welcomed", False) else None
    report: ImportReport | None = job.result_as(ImportReport | None) if job else None
    return report if report and (report.refused or report.skipped or report.notes) else None


def _choose_schema(title: str) -> None:
    st.subheader(title)
    st.write(
        "You will mark words (spans) and the links between them (relations). "
        "A schema lists their types, and you can change it at any time."
    )
    options = BUILT_IN | _OWN
    left, right = st.columns([3, 2], gap="large")
    choice = left.radio(
        "Schema", list(options), captions=list(options.values()), label_visibility="collapsed"
    )
    with right:
        if choice in BUILT_IN:
            _built_in(load_schema(choice))
        elif choice == "Schema file":
            schema.load_file()
        elif choice == "My own types":
            _own_types()
        elif not corpus.is_empty(visit.project()):
            visit.link("import", "Import labelled files")
        elif st.button("Continue", type="primary"):
            st.session_state["types from files"] = True
            st.rerun()


def _built_in(types: Schema) -> None:
    if st.button("Use this schema", type="primary"):
        _use(types)
    aside(f"Spans: {', '.join(kind.name for kind in types.spans)}.")
    aside(f"Relations: {', '.join(kind.name for kind in types.relations) or 'none'}.")


def _own_types() -> None:
    with st.form("own types", border=False):
        spans = st.text_area("Span types, one on each line", placeholder="Material\nProperty")
        relations = st.text_area("Relation types, if any", placeholder="Property_Of")
        if st.form_submit_button("Use these types", type="primary"):
            with errors_shown():
                _use(_from_lines(spans, relations))


def _from_lines(spans: str, relations: str) -> Schema:
    span_names, relation_names = (dict.fromkeys(lines_of(text)) for text in (spans, relations))
    if not span_names:
        raise UserError("Name at least one span type.")
    return Schema(tuple(map(SpanType, span_names)), tuple(map(RelationType, relation_names)))


def _use(types: Schema) -> None:
    schemas.add_types(visit.project(), types, visit.curator().name)
    st.rerun()
