"""Reading a data set from a local copy, or from a download that is checked and then cached."""

import hashlib
import http.client
import shutil
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from matsci import limits
from matsci.datasets import matscholar, mspt, sofc
from matsci.datasets.catalogue import Dataset
from matsci.datasets.corpus import Files
from matsci.errors import UserError
from matsci.formats.archives import Allowance, is_archive, unpack
from matsci.formats.reading import FileResult
from matsci.schemas import load_schema

_Progress = Callable[[float, str], None]

_CORPORA = {
    "mspt": mspt.CORPUS,
    "matscholar": matscholar.CORPUS,
    "sofc-exp": sofc.ENTITIES,
    "sofc-exp-slots": sofc.SLOTS,
}
_TIMEOUT_SECONDS = 30
_USE_A_COPY = "Try again, or download it yourself and import that copy (--from)."


def read(
    dataset: Dataset, source: Path | None, cache: Path, progress: _Progress
) -> Iterator[FileResult]:
    schema = load_schema(dataset.schema)
    credit = {"dataset": dataset.name, "licence": dataset.licence}
    source = source or _downloaded(dataset, cache / "datasets", progress)
    with TemporaryDirectory(prefix="matsci-") as scratch:
        try:
            files = _find(dataset, source, Path(scratch))
        except UserError as error:
            cause = str(error).rstrip(".")
            raise UserError(f"{source.name} is not a copy of {dataset.name}: {cause}.") from None
        notes: Counter[str] = Counter()
        if checksum(files) != dataset.checksum:
            notes["local copies that differ from the published version"] = 1
        for file in _CORPORA[dataset.name].read(files):
            documents = tuple(replace(d, meta={**credit, **d.meta}) for d in file.documents)
            yield replace(file, documents=documents, schema=schema, notes=file.notes + notes)
            notes.clear()


def checksum(files: Files) -> str:
    """SHA-256 over each file's name and its own SHA-256."""
    lines = (f"{hashlib.sha256(files[n].read_bytes()).hexdigest()}  {n}\n" for n in sorted(files))
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def _find(dataset: Dataset, source: Path, scratch: Path) -> Files:
    if not source.is_dir():
        if not (source.is_file() and is_archive(source)):
            raise UserError("it is neither a folder nor a zip archive. Unpack it first")
        unpack(source, scratch, Allowance.of(source))
        source = scratch
    files = _CORPORA[dataset.name].find(source)
    for path in files.values():
        if not path.is_file():
            raise UserError(f"it has no {path.relative_to(source)}")
    return files


def _downloaded(dataset: Dataset, cache: Path, progress: _Progress) -> Path:
    """The cached copy, which is fetched again if it is missing or has changed."""
    folder = cache / dataset.checksum[:16]
    names = [url.rpartition("/")[2] for url in dataset.urls]
    copy = folder / names[0] if len(names) == 1 else folder
    if _is_intact(dataset, copy):
        return copy
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for url, name in zip(dataset.urls, names, strict=True):
            _fetch(url, folder / name, progress)
        if not _is_intact(dataset, copy):
            raise UserError(
                f"The download of {dataset.name} does not match its checksum, "
                f"so nothing was imported. {_USE_A_COPY}"
            )
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return copy


def _is_intact(dataset: Dataset, copy: Path) -> bool:
    with TemporaryDirectory(prefix="matsci-") as scratch:
        try:
            return checksum(_find(dataset, copy, Path(scratch))) == dataset.checksum
        except UserError:
            return False


def _fetch(url: str, path: Path, progress: _Progress) -> None:
    progress(0, "Downloading")
    try:
        with (
            urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as reply,
            path.open("wb") as file,
        ):
            while block := reply.read(limits.MB // 4):
                file.write(block)
                if file.tell() > limits.MAX_FILE_BYTES:
                    raise OSError(f"it is larger than {limits.MAX_FILE_BYTES // limits.MB} MB")
                progress(0, f"Downloading: {file.tell() / limits.MB:.1f} MB")
    except (OSError, http.client.HTTPException) as error:
        cause = getattr(error, "reason", error)
        raise UserError(f"{url} could not be downloaded ({cause}). {_USE_A_COPY}") from None
