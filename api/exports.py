"""Downloading what a job has written. It is streamed from disk, however large."""

from pathlib import Path

from starlette.responses import FileResponse

from api.routing import Call, Refusal, route
from db import backups, jobs, sharing, uploads
from db.backups import Archive
from db.jobs import Job


def download_path(job: Job) -> str | None:
    if job.status != "done":
        return None
    if job.kind == "backup":
        return f"/api/backups/{job.result_as(Archive).name}"
    return f"/api/exports/{job.id}" if uploads.download_in(job.request) else None


def download(call: Call) -> FileResponse:
    job = jobs.get(call.project, call.path["job"])
    # An export from the command line can lie anywhere, and is not ours to hand out.
    if job and job.status == "done" and (written := uploads.download_in(job.request)):
        path = call.project.folder / written
        sharing.fetch(call.project, path.parent)
        if path.is_file():
            return _file(path)
    raise Refusal(404, "That export is not ready, or is no longer kept. Export again.")


def download_backup(call: Call) -> FileResponse:
    name = call.path["name"]
    if name not in (each.name for each in backups.listing(call.project)):
        raise Refusal(404, "This machine has no such backup.")
    return _file(call.project.backups / name)


def _file(path: Path) -> FileResponse:
    return FileResponse(path, filename=path.name, headers={"Cache-Control": "no-store"})


ROUTES = [
    route("GET", "/api/exports/{job:int}", download, "reviewer"),
    route("GET", "/api/backups/{name}", download_backup, "admin"),
]
