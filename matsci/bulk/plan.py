"""Which files go into which part, and which parts are done."""

import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from matsci.errors import UserError
from matsci.formats.walking import Found

OutputFormat = Literal["jsonl", "parquet"]

_FILES = 50
_BYTES = 20_000_000


class File(msgspec.Struct, frozen=True):
    """`changed` is the file's modification time in nanoseconds."""

    path: str
    name: str
    named: bool
    size: int
    changed: int

    @classmethod
    def of(cls, found: Found) -> "File":
        return cls(
            str(found.path), found.name, found.named, found.size, found.path.stat().st_mtime_ns
        )


class Outcome(msgspec.Struct):
    """What a part holds. `refused` has a line for each file that could not be read."""

    documents: int = 0
    spans: int = 0
    relations: int = 0
    refused: list[str] = []


@dataclass(frozen=True)
class Part:
    output: Path
    output_format: OutputFormat
    number: int
    files: tuple[File, ...]

    @property
    def path(self) -> Path:
        return self.output / f"part-{self.number:06}.{self.output_format}"

    @property
    def outcome_path(self) -> Path:
        return workspace(self.output) / "done" / f"{self.number}.json"

    def outcome(self) -> Outcome | None:
        """None until the part is done."""
        if not self.outcome_path.exists() or not self.path.exists():
            return None
        return msgspec.json.decode(self.outcome_path.read_bytes(), type=Outcome)


class _Plan(msgspec.Struct):
    output_format: OutputFormat
    parts: list[list[File]]


def workspace(output: Path) -> Path:
    """Readers of partitioned data pass over a folder whose name starts with a dot."""
    return output / ".matsci"


def model_folder(output: Path) -> Path:
    return workspace(output) / "model"


def plan(output: Path, output_format: OutputFormat, files: Sequence[File]) -> list[Part]:
    """Every part. Known files stay in their parts, which are done again if a file has changed."""
    stored = workspace(output) / "plan.json"
    known = _Plan(output_format, [])
    if stored.exists():
        known = msgspec.json.decode(stored.read_bytes(), type=_Plan)
    if known.output_format != output_format:
        raise UserError(f"{output} was begun as {known.output_format}. Choose another folder.")
    new = {file.path: file for file in files}
    groups = [[new.pop(file.path, file) for file in group] for group in known.parts]
    groups += _dealt(list(new.values()))
    parts = [Part(output, output_format, n, tuple(group)) for n, group in enumerate(groups)]
    for part, before in zip(parts, known.parts, strict=False):
        if [(f.size, f.changed) for f in part.files] != [(f.size, f.changed) for f in before]:
            part.outcome_path.unlink(missing_ok=True)
    with replacing(stored, output) as partial:
        partial.write_bytes(msgspec.json.encode(_Plan(output_format, groups)))
    return parts


@contextmanager
def replacing(path: Path, output: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` once it is complete and on disk."""
    partial = workspace(output) / "partial" / f"{secrets.token_hex(8)}{path.suffix}"
    for folder in (partial.parent, path.parent):
        folder.mkdir(parents=True, exist_ok=True)
    yield partial
    with partial.open("rb+") as file:
        os.fsync(file.fileno())
    partial.replace(path)


def _dealt(files: Sequence[File]) -> Iterator[list[File]]:
    group: list[File] = []
    for file in files:
        group.append(file)
        if len(group) == _FILES or sum(each.size for each in group) >= _BYTES:
            yield group
            group = []
    if group:
        yield group
