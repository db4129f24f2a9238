"""The results: the table of values with its plot, procedures, and counts of spans."""

import time
from typing import Any

import streamlit as st

from db import jobs as queue
from db import models, pool, values
from db.values import Tabulate
from pages import jobs, procedure, span_counts, value_table, visit
from pages.messages import aside, notice

_VIEWS = {"Values": value_table, "Procedures": procedure, "Span counts": span_counts}
_STATUSES = {"Checked": True, "Checked and unchecked": None, "Unchecked": False}
_SWITCH: dict[str, Any] = {"horizontal": True, "persist_state": "session"}
_SECONDS_HERE = 0.3


def render() -> None:
    st.title("Results")
    left, right = st.columns([2, 3])
    view = left.radio("Show", _VIEWS, key="view", **_SWITCH)
    checked = _STATUSES[right.radio("Labels", _STATUSES, key="status", **_SWITCH)]
    with st.container():
        if checked is not True:
            aside(f"Unchecked labels are a model's suggestions, and some are wrong. {_untagged()}")
        if view != "Procedures" and not _caught_up(suggested=not checked):
            _follow(suggested=not checked)
    _VIEWS[view].show(checked)


def _untagged() -> str:
    project = visit.project()
    if models.serving(project) is None or not pool.stale_count(project, 1):
        return ""
    return "The latest model has not tagged every sentence yet, so come back for more."


def _caught_up(suggested: bool) -> bool:
    """Take in the latest fixes here and now. Anything larger is left to the worker."""
    project = visit.project()
    deadline = time.monotonic() + _SECONDS_HERE
    while values.catch_up(project, suggested) is not None:
        if time.monotonic() > deadline:
            return False
    return True


@st.fragment(run_every=1)
def _follow(suggested: bool) -> None:
    """Show how far the worker is. While none has taken the job up, this page works on it."""
    job = jobs.started(f"tabulate {suggested}")
    if job and job.status == "failed":
        notice("error", job.error or "")
        return
    if job is None:
        jobs.start(f"tabulate {suggested}", Tabulate(suggested))
    elif not job.active or (job.status == "queued" and _caught_up(suggested)):
        queue.cancel(visit.project(), job.id)
        jobs.forget(f"tabulate {suggested}")
        st.rerun()
    st.progress(job.progress if job else 0.0, "Reading the latest labels. More rows may follow.")
