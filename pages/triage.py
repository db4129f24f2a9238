"""Marking abstracts or sentences with one key, and seeing which papers that keeps out."""

import io

import streamlit as st

from db import class_tables, corpus, marks, off_topic, questions
from db import jobs as job_queue
from db.guesses import Classify
from db.questions import Asked
from db.revisions import new_id
from matsci.errors import UserError
from matsci.formats import classes
from matsci.triage import WANTED_MARKS, Assessment
from pages import jobs, question_form, visit
from pages.component import show_pile
from pages.messages import announce, aside, heading, notice

_LISTED = 200


def render() -> None:
    title, choice = st.columns([2, 1], vertical_alignment="bottom")
    title.title("Triage")
    known = {each.id: each for each in questions.listing(visit.project())}
    if not known:
        question_form.first()
        return
    names = {key: each.question.name for key, each in known.items()}
    key = choice.selectbox(
        "Question", names, 0, names.__getitem__, "triage:question", label_visibility="collapsed"
    )
    views = {"Mark": _mark, "Kept out": _kept_out, "Marked": _marked, "Classifier": _classifier}
    if not known[key].question.off_topic:
        del views["Kept out"]
    if visit.curator().may("reviewer"):
        views |= {question_form.TRANSFER: _transfer, "Questions": question_form.show}
    for tab, show in zip(
        st.tabs([*views], key="triage", on_change="rerun"), views.values(), strict=True
    ):
        if tab.open:
            with tab:
                show(known[key])


def _mark(asked: Asked) -> None:
    if corpus.is_empty(visit.project()):
        st.write("There is no text yet. Add papers or abstracts on the Import page.")
    else:
        show_pile(asked.id, kept_out=False)


def _kept_out(asked: Asked) -> None:
    aside(
        "The classifier keeps these papers out of the labelling queue. The least certain come "
        "first. Any mark but an off-topic one puts a paper back."
    )
    show_pile(asked.id, kept_out=True)


def _marked(asked: Asked) -> None:
    words = st.text_input("Find by name, title or DOI").strip()
    # A tick means a row's place, so the rows must stay as they are while others go on marking.
    listing = st.session_state.get("triage:listing")
    if not (listing and listing[0] == (asked.id, words) and _ticked()):
        listing = (asked.id, words), marks.latest(visit.project(), asked, words, _LISTED)
        st.session_state["triage:listing"] = listing
        st.session_state.pop("triage:marked", None)
    found = listing[1]
    if not found:
        st.write("No mark matches." if words else "Nothing is marked yet.")
        return
    st.caption(f"The latest {len(found):,} marks. Tick one to change it.")
    rows = [
        {
            "Class": m.label or "(unsure)",
            "By": m.curator,
            "Name": m.item.name,
            "Text": m.item.reading[:300],
        }
        for m in found
    ]
    st.dataframe(
        rows, hide_index=True, on_select="rerun", selection_mode="single-row", key="triage:marked"
    )
    for row in _ticked():
        _change(asked, found[row].item)


def _ticked() -> list[int]:
    return list(st.session_state.get("triage:marked", {}).get("selection", {}).get("rows", []))


def _change(asked: Asked, item: questions.Item) -> None:
    heading(item.title or item.name)
    st.text(item.text)
    choice, button = st.columns([5, 1], vertical_alignment="bottom")
    label = choice.selectbox(
        "Class", asked.question.classes, None, key=f"class:{asked.id}:{item.id}"
    )
    if button.button("Change", disabled=label is None, width="stretch") and label:
        mark = marks.Mark(new_id(), asked.id, item.id, label)
        (error,) = marks.save(visit.project(), visit.curator().name, [mark])
        if error:
            raise UserError(error)
        del st.session_state["triage:listing"]
        announce(f"{item.name} is now marked {label}.")


def _classifier(asked: Asked) -> None:
    counts = marks.counts(visit.project(), asked)
    if asked.assessment:
        _assessment(asked, asked.assessment, counts)
    else:
        st.write("The classifier trains by itself once there are enough marks, of two classes.")
    if visit.curator().may("reviewer") and st.button("Train now"):
        job_queue.enqueue(visit.project(), Classify(asked.id))
    for job in job_queue.latest(visit.project(), ("classify",), 1):
        if job.active:
            jobs.follow(job.id)
        elif job.error:
            notice("error", f"The classifier failed: {job.error}")


def _assessment(asked: Asked, assessment: Assessment, counts: dict[str, int]) -> None:
    st.text(assessment.line())
    rows = [
        {
            "Class": name,
            "Marks": counts.get(name, 0),
            "F1": round(100 * assessment.f1.get(name, 0), 1),
        }
        for name in asked.question.classes
    ]
    st.dataframe(rows, hide_index=True)
    if not asked.question.off_topic:
        return
    rule = f"It keeps no paper out until it has been tried on {WANTED_MARKS} on-topic marks."
    if assessment.threshold:
        rule = f"It keeps a paper out when it is more than {assessment.threshold:.2%} sure."
    aside(f"{rule} {off_topic.count(visit.project()).line()}")


def _transfer(asked: Asked) -> None:
    project = visit.project()
    st.subheader("Export")
    with_guesses = st.checkbox("Add the classifier's guess for all that has no mark")

    def table() -> bytes:
        classes.write(class_tables.rows(project, asked, with_guesses), file := io.StringIO())
        return file.getvalue().encode()

    st.download_button("Download CSV", table, "classes.csv", "text/csv", on_click="ignore")
    if visit.curator().may("admin"):
        st.subheader("Import")
        question_form.upload(asked.question.name)
