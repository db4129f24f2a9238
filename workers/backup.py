"""Back the project up."""

from db import backups
from db.backups import Archive, Backup
from db.project import Project
from matsci.progress import Progress


def run(project: Project, request: Backup, progress: Progress) -> Archive:
    progress(0.1, "Backing up")
    return backups.take(project, request.reason)
