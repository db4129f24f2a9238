"""Folders that travel through the database, because machines that share it share no disk.

A lot is one model, encoder, upload or export, and never changes. SQLite needs none of this.
"""

import secrets
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from sqlalchemy import (
    Connection,
    Double,
    Integer,
    LargeBinary,
    Table,
    Text,
    delete,
    insert,
    select,
)

from db.project import Project
from db.tables import column, metadata, models

_PART_BYTES = 4_000_000

files = Table(
    "files",
    metadata,
    column("lot", Text, primary_key=True),
    column("path", Text, primary_key=True),
    column("part", Integer, primary_key=True),
    column("created_at", Double),
    column("content", LargeBinary),
)
_f = files.c


class StoredModel(Protocol):
    @property
    def folder(self) -> str: ...
    @property
    def tuned_in(self) -> str | None: ...
    @property
    def encoder(self) -> str: ...


def share(project: Project, folder: Path) -> None:
    """Offer a finished folder to the other machines."""
    if project.shared:
        # Outside the write lock, so that no save waits while a large model is sent.
        with project.engine.begin() as connection:
            connection.exec_driver_sql("BEGIN")
            store(connection, project, folder)


def store(connection: Connection, project: Project, folder: Path) -> None:
    lot = _lot(project, folder)
    if connection.scalar(select(_f.lot).where(_f.lot == lot).limit(1)):
        return
    for path in filter(Path.is_file, folder.rglob("*")):
        row = {"lot": lot, "path": path.relative_to(folder).as_posix(), "created_at": time.time()}
        for part, content in enumerate(_parts(path)):
            connection.execute(insert(files), row | {"part": part, "content": content})


def fetch(project: Project, folder: Path) -> None:
    """Bring in whatever this machine lacks of a shared folder."""
    if not project.shared:
        return
    here = _f.lot == _lot(project, folder)
    with project.read() as connection:
        for name in connection.scalars(select(_f.path).where(here, _f.part == 0)).all():
            if (target := folder / name).exists():
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            partial = folder.with_name(f".{secrets.token_hex(8)}")
            parts = select(_f.content).where(here, _f.path == name).order_by(_f.part)
            try:
                with partial.open("wb") as file:
                    file.writelines(connection.scalars(parts.execution_options(yield_per=1)))
                partial.replace(target)
            finally:
                partial.unlink(missing_ok=True)


def is_inside(encoder: str) -> bool:
    """Whether this encoder's name is that of a folder in the project."""
    return encoder.startswith("./encoders/")


def model_folders(project: Project, model: StoredModel) -> set[Path]:
    """All that a model needs from the project's folder."""
    own = {project.models / name for name in (model.folder, model.tuned_in) if name}
    return own | {project.folder / model.encoder} if is_inside(model.encoder) else own


def share_model(project: Project, model: StoredModel) -> None:
    for folder in model_folders(project, model):
        share(project, folder)


def fetch_model(project: Project, model: StoredModel) -> None:
    """Bring in a model, and drop this machine's copies of those that are no longer kept."""
    if not project.shared:
        return
    for folder in model_folders(project, model):
        fetch(project, folder)
    local = [path.name for path in project.models.glob("*")]
    is_shared = select(_f.lot).where(_f.lot == f"{project.models.name}/" + models.c.folder).exists()
    gone = select(models.c.folder).where(models.c.folder.in_(local), models.c.pruned, ~is_shared)
    with project.read() as connection:
        for folder in connection.scalars(gone).all():
            shutil.rmtree(project.models / folder, ignore_errors=True)


def remove(project: Project, folder: Path) -> None:
    """Delete a folder here, and withdraw it from the other machines."""
    shutil.rmtree(folder, ignore_errors=True)
    if project.shared:
        with project.engine.begin() as connection:
            connection.execute(delete(files).where(_f.lot == _lot(project, folder)))


def shared_before(project: Project, parent: Path, moment: float) -> list[Path]:
    """The lots in this folder that were shared before a moment."""
    if not project.shared:
        return []
    inside = _f.lot.startswith(f"{parent.name}/")
    with project.read() as connection:
        lots = connection.scalars(select(_f.lot).where(inside, _f.created_at < moment).distinct())
        return [project.folder / lot for lot in lots]


def _lot(project: Project, folder: Path) -> str:
    return folder.relative_to(project.folder).as_posix()


def _parts(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield file.read(_PART_BYTES)  # An empty file has a part too.
        while part := file.read(_PART_BYTES):
            yield part
