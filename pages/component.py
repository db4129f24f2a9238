"""The editor as a Streamlit component. Its code is in pages/editor."""

from typing import Literal

import streamlit as st

# Inline code runs from a blob, where relative imports fail, so it only loads the real module.
# Streamlit would take it for a path if it were on one line.
_LOADER = """
export default async (component) =>
  (await import(new URL("/editor/main.js", location.href))).default(component);
"""

# The editor fills the window, so the page needs no room of its own around it.
_PAGE_STYLE = """<style>
[data-testid="stMain"] [data-testid="stMainBlockContainer"] { padding-bottom: 0; }
</style>"""


def show_editor(
    mode: Literal["label", "review"] = "label",
    sentence: int | None = None,
    document: int | None = None,
) -> None:
    """Show the editor at a sentence, at the start of a document, or else at the queue's head."""
    st.html(_PAGE_STYLE)
    editor = st.components.v2.component("matsci_editor", js=_LOADER)
    editor(key=f"editor-{mode}", data={"mode": mode, "sentence": sentence, "document": document})
