"""Writing an export in any format: whole or not at all, and never over anything unasked."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from matsci.documents import Document
from matsci.errors import UserError
from matsci.formats import (
    brat,
    conll,
    docbin,
    doccano,
    hf,
    jsonl,
    labelstudio,
    prodigy,
    spreadsheets,
    text,
    textless,
    webanno,
)
from matsci.formats.base import CHECKSUMS, Writer, WriteReport
from matsci.schema import Schema
from matsci.values import writers as results

WRITERS: dict[str, Writer] = {
    writer.name: writer
    for writer in (
        jsonl.WRITER,
        text.WRITER,
        brat.WRITER,
        conll.WRITER,
        labelstudio.WRITER,
        doccano.WRITER,
        prodigy.WRITER,
        webanno.WRITER,
        hf.WRITER,
        docbin.WRITER,
        spreadsheets.WRITER,
        textless.WRITER,
        *results.WRITERS,
    )
}

_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini", CHECKSUMS)


def write(
    format: str, documents: Iterable[Document], schema: Schema, path: Path, overwrite: bool = False
) -> WriteReport:
    """A path that ends in .zip gives an archive of whatever the format writes."""
    if format not in WRITERS:
        raise UserError(f'"{format}" is not a format that is written. Use: {", ".join(WRITERS)}.')
    writer, report = WRITERS[format], WriteReport()
    try:
        target = path.resolve()
        zipped = target.suffix.lower() == ".zip"
        is_folder = not zipped and not writer.suffix
        _check_free(target, is_folder, overwrite)
        targets = [target]
        if writer.companion and not zipped:
            targets.insert(0, target.with_suffix(writer.companion))
            _check_free(targets[0], False, overwrite)
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".matsci-partial-", dir=target.parent) as name:
            stage = Path(name, "new")
            stage.mkdir()
            if zipped:
                inner = Path(name, "inner")
                inner.mkdir()
                stem = target.stem.removesuffix(writer.suffix).lstrip(".") or "export"
                writer.write(documents, schema, inner / f"{stem}{writer.suffix}", report)
                _zip(inner if writer.suffix else inner / stem, stage / target.name)
            else:
                writer.write(documents, schema, stage / target.name, report)
            if is_folder:
                checksums = dict(_checksums(stage / target.name))
                (stage / target.name / CHECKSUMS).write_bytes(msgspec.json.encode(checksums))
            for final in targets:
                _check_free(final, is_folder, overwrite)  # Writing took time.
                _publish(stage / final.name, final, Path(name, "old"))
    except OSError as error:
        raise UserError(f"{path} cannot be written ({error.strerror or error}).") from None
    return report


def _check_free(path: Path, is_folder: bool, overwrite: bool) -> None:
    if not path.exists():
        return
    if not (path.is_dir() if is_folder else path.is_file()):
        kind = "folder" if is_folder else "file"
        raise UserError(f"{path} is not a {kind}, and this format writes one. Choose another name.")
    if is_folder and path == Path.cwd():
        raise UserError(f"{path} is the current folder. Name a new folder inside it.")
    if is_folder and all(child.name in _LITTER for child in path.iterdir()):
        return
    if not overwrite:
        raise UserError(f"{path} already exists. Choose another name, or use --overwrite.")
    if is_folder and (foreign := _foreign_file(path)):
        raise UserError(
            f"{path} holds {foreign}, which is not as an export left it. Choose another folder."
        )


def _foreign_file(folder: Path) -> str | None:
    try:
        exported = msgspec.json.decode((folder / CHECKSUMS).read_bytes(), type=dict[str, int])
    except (FileNotFoundError, msgspec.DecodeError):
        exported = {}
    for name, path in _files(folder):
        if name not in exported or not path.is_file() or exported[name] != _checksum(path):
            return name
    return None


def _files(folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.is_dir(follow_symlinks=False):
            yield from _files(folder / entry.name, f"{prefix}{entry.name}/")
        elif entry.name not in _LITTER:
            yield prefix + entry.name, folder / entry.name


def _checksums(folder: Path) -> Iterator[tuple[str, int]]:
    return ((name, _checksum(path)) for name, path in _files(folder))


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 16):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _zip(folder: Path, path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, file in _files(folder):
            member = zipfile.ZipInfo(name)  # Its date is fixed, so equal exports are equal files.
            member.compress_type = zipfile.ZIP_DEFLATED
            member.external_attr = 0o644 << 16
            member.file_size = file.stat().st_size
            with file.open("rb") as plain, archive.open(member, "w") as packed:
                shutil.copyfileobj(plain, packed)


def _publish(new: Path, final: Path, old: Path) -> None:
    if new.is_file():
        with new.open("rb+") as file:
            os.fsync(file.fileno())
    elif final.exists():
        final.rename(old)
    try:
        new.replace(final)
    except OSError:
        if old.exists():
            old.rename(final)
        raise
