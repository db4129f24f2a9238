"""When models retrain, how sentences are chosen, and how labels are checked."""

from typing import Any

import streamlit as st

from db import corpus, second_opinions, settings
from db.settings import Settings
from matsci.selection import STRATEGIES
from pages import visit
from pages.messages import announce, errors_shown

_CRON = (
    "Minute, hour, day, month and weekday, as in cron. `0 * * * *` is hourly, `0 2 * * *` is "
    "02:00 daily, and empty is never. It runs only if there is something new to learn."
)


def render() -> None:
    st.title("Settings")
    now = settings.load(visit.project())
    with st.form("settings", border=False):
        chosen = _training(now) | _queue(now) | _checks(now)
        if st.form_submit_button("Save settings", type="primary"):
            with errors_shown():
                settings.change(visit.project(), **chosen)
                second_opinions.follow_share(visit.project())
                announce("The settings are saved.")


def _training(now: Settings) -> dict[str, Any]:
    st.subheader("Training")
    every, quick, deep = st.columns(3)
    return {
        "retrain_every": every.number_input(
            "Retrain after this many corrections", 1, 1_000_000, now.retrain_every
        ),
        "quick_schedule": quick.text_input(
            "Also retrain on a schedule", now.quick_schedule, help=_CRON
        ).strip(),
        "deep_schedule": deep.text_input(
            "Fine-tune the encoder on a schedule", now.deep_schedule, help=_CRON
        ).strip(),
        "encoder": st.text_input(
            "Encoder",
            now.encoder,
            placeholder="Chosen at the first training, to suit this machine",
            help="A Hugging Face name, or a folder on the server. The next training uses it.",
        ).strip(),
    }


def _queue(now: Settings) -> dict[str, Any]:
    st.subheader("Which sentences come first")
    left, right = st.columns(2)
    strategy = left.selectbox(
        "Strategy",
        STRATEGIES,
        list(STRATEGIES).index(now.strategy),
        format_func=lambda name: f"{name}: {STRATEGIES[name].description}",
    )
    sections = right.multiselect(
        "Label only sections whose title holds",
        list(dict.fromkeys([*now.sections, *corpus.section_titles(visit.project())])),
        now.sections,
        accept_new_options=True,
        placeholder="All sections",
        help="Choose titles, or type a word such as Experimental. Text with no sections stays in.",
    )
    return {"strategy": strategy, "sections": sections}


def _checks(now: Settings) -> dict[str, Any]:
    st.subheader("Checks on the labels")
    left, right = st.columns(2)
    twice = left.number_input(
        "Share labelled twice, blind (%)",
        *(0, 100, round(now.twice_share * 100)),
        help="A second curator gets these sentences too. Agreement is measured on them.",
    )
    unaided = right.number_input(
        "Share of dev and test shown without suggestions (%)",
        *(0, 100, round(now.unaided_share * 100)),
        help="If the model scores much lower on these, its suggestions are being waved through.",
    )
    return {"twice_share": twice / 100, "unaided_share": unaided / 100}
