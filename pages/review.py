"""Disagreements and flagged sentences, side by side in the editor, for a reviewer to settle."""

from pages import visit
from pages.component import show_editor


def render() -> None:
    show_editor("review", visit.number("sentence"))
