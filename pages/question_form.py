"""Setting up triage: its questions, and class labels from a table."""

import streamlit as st

from db import marks, uploads
from db.class_tables import Classes
from db.questions import Asked
from matsci.triage import FAMILY, METHODS, RELEVANCE, Question, Unit
from pages import jobs, visit
from pages.fields import lines_of
from pages.messages import announce, aside, errors_shown, notice

TRANSFER = "Import and export"
_UNITS: dict[Unit, str] = {"document": "Each paper, by its abstract", "sentence": "Each sentence"}


def first() -> None:
    st.write(
        "Mark abstracts with one key each. A classifier learns from you, asks about those that it "
        "is least sure of, and keeps off-topic papers out of the labelling queue."
    )
    if not visit.curator().may("reviewer"):
        st.write("A reviewer has yet to choose what to ask.")
        return
    offers = {"Mark papers relevant or not": RELEVANCE, "Mark papers by material family": FAMILY}
    with st.container(horizontal=True):
        for label, question in offers.items():
            if st.button(label, type="primary" if question is RELEVANCE else "secondary"):
                marks.ask(visit.project(), question)
                st.rerun()
    with st.expander("Ask a question of your own"):
        _form(None)
    if visit.curator().may("admin"):
        with st.expander("Import class labels from a table"):
            upload("Class")
        if jobs.started("classes"):
            st.session_state["triage"] = TRANSFER  # The import's report will be on that tab.


def show(asked: Asked) -> None:
    _form(asked)
    with st.expander("Add another question"):
        _form(None)


def upload(question: str) -> None:
    aside(
        "The table needs a column named Class or Label, and one named Document, DOI, Abstract, "
        "Text or Sentence. Text that the project lacks is added."
    )
    with st.form("classes", border=False):
        file = st.file_uploader("A CSV, TSV or Excel file")
        name = st.text_input("Question", question, help="A new name makes a new question.")
        overwrite = st.checkbox("Let the file's classes replace earlier marks")
        if st.form_submit_button("Import") and file:
            path = uploads.receive(visit.project(), [(file.name, file)])
            curator = visit.curator().name
            jobs.start("classes", Classes(path, name, overwrite=overwrite, curator=curator))
    if done := jobs.finished("classes"):
        counts = done.result_as(dict[str, int])
        notice("success", *(f"{count:,} {what}" for what, count in counts.items()))


def _form(asked: Asked | None) -> None:
    now = asked.question if asked else Question("", ())
    with st.form(f"question:{asked and asked.id}", border=False):
        left, right = st.columns(2)
        name = left.text_input("Name", now.name)
        unit = right.selectbox(
            "Asked of", _UNITS, [*_UNITS].index(now.unit), _UNITS.__getitem__, disabled=bool(asked)
        )
        on_topic = [each for each in now.classes if each not in now.off_topic]
        kept = left.text_area("Classes, one to a line", "\n".join(on_topic))
        off = right.text_area(
            "Off-topic classes, whose papers stay out of the labelling queue",
            "\n".join(now.off_topic),
        )
        method = st.selectbox(
            "Classifier", METHODS, [*METHODS].index(now.method), lambda m: f"{m}: {METHODS[m]}"
        )
        if st.form_submit_button("Save the question" if asked else "Add the question"):
            with errors_shown():
                wanted = dict.fromkeys([*lines_of(kept), *lines_of(off)])
                # Classes keep their places, and so their keys, which curators' fingers have learnt.
                classes = tuple({**{c: None for c in now.classes if c in wanted}, **wanted})
                question = Question(name, classes, lines_of(off), unit, method)
                marks.ask(visit.project(), question, asked.id if asked else None)
                announce(f'The question "{name}" is saved.')
