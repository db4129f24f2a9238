"""Files on their way into a project or out of it. Each lot has a folder, which is kept a week."""

import contextlib
import re
import secrets
import shutil
import time
from collections import Counter
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import IO, TYPE_CHECKING

from db import sharing
from db.project import Project

if TYPE_CHECKING:
    from matsci.formats.base import Writer

_KEPT_SECONDS = 7 * 24 * 3600
_NAME_BYTES = 200
# A lot, and a path inside it, as a request's JSON holds them.
_PLACE = re.compile(r'(?<!\\)"((uploads|exports)/[0-9a-f]{16})/([^"/\\]+)')


def receive(project: Project, files: Iterable[tuple[str, IO[bytes]]]) -> str:
    """Store named files, and return their folder's path from the project's."""
    remove_old(project)
    folder = project.uploads / secrets.token_hex(8) / "upload"
    try:
        folder.mkdir(parents=True)
        _store(files, folder)
        sharing.share(project, folder.parent)
    except BaseException:
        shutil.rmtree(folder.parent, ignore_errors=True)  # It may be what has filled the disk.
        raise
    return folder.relative_to(project.folder).as_posix()


def discard(project: Project, received: str) -> None:
    sharing.remove(project, (project.folder / received).parent)


def export_path(project: Project, name: str) -> str:
    """A new place for a download of this name, as a path from the project's folder."""
    remove_old(project)
    return f"{project.exports.name}/{secrets.token_hex(8)}/{_safe_name(name)}"


def labels_path(project: Project, writer: "Writer", stem: str = "") -> str:
    """A new place for a download in this writer's format. Several files come as one archive."""
    suffix = ".zip" if writer.companion or not writer.suffix else writer.suffix
    stem = stem or f"{project.folder.name}-{writer.name}-{date.today()}"
    return export_path(project, stem + suffix)


def lots_in(project: Project, request: str) -> list[Path]:
    """The folders of the uploads and downloads that a job's request names."""
    return [project.folder / lot for lot, _, _ in _PLACE.findall(request)]


def download_in(request: str) -> str | None:
    """The `export_path` that a job's request names, if any."""
    places = _PLACE.findall(request)
    return next((f"{lot}/{name}" for lot, parent, name in places if parent == "exports"), None)


def remove_old(project: Project) -> None:
    limit = time.time() - _KEPT_SECONDS
    for parent in (project.uploads, project.exports):
        old = sharing.shared_before(project, parent, limit)
        for lot in parent.glob("[0-9a-f]" * 16):
            with contextlib.suppress(FileNotFoundError):
                old += [lot] if lot.stat().st_mtime < limit else []
        for lot in old:
            sharing.remove(project, lot)


def _store(files: Iterable[tuple[str, IO[bytes]]], folder: Path) -> None:
    seen: Counter[str] = Counter()
    for name, content in files:
        path = Path(*map(_safe_name, re.split(r"[/\\]", name)[-8:]))
        seen[str(path).lower()] += 1
        # A browser gives dropped folders' files by name alone, so names can repeat.
        repeat = seen[str(path).lower()]
        target = folder / f"({repeat})" / path if repeat > 1 else folder / path
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            shutil.copyfileobj(content, file)


def _safe_name(name: str) -> str:
    name = re.sub(r'[\x00-\x1f<>:"|?*/\\]', "_", name).rstrip(". ") or "_"
    return name.encode(errors="replace")[-_NAME_BYTES:].decode(errors="ignore")
