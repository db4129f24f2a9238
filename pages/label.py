"""The editor or, while the project is empty, the way to it."""

from db import corpus
from pages import upload, visit, welcome
from pages.component import show_editor


def render() -> None:
    if corpus.is_empty(visit.project()):
        welcome.render()
    elif report := welcome.first_report():
        upload.show_report(report)
    else:
        show_editor("label", visit.number("sentence"), visit.number("document"))
