"""The editor or, while the project lacks text or types, the way to it."""

from pages import upload, visit, welcome
from pages.component import show_editor


def render() -> None:
    if welcome.is_needed():
        welcome.render()
    elif report := welcome.first_report():
        upload.show_report(report)
    else:
        show_editor("label", visit.number("sentence"), visit.number("document"))
