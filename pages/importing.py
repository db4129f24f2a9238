"""Adding files or a public data set, and undoing an import."""

import streamlit as st

from db import imports
from db.requests import Ingest, Undo
from matsci.datasets import DATASETS
from matsci.wording import counted
from pages import jobs, upload, visit
from pages.messages import aside, notice, when


def render() -> None:
    st.title("Import")
    upload.show()
    with st.expander("Public data sets"):
        _public_data()
    _earlier_imports()


def _public_data() -> None:
    dataset = DATASETS[st.selectbox("Data set", DATASETS)]
    st.text(dataset.description)
    aside(f"Licence: {dataset.licence}\nCite: {dataset.citation}")
    if st.button("Download and import", help="Its types are added to the schema."):
        jobs.start(
            "import", Ingest(dataset=dataset.name, add_types=True, curator=visit.curator().name)
        )
        st.rerun()


def _earlier_imports() -> None:
    if undone := jobs.finished("undo"):
        counts = undone.result_as(dict[str, int]).items()
        notice("success", "The import is undone.", *(counted(n, what) for what, n in counts))
    listed = imports.listing(visit.project())
    if not listed:
        return
    st.subheader("Earlier imports")
    st.caption("Tick one to see its report or to undo it.")
    rows = [
        {
            "Import": each.name,
            "When": when(each.created_at),
            "By": each.curator,
            "Documents": each.report.documents,
            "Sentences": each.report.sentences,
            "Labelled": each.report.labelled,
        }
        for each in listed
    ]
    key = f"imports:{listed[0].id}:{len(listed)}"
    table = st.dataframe(
        rows, hide_index=True, on_select="rerun", selection_mode="single-row", key=key
    )
    for row in table["selection"]["rows"]:
        chosen = listed[row]
        notice("info", *chosen.report.lines(), *chosen.report.refused)
        st.caption(
            "Undoing removes its text and labels. A paper that has been labelled since stays."
        )
        if st.button("Undo this import"):
            jobs.forget("import")
            jobs.start("undo", Undo(chosen.id))
            st.rerun()
