"""Taking and downloading backups, and how often the worker takes them."""

from urllib.parse import quote

import streamlit as st

from db import backups, settings
from db import jobs as job_queue
from db.backups import Archive, Backup
from pages import jobs, visit
from pages.messages import announce, aside, notice, when

_LISTED = 30


def render() -> None:
    st.title("Backups")
    last = backups.last_taken(visit.project())
    taken = f"The last was taken at {when(last)}." if last else "None has been taken yet."
    aside(f"A backup holds all text, labels, history, accounts and the serving model. {taken}")
    if st.button("Back up now", type="primary"):
        jobs.start("backup", Backup())
    _outcome()
    _schedule()
    _listing()


def _outcome() -> None:
    if done := jobs.finished("backup"):
        notice("success", f"Backed up as {done.result_as(Archive).name}.")
    elif not jobs.started("backup"):
        for job in job_queue.latest(visit.project(), ("backup",), 1):
            if job.error:
                notice("error", f"The backup at {when(job.created_at)} failed. {job.error}")


def _schedule() -> None:
    now = settings.load(visit.project())
    with st.form("schedule", border=False):
        left, middle, right = st.columns([2, 2, 1], vertical_alignment="bottom")
        hours = left.number_input(
            "Back up every so many hours",
            *(0, 10_000, now.backup_hours),
            help="Only if there is new work. 0 is never.",
        )
        kept = middle.number_input(
            "Scheduled backups to keep",
            *(1, 10_000, now.backups_kept),
            help="Those that you take yourself are never removed.",
        )
        if right.form_submit_button("Save", width="stretch"):
            settings.change(visit.project(), backup_hours=hours, backups_kept=kept)
            announce("The schedule is saved.")


def _listing() -> None:
    project = visit.project()
    st.subheader("On this machine")
    if project.shared:
        st.caption("A backup stays on the machine of the worker that took it.")
    st.caption(
        "Keep a copy on another disk. To restore one, stop the server and run "
        "`matsci restore DIR BACKUP`."
    )
    for each in backups.listing(project)[:_LISTED]:
        words, button = st.columns([4, 1], vertical_alignment="center")
        words.text(f"{each.name} ({max(each.size / 1e6, 0.1):,.1f} MB)")
        button.link_button("Download", f"/api/backups/{quote(each.name)}", width="stretch")
