"""Trying the serving model on pasted text, and taking the model away."""

from collections.abc import Sequence

import streamlit as st

from db import live, models, schemas, uploads
from db.packages import Package
from matsci.annotations import Labels
from matsci.documents import Document, Sentence
from matsci.errors import UserError
from matsci.preparation import with_sentences
from matsci.tagging import tagged
from matsci.values.procedures import steps_of
from matsci.values.table import values_of
from pages import jobs, procedure, value_table, visit
from pages.highlights import show_spans
from pages.messages import aside, errors_shown

_MOST_CHARS = 20_000
_PATIENCE_SECONDS = 60
_USE = 'import matsci\nmodel = matsci.load("{}")\nmodel.extract(texts).to_pandas()'


def render() -> None:
    st.title("Try it")
    serving = models.serving(visit.project())
    if serving is None:
        st.write("There is no model yet. One is trained once a few sentences have been checked.")
        visit.link("label", "Label some")
        return
    with st.form("try", border=False):
        text = st.text_area("Paste a paragraph. It is not added to the project.", height=140)
        if st.form_submit_button("Tag it", type="primary"):
            st.session_state.pop("tried", None)
            with errors_shown():
                st.session_state["tried"] = _tag(text)
    if document := st.session_state.get("tried"):
        _show(document)
    if visit.curator().may("reviewer"):
        _offer_model(f"model-{serving.id}")


def _tag(text: str) -> Document:
    if not text.strip():
        raise UserError("Paste some text first.")
    if len(text) > _MOST_CHARS:
        raise UserError(f"That is over {_MOST_CHARS:,} characters. Import it, or paste less.")
    with st.spinner("Tagging"):
        return next(tagged([with_sentences(Document("pasted", text))], _ask))


def _ask(sentences: Sequence[Sentence]) -> list[Labels]:
    answer = live.ask(visit.project(), "predict", sentences, _PATIENCE_SECONDS)
    if answer is None:
        raise UserError(
            "The model did not answer. It may still be loading, so try again in a moment. "
            "If no worker is running, start one with: matsci worker DIR"
        )
    return answer


def _show(document: Document) -> None:
    schema = schemas.load(visit.project()).schema
    aside("These are the model's suggestions. Nobody has checked them.")
    show_spans(document.text, document.annotations[0].labels.spans)
    if rows := values_of(document, schema):
        st.subheader("Values")
        hidden = dict.fromkeys(("checked", "document", "doi", "section"))
        columns = value_table.COLUMNS | hidden
        cells = list(map(value_table.cells, rows))
        st.dataframe(cells, hide_index=True, column_config=columns, placeholder="")
    if steps := steps_of(document, schema):
        st.subheader("Steps")
        procedure.draw(steps)
        procedure.show_events(steps)


def _offer_model(name: str) -> None:
    st.subheader("Use it in a notebook")
    st.write("The model exports as one folder with its card. It needs no project and no server.")
    st.code(_USE.format(name))
    if st.button("Export the model"):
        jobs.start("package", Package(uploads.export_path(visit.project(), f"{name}.zip")))
    if done := jobs.finished("package"):
        st.link_button("Download, then unpack", f"/api/exports/{done.id}", type="primary")
