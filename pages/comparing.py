"""Comparing recipes and encoders on the project's own labels."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from db import jobs as job_queue
from db import pretraining
from db.experiments import Compare
from matsci.comparison import Plan, Row, Spread, Task
from matsci.recipes import RECIPES
from pages import jobs, visit
from pages.messages import aside, duration, notice, when

_TASKS: dict[Task, str] = {
    "all": "Spans and relations",
    "spans": "Spans alone",
    "pairs": "The types of the gold pairs",
}
_RATES = [1e-5, 2e-5, 3e-5, 5e-5, 1e-4, 3e-4]


def show() -> None:
    st.write("Trains each recipe on your labels and scores it. The serving model stays as it is.")
    if visit.curator().may("reviewer"):
        _form()
    else:
        aside("A reviewer can start a comparison.")
    for job in job_queue.latest(visit.project(), ("compare",), 5):
        if job.active:
            jobs.follow(job.id)
        elif job.error:
            notice("error", f"{when(job.created_at)}: {job.error}")
        elif job.status == "done":
            aside(f"{when(job.created_at)}. Means, ± the standard deviation over runs.")
            _table(job.result_as(list[Row]))


def _form() -> None:
    with st.form("compare"):
        left, middle, right = st.columns(3)
        recipes = left.multiselect("Recipes", RECIPES, ["quick"])
        encoders = middle.multiselect(
            "Encoders",
            [run.encoder for run in pretraining.listing(visit.project()) if run.finished],
            accept_new_options=visit.curator().may("admin"),
            placeholder="The project's",
            help="An admin can also type Hugging Face names, or folders on the server.",
        )
        rates = right.multiselect(
            "Encoder learning rates", _RATES, format_func="{:g}".format, placeholder="The recipe's"
        )
        task = left.selectbox("Score", _TASKS, format_func=_TASKS.__getitem__)
        seeds = middle.number_input("Seeds", 1, 100, 3, help="Runs with different random starts.")
        folds = right.number_input("Folds", 1, 100, help="Rotates dev through train and dev.")
        if st.form_submit_button("Compare", type="primary") and recipes:
            plan = Plan(tuple(recipes), tuple(encoders), tuple(rates), seeds, folds, task)
            job_queue.enqueue(visit.project(), Compare(plan))


def _table(rows: Sequence[Row]) -> None:
    dev = [_row(row, "dev", row.dev) for row in rows if row.dev]
    test = [_row(row, "test", row.test) for row in rows if row.test]
    st.dataframe(dev + test, hide_index=True, placeholder="")


def _row(row: Row, split: str, scores: Mapping[str, Spread]) -> dict[str, Any]:
    rate = row.setting.rate
    return {
        "Split": split,
        "Recipe": row.setting.recipe,
        "Encoder": row.setting.encoder,
        "Rate": f"{rate:g}{', best on dev' * row.chosen}" if rate else "",
        **{name[0].upper() + name[1:]: _figure(spread) for name, spread in scores.items()},
        "Runs": row.runs,
        "Each took": duration(row.seconds),
    }


def _figure(spread: Spread) -> str:
    deviation = "" if spread.deviation is None else f" ± {100 * spread.deviation:.1f}"
    return f"{100 * spread.mean:.1f}{deviation}"
