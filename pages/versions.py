"""Freezing the dataset under a name, and downloading a frozen version and its card."""

import streamlit as st
from markdown_it import MarkdownIt

from db import corpus, uploads, versions
from db.requests import Export
from db.versions import Freeze, Version
from matsci.documents import SPLITS
from matsci.wording import counted
from pages import jobs, visit
from pages.export import choose_writer, show_download
from pages.messages import announce, aside, errors_shown, notice, when

# Streamlit's own markdown would change scientific text, and fetch the images that a title names.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["image", "link"])


def render() -> None:
    st.title("Versions")
    aside(
        "A version is a frozen copy of the checked labels. It exports the same, whatever follows."
    )
    listed = {each.name: each for each in versions.listing(visit.project())}
    with st.expander("Freeze a new version", expanded=not listed):
        _freeze()
    if frozen := jobs.finished("freeze"):
        jobs.forget("freeze")
        announce(f"Version {frozen.result_as(Version).name} is frozen.")
    if listed:
        _show(listed)


def _freeze() -> None:
    now = corpus.progress(visit.project())
    if unsettled := now.conflicts + now.flagged:
        left_out = counted(unsettled, "sentences in conflict or flagged")
        notice("warning", f"{left_out} will be left out.")
        visit.link("review", "Review first")
    with st.form("freeze", border=False):
        first, second, third = st.columns(3)
        name = first.text_input("Name", placeholder="v1.0").strip()
        licence = second.text_input("Licence of the labels", placeholder="CC BY 4.0").strip()
        splits = third.multiselect("Splits", SPLITS, placeholder="All")
        note = st.text_area("Description, for the dataset card").strip()
        if st.form_submit_button("Freeze", type="primary"):
            with errors_shown():
                versions.check_name(visit.project(), name)
                jobs.start(
                    "freeze", Freeze(name, note, licence, tuple(splits), visit.curator().name)
                )


def _show(listed: dict[str, Version]) -> None:
    project = visit.project()
    left, right = st.columns(2)
    name = left.selectbox("Version", listed, format_func=lambda name: _described(listed[name]))
    with right:
        writer = choose_writer()
    key, card = f"export {name} {writer.name}", versions.card(project, name)
    with st.container(horizontal=True):
        if st.button("Export", type="primary"):
            path = uploads.labels_path(project, writer, f"{name}-{writer.name}")
            jobs.start(key, Export(writer.name, path, version=name))
        st.download_button("Download the card", card, f"{name}-README.md", on_click="ignore")
    if done := jobs.finished(key):
        show_download(done)
    with st.container(border=True):
        st.html(f'<div class="matsci-card">{_MARKDOWN.render(card)}</div>')


def _described(version: Version) -> str:
    return f"{version.name}: {counted(version.sentences, 'sentences')}, {when(version.created_at)}"
