"""A sentence's revisions: who, when and what, with the way back to any of them."""

import streamlit as st

from db import history
from db.history import Entry, History
from db.search import STATES
from pages import visit
from pages.highlights import show_spans
from pages.messages import announce, aside, duration, errors_shown, notice, when

_LATEST = 20


def render() -> None:
    st.title("History")
    number = visit.number("sentence")
    if number is None:
        _latest()
        return
    found = history.of(visit.project(), number, visit.curator().name)
    aside(f"{found.document} · {STATES[found.sentence.state]}")
    if not found.entries:
        show_spans(found.sentence.text, ())
        blind = "Its history is hidden until it has a second, independent opinion."
        notice("info", blind if found.hidden else "Nobody has labelled it yet.")
    if st.button("Open in the editor"):
        visit.go("label", sentence=found.sentence.id)
    for entry in found.entries:
        with st.container(border=True):
            _show(found, entry)


def _latest() -> None:
    aside("The latest changes. Any sentence's history opens from the editor and from Search.")
    changes = history.latest(visit.project(), _LATEST)
    if not changes:
        st.write("Nobody has saved a sentence here yet.")
        visit.link("label", "Label some")
    for number, (sentence, text, curator, at) in enumerate(changes):
        about, button = st.columns([6, 1], vertical_alignment="center")
        with about.container(gap=None):
            show_spans(text, ())
            aside(f"{curator} · {when(at)}")
        if button.button("History", key=f"history:{number}", type="tertiary"):
            visit.go("history", sentence=sentence)


def _show(found: History, entry: Entry) -> None:
    revision, sentence = entry.revision, entry.sentence
    about, button = st.columns([6, 1], vertical_alignment="center")
    took = f" · {duration(entry.seconds)}" if entry.seconds else ""
    about.text(f"{entry.action} · {entry.author} · {when(revision.created_at)}{took}")
    if revision.status == "skipped":
        return
    show_spans(sentence.text, revision.labels.spans, sentence.start)
    if revision.note:
        notice("info", revision.note)
    if changes := entry.changes:
        with st.container() if entry.parent else st.expander("Its spans and relations"):
            aside("\n".join(changes))
    is_disputed = found.sentence.state == "conflict"
    may_restore = not is_disputed or visit.curator().may("reviewer")
    label = "Settle on this" if is_disputed else "Restore"
    if sentence.id != found.sentence.id:
        button.caption("Before a merge or split")
    elif entry.stands and not is_disputed:
        button.badge("Current", color="green")
    elif may_restore and button.button(label, key=revision.id):
        with errors_shown():
            history.restore(visit.project(), visit.curator(), revision.id)
            announce("Those labels are now the current ones.")
