"""An empty project's first steps: choose a schema, then add text."""

import streamlit as st

from db import schemas
from db.imports import ImportReport
from matsci.schemas import BUILT_IN, load_schema
from pages import jobs, schema, upload, visit
from pages.messages import aside, errors_shown

_OWN = {
    "Schema file": "A YAML or JSON file that lists your types",
    "My own types": "Type them in here",
    "From labelled files": "Take the types from labels that you already have",
}


def render() -> None:
    st.title("Welcome to MatSci Curator")
    if not visit.curator().may("admin"):
        st.write("There is nothing to label yet. Ask an admin to import some text.")
        return
    types = schemas.load(visit.project()).schema
    if not types.spans and not st.session_state.get("types from files"):
        _choose_schema()
        return
    st.subheader("Step 2 of 2: add text")
    if types.spans:
        aside(f"You will label: {', '.join(kind.name for kind in types.spans)}.")
        visit.link("schema", "Change the types")
    st.session_state["welcomed"] = True
    upload.show()


def first_report() -> ImportReport | None:
    """The first import's report, once, if it left out something that the user should know of."""
    job = jobs.started("import") if st.session_state.pop("welcomed", False) else None
    report: ImportReport | None = job.result_as(ImportReport | None) if job else None
    return report if report and (report.refused or report.skipped or report.notes) else None


def _choose_schema() -> None:
    st.subheader("Step 1 of 2: choose what to label")
    st.write("A schema lists the types of span and relation. You can change it at any time.")
    options = BUILT_IN | _OWN
    choice = st.radio("Schema", list(options), captions=list(options.values()))
    if choice == "Schema file":
        schema.load_file()
    elif choice == "My own types":
        _own_types()
    elif st.button("Use this schema" if choice in BUILT_IN else "Continue", type="primary"):
        if choice in BUILT_IN:
            schemas.add_types(visit.project(), load_schema(choice), visit.curator().name)
        else:
            st.session_state["types from files"] = True
        st.rerun()


def _own_types() -> None:
    with st.form("own types", border=False):
        left, right = st.columns(2)
        spans = left.text_area("Span types, one on each line", placeholder="Material\nProperty")
        relations = right.text_area("Relation types, if any", placeholder="Property_Of")
        if st.form_submit_button("Use these types", type="primary"):
            with errors_shown():
                listed = schema.from_lines(spans, relations)
                schemas.add_types(visit.project(), listed, visit.curator().name)
                st.rerun()
