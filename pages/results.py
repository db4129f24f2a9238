"""The results: the table of values with its plot, procedures, and counts of spans."""

import time

import streamlit as st

from db import jobs as job_queue
from db import models, pool, values
from db.jobs import Job
from db.values import Tabulate
from pages import jobs, procedure, span_counts, value_table, visit
from pages.fields import kept
from pages.messages import aside, notice

_VIEWS = {"Values": value_table, "Procedures": procedure, "Span counts": span_counts}
_STATUSES = {"Checked": True, "Checked and unchecked": None, "Unchecked": False}
_READING = "Reading the latest labels. More rows may follow."
_SECONDS_HERE = 0.2
_POLL_SECONDS = 0.5


def render() -> None:
    title, news = st.columns([2, 3], vertical_alignment="center")
    title.title("Results")
    left, right = st.columns([2, 3])
    view = left.radio("Show", _VIEWS, horizontal=True, **kept("results:view"))
    checked = _STATUSES[right.radio("Labels", _STATUSES, horizontal=True, **kept("results:labels"))]
    with st.container():
        if checked is not True:
            aside(f"Unchecked labels are a model's suggestions, and some are wrong. {_untagged()}")
    _VIEWS[view].show(checked)
    # The table is drawn as it stands, so that the page opens at once. Then it catches up, but only
    # once: while people label there is always something new, and the page would never rest.
    is_redrawn = st.session_state.pop("results:caught up", False)
    if view != "Procedures" and not is_redrawn and values.is_behind(visit.project(), not checked):
        st.session_state["results:just drawn"] = True
        with news:
            _follow(suggested=not checked)


def _untagged() -> str:
    project = visit.project()
    if models.serving(project) is None or not pool.stale_count(project, 1):
        return ""
    return "The latest model has not tagged every sentence yet, so come back for more."


@st.fragment(run_every=_POLL_SECONDS)
def _follow(suggested: bool) -> None:
    key = f"tabulate {suggested}"
    job = jobs.started(key)
    if st.session_state.pop("results:just drawn", False):
        st.progress(0.0, _READING)
        if job and not job.active:
            jobs.forget(key)
    elif job:
        _wait_for(job, suggested)
    elif _caught_up(suggested):
        _redraw()
    else:
        jobs.start(key, Tabulate(suggested))
        st.progress(0.0, _READING)


def _wait_for(job: Job, suggested: bool) -> None:
    """Show how far the worker is. While none has taken the job up, this page works on it."""
    if job.error:
        notice("error", job.error)
    elif not job.active or (job.status == "queued" and _caught_up(suggested)):
        job_queue.cancel(visit.project(), job.id)
        _redraw()
    else:
        st.progress(job.progress, _READING)


def _redraw() -> None:
    st.session_state["results:caught up"] = True
    st.rerun()


def _caught_up(suggested: bool) -> bool:
    """Take in the latest fixes here and now. Anything larger is left to the worker."""
    deadline = time.monotonic() + _SECONDS_HERE
    while values.catch_up(visit.project(), suggested) is not None:
        if time.monotonic() > deadline:
            return False
    return True
