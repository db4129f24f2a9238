"""Work out the figures of the dashboard and the agreement page."""

from db import survey
from db.project import Project
from matsci.formats.collector import collector_slowed
from matsci.progress import Progress


def run(project: Project, request: survey.Survey, progress: Progress) -> survey.Findings:
    progress(0.0, "Counting the labels")
    with collector_slowed():
        return survey.take(project)
