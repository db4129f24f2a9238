"""The serving model, training jobs, scores, and the way back to an earlier model."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import streamlit as st

from db import corpus, models
from db import jobs as job_queue
from db.models import ModelRecord
from db.opening import is_project
from db.requests import Adopt, Train
from matsci.recipes import RECIPES
from matsci.wording import counted
from pages import comparing, jobs, learning, scores, visit
from pages.messages import announce, aside, duration, errors_shown, notice, when

_KINDS = {"train": "Training", "score": "Ranking", "evaluate": "Scoring", "adopt": "Taking a model"}


def render() -> None:
    st.title("Models")
    project = visit.project()
    trained, serving = models.listing(project), models.serving(project)
    _summary(serving)
    if visit.curator().may("reviewer"):
        _train()
    _activity(_last_ended())
    views: dict[str, Callable[[], None]] = {
        "Scores": lambda: scores.show(serving),
        "Learning": lambda: learning.show(trained),
        "All models": lambda: _all_models(trained, serving),
        "Compare": comparing.show,
        "Jobs": _job_log,
    }
    tabs = st.tabs(list(views), key="models", on_change="rerun")
    for tab, show in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                show()


def _summary(serving: ModelRecord | None) -> None:
    waiting = corpus.progress(visit.project()).until_retrain
    due = f"after {counted(waiting, 'more corrections')}" if waiting else "now"
    if serving is None:
        notice("info", f"No model serves yet. The first one trains by itself, and is due {due}.")
        return
    dev = counted(serving.dev_sentences, "dev sentences")
    figures = {
        "Serving": f"Model {serving.id}",
        "Trained on": counted(serving.sentences, "sentences"),
        f"Span F1 on {dev}": _points(serving.span_f1),
        f"Relation F1 on {dev}": _points(serving.relation_f1),
    }
    for place, (title, figure) in zip(st.columns(len(figures)), figures.items(), strict=True):
        place.metric(title, figure, border=True)
    aside(
        f"The {serving.recipe} recipe with {serving.encoder}, on {serving.device}, "
        f"{when(serving.created_at)}. {serving.verdict} The next training is due {due}."
    )


def _train() -> None:
    choice, button = st.columns([5, 1], vertical_alignment="bottom")
    recipe = choice.selectbox(
        "Recipe", RECIPES, format_func=lambda n: f"{n}: {RECIPES[n].description}"
    )
    # A failed training holds up the automatic ones for a while, so none is offered that must fail.
    is_bare = not corpus.by_split(visit.project())["train"].labelled
    why = "Label a few sentences first." if is_bare else None
    if button.button("Train now", type="primary", width="stretch", disabled=is_bare, help=why):
        job_queue.enqueue(visit.project(), Train(recipe))


def _last_ended() -> float:
    latest = job_queue.latest(visit.project(), ("train", "adopt"), 10)
    return max((job.finished_at or 0.0 for job in latest), default=0.0)


@st.fragment(run_every=1)
def _activity(last_ended: float) -> None:
    if _last_ended() != last_ended:
        st.rerun()
    for job in reversed(job_queue.active(visit.project())):
        if job.kind in ("train", "score"):
            jobs.show_progress(job, _KINDS[job.kind])
    for kind in ("train", "score"):
        for job in job_queue.latest(visit.project(), (kind,), 1):
            if job.error:
                lines = [f"{_KINDS[kind]} failed: {job.error}"]
                if kind == "train" and visit.curator().may("reviewer"):
                    lines.append("Once that is put right, click Train now.")
                notice("error", *lines)
                visit.link("settings", "See the encoder and the other settings")


def _all_models(trained: Sequence[ModelRecord], serving: ModelRecord | None) -> None:
    if not trained:
        st.write("No model has been trained yet.")
    for each in (each for each in trained if not each.pruned):
        about, button = st.columns([5, 1], vertical_alignment="center")
        with about.container(gap=None):
            st.text(
                f"Model {each.id}: {each.recipe}, {each.sentences:,} sentences, span F1 "
                f"{_points(each.span_f1)}, relation F1 {_points(each.relation_f1)}"
            )
            made = f"{when(each.created_at)}, {each.encoder}, {duration(each.seconds)}"
            aside(f"{made}. The verdict at the time: “{each.verdict}”")
        if each == serving:
            button.badge("Serving", color="green")
        elif visit.curator().may("reviewer") and button.button(f"Serve model {each.id}"):
            with errors_shown():
                models.promote(visit.project(), each.id, f"Chosen by {visit.curator().name}.")
                announce(f"Model {each.id} now serves.")
    if pruned := sum(each.pruned for each in trained):
        aside(f"{pruned:,} older models have been removed to save space.")
    if visit.curator().may("admin"):
        _adopt()


def _adopt() -> None:
    here = visit.project().folder
    with st.expander("Start from another project's model", expanded=bool(jobs.started("adopt"))):
        folders = (each for each in here.parent.glob("*/") if os.access(each, os.X_OK))
        nearby = sorted(str(each) for each in folders if each != here and is_project(each))
        source = st.selectbox("Its folder on the server", nearby, None, accept_new_options=True)
        if st.button("Take its model", disabled=not source) and source:
            jobs.start("adopt", Adopt(str(here.parent / Path(source).expanduser())))
        if jobs.finished("adopt"):
            notice("success", "That model now serves, and training builds on it.")


def _job_log() -> None:
    rows = [
        {
            "Job": _KINDS[job.kind],
            "Status": job.status,
            "Started": when(job.started_at),
            "Took": duration(job.finished_at - job.started_at)
            if job.finished_at and job.started_at
            else "",
            "Attempts": job.attempt,
            "Error": job.error or "",
        }
        for job in job_queue.latest(visit.project(), tuple(_KINDS), 100)
    ]
    if rows:
        st.dataframe(rows, hide_index=True)
    else:
        st.write("No job has run yet.")


def _points(score: float | None) -> str:
    return "–" if score is None else f"{100 * score:.1f}"
