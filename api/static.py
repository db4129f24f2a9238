"""The editor's modules and style sheets."""

from typing import Any

from starlette.responses import Response
from starlette.staticfiles import StaticFiles

from matsci.launcher import APP_ROOT


class EditorFiles(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=APP_ROOT / "pages" / "editor")

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        # The browser asks each time, so an upgrade never leaves it with a mix of versions.
        response.headers["Cache-Control"] = "no-cache"
        # Windows' registry can call a script text/plain, which browsers refuse to run.
        if str(args[0]).endswith(".js"):
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response
