"""Downloading a finished export. It is streamed from disk, however large."""

import msgspec
from starlette.responses import FileResponse

from api.routing import Call, route
from db import jobs
from db.requests import Export
from matsci.errors import UserError


def download(call: Call) -> FileResponse:
    job = jobs.get(call.project, call.path["job"])
    if job and job.kind == "export" and job.status == "done":
        path = call.project.folder / msgspec.json.decode(job.request, type=Export).path
        # An export from the command line can lie anywhere, and is not ours to hand out.
        if path.is_relative_to(call.project.exports) and path.is_file():
            return FileResponse(path, filename=path.name)
    raise UserError("That export is not ready, or is no longer kept. Export again.")


ROUTES = [route("GET", "/api/exports/{job:int}", download, "reviewer")]
