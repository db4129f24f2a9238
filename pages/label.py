"""The editor or, while the project is empty, the way to it."""

from db import corpus
from pages import visit, welcome
from pages.component import show_editor


def render() -> None:
    if corpus.is_empty(visit.project()):
        welcome.render()
    else:
        show_editor("label", visit.number("sentence"), visit.number("document"))
