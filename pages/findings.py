"""The survey's figures: worked out at once in a small project, and by the worker in a large one."""

import time

import streamlit as st

from db import survey
from db.survey import Findings, Survey
from pages import jobs, visit
from pages.messages import aside, when

_AT_ONCE_UP_TO = 3000
_FRESH_SECONDS = 60


def current() -> Findings | None:
    """The latest figures, if there are any yet. Newer ones are asked for when they are due."""
    project = visit.project()
    if not survey.has_more_revisions(project, _AT_ONCE_UP_TO):
        return survey.take(project)
    job, last = jobs.started("survey"), survey.last_taken(project)
    if last and survey.is_current(project, last):
        return last
    # While people label, figures are out of date as soon as they are ready.
    if job is None or (not job.active and time.time() - job.created_at > _FRESH_SECONDS):
        jobs.start("survey", Survey())
    with st.container():
        if jobs.finished("survey"):
            last = survey.last_taken(project)
        if last:
            aside(f"These figures are from {when(last.created_at)}.")
    return last
