"""Take an import out of the project."""

from db import imports
from db.project import Project
from db.requests import Undo
from matsci.progress import Progress


def run(project: Project, request: Undo, progress: Progress) -> dict[str, int]:
    progress(0.1, "Removing the import")
    return imports.undo(project, request.import_id)
