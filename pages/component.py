"""The editor and the triage pile as Streamlit components. Their code is in pages/editor."""

from collections.abc import Mapping
from typing import Literal

import streamlit as st

# Inline code runs from a blob, where relative imports fail, so it only loads the real module.
# Streamlit would take it for a path if it were on one line.
_LOADER = """
export default async (component) =>
  (await import(new URL("/editor/{}", location.href))).default(component);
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
    data = {"mode": mode, "sentence": sentence, "document": document}
    _mount("matsci_editor", "main.js", f"editor-{mode}", data)


def show_pile(question: int, kept_out: bool) -> None:
    """Show the papers or sentences to mark, or those that the classifier keeps out."""
    data = {"question": question, "kept_out": kept_out}
    _mount("matsci_triage", "triage/main.js", f"pile-{kept_out}", data)


def _mount(name: str, module: str, key: str, data: Mapping[str, object]) -> None:
    st.components.v2.component(name, js=_LOADER.format(module))(key=key, data=data)
