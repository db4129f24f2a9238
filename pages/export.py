"""Choosing labels to export, and downloading them."""

from datetime import date, datetime, time, timedelta
from typing import Any

import streamlit as st

from db import corpus, uploads
from db.gold import Selection
from db.jobs import Job
from db.requests import Export
from matsci.documents import SPLITS
from matsci.formats.base import Writer
from matsci.formats.writing import WRITERS
from matsci.wording import counted
from pages import jobs, visit
from pages.fields import kept
from pages.messages import aside, notice

_STATUSES = {
    "checked": "Checked by a person",
    "unsure": "Flagged as unsure",
    "conflict": "In conflict, each curator apart",
    "suggested": "Suggested, not checked",
}


def render() -> None:
    st.title("Export")
    project = visit.project()
    aside(f"{counted(corpus.progress(project).labelled, 'sentences')} checked so far.")
    writer = choose_writer()
    with st.expander("Choose what goes in"):
        selection = _choose()
    # A download is on offer only beside the choices that made it.
    key = f"export {writer.name} {selection}"
    if st.button("Export", type="primary"):
        jobs.start(key, Export(writer.name, uploads.labels_path(project, writer), selection))
    if done := jobs.finished(key):
        show_download(done)


def choose_writer() -> Writer:
    return WRITERS[st.selectbox("Format", WRITERS, format_func=_described, **kept("export:format"))]


def show_download(export: Job) -> None:
    report = export.result_as(dict[str, Any])
    notes = [counted(count, what) for what, count in report["notes"].items()]
    if not report["documents"]:
        notice("warning", "There is nothing to export.", *notes)
        return
    totals = (counted(report[what], what) for what in ("documents", "spans", "relations"))
    notice("success", ", ".join(totals), *notes)
    st.link_button("Download", f"/api/exports/{export.id}", type="primary")


def _described(name: str) -> str:
    return f"{name}: {WRITERS[name].description}"


def _choose() -> Selection:
    left, right = st.columns(2)
    statuses = left.multiselect(
        "Labels", _STATUSES, ["checked"], format_func=_STATUSES.__getitem__, **kept("export:labels")
    )
    splits = right.multiselect("Splits", SPLITS, placeholder="All", **kept("export:splits"))
    everybody = corpus.curators(visit.project())
    curators = left.multiselect("Curators", everybody, placeholder="All", **kept("export:curators"))
    first, last = right.columns(2)
    since = first.date_input("Checked from", None, **kept("export:since"))
    until = last.date_input("Up to and including", None, **kept("export:until"))
    unlabelled = st.checkbox("Add documents that have no labels", **kept("export:unlabelled"))
    return Selection(
        splits=tuple(splits),
        statuses=tuple(statuses or ["checked"]),
        curators=tuple(curators),
        since=_midnight(since) if since else None,
        until=_midnight(until + timedelta(days=1)) if until else None,
        include_unlabelled=unlabelled,
    )


def _midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()
