"""Pretraining an encoder on the project's text, and the runs so far."""

from typing import Any

import streamlit as st

from db import jobs as job_queue
from db import pretraining, settings
from db.pretraining import Pretrain, Run
from matsci.pretraining import Plan, Report
from pages import jobs, visit
from pages.messages import announce, aside, errors_shown, heading, notice, when


def render() -> None:
    st.title("Pretraining")
    st.write(
        "Teach the encoder your field's language from unlabelled text. It reads every paper but "
        "the test ones and the off-topic ones. A short run on little text may gain nothing, so "
        "compare the new encoder with the old one on the Models page before you use it."
    )
    if visit.curator().may("admin"):
        _start()
    else:
        aside("An admin can start a run.")
    latest = job_queue.latest(visit.project(), ("pretrain",), 1)
    if latest and latest[0].error:
        notice("error", f"Pretraining failed: {latest[0].error}")
    busy = bool(latest and latest[0].active)
    st.fragment(_runs, run_every=2 if busy else None)(busy)


def _start() -> None:
    with st.form("pretrain", border=False):
        epochs, batch, rate, pieces = st.columns(4)
        numbers: dict[str, Any] = {
            "epochs": epochs.number_input("Passes over the text", 0.01, 1000.0, Plan.epochs, 1.0),
            "batch_size": batch.number_input("Blocks in a step", 1, 4096, Plan.batch_size),
            "rate": rate.number_input("Peak rate", 1e-7, 1e-2, Plan.rate, 1e-5, "%.0e"),
            "vocabulary": pieces.number_input(
                "Learn a vocabulary of this size", 0, 200_000, 0, 1000, help="0 learns none."
            ),
        }
        with st.container(horizontal=True, gap="large"):
            options: dict[str, Any] = {
                "add_vocabulary": st.checkbox("Add the new vocabulary"),
                "remove_formulae": st.checkbox("Remove formulae"),
                "next_sentence": st.checkbox("Add the next-sentence loss"),
                "from_scratch": st.checkbox("Start from random weights"),
            }
        if st.form_submit_button("Pretrain", type="primary"):
            with errors_shown():
                job_queue.enqueue(visit.project(), Pretrain(Plan(**numbers, **options)))


def _runs(was_busy: bool) -> None:
    project = visit.project()
    active = [job for job in job_queue.active(project) if job.kind == "pretrain"]
    if was_busy and not active:
        st.rerun()
    for job in reversed(active):
        jobs.show_progress(job)
    encoder = settings.load(project).encoder
    for run in pretraining.listing(project):
        if run.report:
            with st.container(border=True):
                _show(run, run.report, encoder, bool(active))


def _show(run: Run, report: Report, encoder: str, busy: bool) -> None:
    about, chart = st.columns([2, 3], gap="large")
    chart.vega_lite_chart(_curve(report), height=240)
    may_change = visit.curator().may("admin")
    with about:
        heading(run.encoder)
        st.text("\n".join(report.lines()))
        aside(
            f"Started {when(run.created_at)}. Each checkpoint in {run.checkpoints} is an encoder."
        )
        if run.encoder == encoder:
            st.badge("The project's encoder", color="green")
        elif run.finished and may_change and st.button("Use this encoder", key=f"use:{run.id}"):
            pretraining.use(visit.project(), run)
            announce(f"The next training uses {run.encoder}.")
        elif may_change and not (run.finished or busy) and st.button("Resume", key=f"go:{run.id}"):
            job_queue.enqueue(visit.project(), run.request)
            st.rerun()


def _curve(report: Report) -> dict[str, Any]:
    return {
        "data": {"values": [vars(point) for point in report.curve]},
        "encoding": {
            "x": {
                "field": "step",
                "type": "quantitative",
                "title": "Step",
                "scale": {"domain": [0, report.steps]},
                "axis": {"format": ",d", "tickMinStep": 1},
            },
            "y": {
                "field": "perplexity",
                "type": "quantitative",
                "title": "Held-out perplexity",
                "scale": {"type": "log", "nice": False, "padding": 10},
            },
        },
        "layer": [
            {"mark": "line"},
            {
                "transform": [{"filter": "datum.checkpoint"}],
                "mark": {"type": "circle", "size": 70, "tooltip": {"content": "data"}},
            },
        ],
    }
