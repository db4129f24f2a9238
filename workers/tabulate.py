"""Bring the stored table of values up to date."""

from db import values
from db.project import Project
from db.values import Tabulate
from matsci.progress import Progress


def run(project: Project, request: Tabulate, progress: Progress) -> None:
    while (done := values.catch_up(project, request.suggested)) is not None:
        progress(done, "Reading values from the labels")
