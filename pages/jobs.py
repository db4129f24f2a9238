"""Showing the worker's jobs: progress, time left, errors, and a way to cancel."""

import time

import streamlit as st

from db import jobs
from db.jobs import Job
from db.requests import Request
from pages import visit
from pages.messages import duration, notice

_UNCLAIMED_SECONDS = 15


def start(key: str, request: Request) -> None:
    """Queue a job, and remember it in this tab under a key."""
    st.session_state[f"job:{key}"] = jobs.enqueue(visit.project(), request)


def forget(key: str) -> None:
    st.session_state.pop(f"job:{key}", None)


def started(key: str) -> Job | None:
    number = st.session_state.get(f"job:{key}")
    return jobs.get(visit.project(), number) if number else None


def finished(key: str) -> Job | None:
    """The job under this key once it has succeeded. Until then, this shows how it stands."""
    job = started(key)
    if job is None or job.status == "done":
        return job
    if job.active:
        follow(job.id)
    elif job.error:
        notice("error", job.error)
    else:
        notice("info", "Cancelled.")
    return None


@st.fragment(run_every=0.5)
def follow(number: int) -> None:
    """A job's progress. The whole page is drawn again when it ends."""
    job = jobs.get(visit.project(), number)
    if job is None or not job.active:
        st.rerun()
    show_progress(job)


def show_progress(job: Job, title: str = "") -> None:
    bar, button = st.columns([6, 1], vertical_alignment="bottom")
    left = f", about {duration(job.seconds_left)} left" if job.seconds_left else ""
    state = f"{job.message or 'Starting'}{left}" if job.status == "running" else _waiting(job)
    bar.text(state if state.startswith(title) else f"{title}: {state}")
    bar.progress(min(max(job.progress, 0.0), 1.0))
    may_cancel = visit.curator().may("reviewer")
    if may_cancel and button.button("Cancel", key=f"cancel:{job.id}", width="stretch"):
        jobs.cancel(visit.project(), job.id)


def _waiting(job: Job) -> str:
    ahead = (each for each in jobs.active(visit.project()) if each.status == "running")
    if any(each.lane == job.lane for each in ahead):
        return "Waiting for another job to finish"
    if time.time() - job.created_at > _UNCLAIMED_SECONDS:
        return "No worker has taken this up. If none is running, start one with: matsci worker DIR"
    return "Waiting for the worker"
