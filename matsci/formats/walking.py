"""The files under the paths that a user names, with archives unpacked and stray files marked."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from matsci import limits
from matsci.errors import UserError
from matsci.formats.archives import Allowance, is_archive, unpack
from matsci.formats.base import CHECKSUMS
from matsci.formats.brat.conf import DETAILS

_STRAYS = {
    "a hidden or system file": r"\..*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|~\$.*|.*~",
    "notes about the folder": r"(readme|licen[cs]e|copying|notice)(\.(txt|md|rst|html))?",
    "a program, settings or a log": r"(?!annotation\.conf$).*\.(py|sh|bat|r|js|css|ipynb|conf|cfg"
    r"|ini|toml|ya?ml|log|lock|bak|tmp|svg)|Makefile",
}
_STRAY = re.compile("|".join(f"(?P<g{n}>{rule})" for n, rule in enumerate(_STRAYS.values())), re.I)


@dataclass(frozen=True)
class Found:
    """A file to read, unless it has an `error` or is `skipped`. `named` is false in a folder."""

    path: Path
    name: str
    named: bool
    size: int = 0
    error: str | None = None
    skipped: str | None = None
    fraction: float = 1.0


def listed(paths: Sequence[Path]) -> list[Found]:
    """The files in a stable order, with archives still packed."""
    seen: set[object] = set()
    return [found for path in paths for found in _list(path, _shown(path), True, seen, 0)]


def unpacked(files: Sequence[Found]) -> Iterator[Found]:
    """A file from an archive exists only until the next file is asked for."""
    return _expand(files, 0.0, 1.0, None, 0)


def _shown(path: Path) -> str:
    return path.name if path.name not in ("", "..") else path.resolve().name


def _list(path: Path, name: str, named: bool, seen: set[object], depth: int) -> Iterator[Found]:
    labels = _labels_of(path)
    if not named and not labels and (stray := _STRAY.fullmatch(path.name)):
        yield Found(path, name, named, skipped=list(_STRAYS)[int(str(stray.lastgroup)[1:])])
        return
    try:
        size = path.stat().st_size
        if labels:  # A brat pair is read through its .ann file.
            size = max(size, labels.stat().st_size)
            path, name = labels, name.removesuffix(path.name) + labels.name
        is_folder = path.is_dir()
        # A folder may be linked into itself, and a file may be named twice.
        identity = os.path.realpath(path) if is_folder else os.path.abspath(path)  # noqa: PTH100
        if identity in seen:
            return
        seen.add(identity)
        if not is_folder:
            yield _file(Found(path, name, named, size))
        elif depth > limits.MAX_NESTING:
            cause = f"folders nest deeper than the limit of {limits.MAX_NESTING}."
            yield Found(path, name, named, error=cause)
        else:
            children = sorted(path.iterdir(), key=lambda child: child.name)
            if named and not children:
                yield Found(path, name, named, error="this folder is empty.")
            for child in children:
                if child.name not in (DETAILS, CHECKSUMS):
                    yield from _list(child, f"{name}/{child.name}", False, seen, depth + 1)
    except FileNotFoundError:
        cause = "there is no such file or folder. Check the path."
        yield Found(path, str(path) if named else name, named, error=cause)
    except (OSError, ValueError) as error:
        yield Found(path, name, named, error=_unreadable(error))


def _labels_of(path: Path) -> Path | None:
    """The .ann file, if this is either half of a brat pair."""
    suffix = path.suffix.lower()
    if suffix not in (".txt", ".ann") or path.name.startswith("."):
        return None
    labels = path if suffix == ".ann" else path.with_suffix(".ann")
    return labels if os.path.isfile(labels) else None  # noqa: PTH113 - it never raises


def _file(found: Found) -> Found:
    if not found.path.is_file():
        cause = "not an ordinary file"
        return replace(found, error=f"{cause}.") if found.named else replace(found, skipped=cause)
    if found.path.suffix.lower() == ".ann" and (text := found.path.with_suffix(".txt")).is_file():
        found = replace(found, size=max(found.size, text.stat().st_size))
    if found.size > limits.MAX_FILE_BYTES and not is_archive(found.path):
        size, limit = found.size // limits.MB, limits.MAX_FILE_BYTES // limits.MB
        return replace(found, error=f"it has {size:,} MB, and the limit is {limit} MB. Split it.")
    return found


def _expand(
    files: Sequence[Found], done: float, share: float, allowance: Allowance | None, depth: int
) -> Iterator[Found]:
    """These files take progress from `done` to `done + share`, each by its size."""
    total = sum(found.size + 1 for found in files)
    passed = 0
    for found in files:
        before = done + share * passed / total
        passed += found.size + 1
        found = replace(found, fraction=min(done + share * passed / total, 1.0))
        try:
            if found.error or found.skipped or not is_archive(found.path):
                yield found
            else:
                yield from _archive(found, before, allowance or Allowance.of(found.path), depth + 1)
        except UserError as error:
            yield replace(found, error=str(error))
        except OSError as error:
            yield replace(found, error=_unreadable(error))


def _archive(found: Found, done: float, allowance: Allowance, depth: int) -> Iterator[Found]:
    if depth > limits.MAX_ARCHIVE_DEPTH:
        raise UserError(
            f"archives nest deeper than the limit of {limits.MAX_ARCHIVE_DEPTH}. Unpack it first."
        )
    with TemporaryDirectory(prefix="matsci-") as folder:
        unpack(found.path, Path(folder), allowance)
        files = list(_list(Path(folder), found.name, True, set(), 0))
        yield from _expand(files, done, found.fraction - done, allowance, depth)


def _unreadable(error: OSError | ValueError) -> str:
    return f"it cannot be read ({getattr(error, 'strerror', None) or error})."
