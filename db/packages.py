"""The request to export a model."""

from db.requests import Request


class Package(Request, frozen=True):
    """Write the serving model to a folder that works by itself, or to a .zip of that folder."""

    path: str

    @property
    def lane(self) -> str:
        return "export"
