"""Frozen versions of the dataset: copies, which no later edit, undo or schema change reaches."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from sqlalchemy import Boolean, Double, Integer, LargeBinary, Text, delete, insert, select, update

from db import tables
from db.codec import encode
from db.gold import Selection
from db.project import Project
from db.requests import Request
from db.tables import column, numbered, reference
from matsci.documents import Document, Split
from matsci.errors import UserError
from matsci.schema import Schema

_PART_BYTES = 2_000_000

# A version is `ready` once all of its parts are stored.
versions = numbered(
    "versions",
    column("name", Text, unique=True),
    column("note", Text),
    column("curator", Text),
    column("created_at", Double),
    column("documents", Integer),
    column("sentences", Integer),
    column("checksum", Text),
    column("card", Text),
    column("types", Text),
    column("ready", Boolean, default=False),
)

# The version's file in the native format, cut into compressed pieces.
version_parts = numbered(
    "version_parts",
    reference("version_id", "versions.id", index=True),
    column("body", LargeBinary),
)


class Freeze(Request, frozen=True):
    """`licence` is that of the labels. With no `splits`, all are frozen."""

    name: str
    note: str = ""
    licence: str = ""
    splits: tuple[Split, ...] = ()
    curator: str = ""

    @property
    def lane(self) -> str:
        return "export"


@dataclass(frozen=True)
class Version:
    """`checksum` is the SHA-256 of its export in the native format."""

    name: str
    note: str
    curator: str
    created_at: float
    documents: int
    sentences: int
    checksum: str


_v = versions.c


def check_name(project: Project, name: str) -> None:
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise UserError("Name the version with up to 60 letters, digits, dots and dashes: v1.0.")
    if name.lower() in {each.name.lower() for each in listing(project)}:
        raise UserError(
            f'There is already a version "{name}", and it cannot change. Use a new name.'
        )


def add(project: Project, version: Version, card: str, schema: Schema, file: Path) -> None:
    """Store a version. One is frozen at a time, so any other that is unfinished has died."""
    row = asdict(version) | {"card": card, "types": encode(schema)}
    with project.write() as connection:
        connection.execute(delete(versions).where(~_v.ready))
        number = connection.execute(insert(versions).values(row).returning(_v.id)).scalar_one()
    with file.open("rb") as stream:
        while part := stream.read(_PART_BYTES):
            packed = zlib.compress(part)
            with project.write() as connection:
                connection.execute(insert(version_parts).values(version_id=number, body=packed))
    with project.write() as connection:
        connection.execute(update(versions).where(_v.id == number).values(ready=True))


def listing(project: Project) -> list[Version]:
    """The newest first."""
    query = select(*(_v[field.name] for field in fields(Version))).where(_v.ready)
    with project.read() as connection:
        return [Version(*row) for row in connection.execute(query.order_by(_v.id.desc()))]


def card(project: Project, name: str) -> str:
    return _find(project, name)[1]


def contents(
    project: Project, name: str, selection: Selection
) -> tuple[Schema, Iterator[Document]]:
    """The schema as it then stood, and the version's documents in the selected splits."""
    if selection != Selection(splits=selection.splits):
        raise UserError("A version is frozen, so it can be narrowed by split and by nothing else.")
    number, _, types = _find(project, name)
    documents = _documents(project, number)
    wanted = (each for each in documents if not selection.splits or each.split in selection.splits)
    return msgspec.json.decode(types, type=Schema), wanted


def import_names(project: Project, documents: Sequence[str]) -> dict[str, str]:
    """For each of these documents, the name of the import that brought it."""
    names = select(tables.documents.c.name, tables.imports.c.name).join(tables.imports)
    with project.read() as connection:
        return dict(connection.execute(names.where(tables.documents.c.name.in_(documents))).all())


def _find(project: Project, name: str) -> tuple[int, str, str]:
    with project.read() as connection:
        row = connection.execute(select(_v.id, _v.card, _v.types).where(_v.name == name, _v.ready))
        if found := row.first():
            return found
    known = ", ".join(each.name for each in listing(project)) or "none"
    raise UserError(f'There is no version "{name}". This project has: {known}.')


def _documents(project: Project, number: int) -> Iterator[Document]:
    from matsci.formats import jsonl
    from matsci.formats.base import Source

    part = version_parts.c
    project.cache.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=project.cache) as folder:
        path = Path(folder, "version.jsonl")
        with project.read() as connection, path.open("wb") as file:
            ids = select(part.id).where(part.version_id == number).order_by(part.id)
            for key in connection.scalars(ids).all():
                packed = connection.execute(select(part.body).where(part.id == key)).scalar_one()
                file.write(zlib.decompress(packed))
        yield from jsonl.read(Source(path, path.name))
