"""Unpacking a zip archive inside its own folder, within the stated limits."""

import shutil
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from matsci import limits
from matsci.errors import UserError

_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


@dataclass
class Allowance:
    """What an archive may still unpack to. The archives inside it draw on the same allowance."""

    size: int
    files: int = limits.MAX_ARCHIVE_FILES

    @classmethod
    def of(cls, archive: Path) -> "Allowance":
        size = max(archive.stat().st_size * limits.MAX_ARCHIVE_RATIO, limits.SMALL_ARCHIVE_BYTES)
        return cls(min(size, limits.MAX_ARCHIVE_BYTES))


def is_archive(path: Path) -> bool:
    """Word, Excel and OpenDocument files are zip files too, but they are single documents."""
    with path.open("rb") as file:
        if file.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
            return False
    try:
        with zipfile.ZipFile(path) as archive:
            return not {"[Content_Types].xml", "mimetype"} & set(archive.namelist())
    except _DAMAGED:
        return path.suffix.lower() not in (".docx", ".xlsx")


def unpack(path: Path, folder: Path, allowance: Allowance) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            _draw(allowance, members)
            targets = [folder.joinpath(*_safe_parts(member)) for member in members]
            for member, target in zip(members, targets, strict=True):
                target.parent.mkdir(parents=True, exist_ok=True)
                # zipfile stops at the size that a member declares.
                with archive.open(member) as packed, target.open("xb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
    except (FileExistsError, NotADirectoryError):
        raise UserError("two of its files have the same name. Unpack it yourself.") from None
    except _DAMAGED:
        raise UserError("this zip archive is damaged or cut short. Make it again.") from None


def _draw(allowance: Allowance, members: list[zipfile.ZipInfo]) -> None:
    size = sum(member.file_size for member in members)
    if len(members) > allowance.files:
        raise UserError(
            f"it holds more files than the limit of {limits.MAX_ARCHIVE_FILES:,}. Split it."
        )
    if size > allowance.size:
        raise UserError(
            f"it would unpack to {size // limits.MB:,} MB. The limit is {limits.MAX_ARCHIVE_RATIO} "
            f"times an archive's size, and {limits.MAX_ARCHIVE_BYTES // limits.MB:,} MB in all. "
            "If you trust it, unpack it yourself."
        )
    allowance.size -= size
    allowance.files -= len(members)


def _safe_parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    name = PureWindowsPath(member.filename)  # It splits at both kinds of slash, and knows drives.
    if name.anchor or ".." in name.parts or not name.parts:
        raise UserError(f'"{member.filename}" points outside the archive. Make the archive again.')
    if len(name.parts) > limits.MAX_NESTING:
        raise UserError(f"its folders nest deeper than the limit of {limits.MAX_NESTING}.")
    if member.flag_bits & 1:
        raise UserError("it is protected by a password. Unpack it yourself.")
    # zipfile cannot bound the memory that the other methods take.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UserError("it is compressed by an unusual method. Unpack it yourself.")
    return tuple(part.replace(":", "_") for part in name.parts)
