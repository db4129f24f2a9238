"""Labels that are probably wrong, the most doubtful first, each with its reason."""

import streamlit as st

from db import corpus, suspects
from db import jobs as job_queue
from db.suspects import Inquiry, Listed, Suspects
from pages import jobs, visit
from pages.fields import pager
from pages.highlights import show_spans
from pages.messages import announce, aside, errors_shown, notice, when

_PER_PAGE = 10


def render() -> None:
    st.title("Suspects")
    project = visit.project()
    if not corpus.progress(project).labelled:
        st.write("Once some sentences are checked, the labels that look wrong are listed here.")
        visit.link("label", "Label some")
        return
    running = [job for job in job_queue.active(project) if job.kind == "suspects"]
    inquiry = suspects.inquiry(project)
    with st.container():
        if running:
            jobs.follow(running[-1].id)
        else:
            _offer_search(inquiry)
    if inquiry is None:
        return
    total = suspects.count(project)
    if not total:
        notice("success", "No label is suspect.")
        return
    cards = st.container()
    first = pager(total, _PER_PAGE, "suspects:page")
    for each in suspects.listing(project, _PER_PAGE, first):
        with cards.container(border=True), errors_shown():
            _show(each)


def _offer_search(inquiry: Inquiry | None) -> None:
    jobs.finished("suspects")
    about, button = st.columns([5, 1], vertical_alignment="center")
    with about:
        if inquiry is None:
            aside("Each label is compared with the others, and judged by models that never saw it.")
        else:
            since = "" if inquiry.is_current else " Labels have changed since."
            found = f"{inquiry.sentences:,} sentences were looked at on {when(inquiry.created_at)}."
            aside(f"{found}{since} {inquiry.note}")
    label = "Look again" if inquiry else "Find suspects"
    if button.button(label, type="secondary" if inquiry else "primary", width="stretch"):
        jobs.start("suspects", Suspects())
        st.rerun()


def _show(suspect: Listed) -> None:
    sentence, key = suspect.sentence, f"{suspect.sentence.id}:{suspect.place}"
    show_spans(sentence.text, suspect.labels.spans, sentence.start, [suspect.place])
    st.text(suspect.reason)
    with st.container(horizontal=True, vertical_alignment="center"):
        # A type's name is the users' own text, and a button would read it as markdown.
        if suspect.better:
            st.text(f"Make it {suspect.better}?")
        if suspect.better and st.button("Change it", key=f"change:{key}"):
            suspects.correct(visit.project(), visit.curator(), suspect)
            announce("The label is changed. It can be undone under Fix everywhere.")
        if st.button("Keep the label", key=f"right:{key}"):
            suspects.acquit(visit.project(), suspect)
            st.rerun()
        if st.button("Open in the editor", key=f"open:{key}", type="tertiary"):
            visit.go("label", sentence=sentence.id)
        aside(suspect.document)
