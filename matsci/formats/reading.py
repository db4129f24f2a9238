"""Reading files, folders and archives in any format, which is recognised from the content."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from matsci.documents import Document
from matsci.errors import UserError
from matsci.formats import (
    brat,
    conll,
    doccano,
    hf,
    jsonl,
    labelstudio,
    papers,
    prodigy,
    spreadsheets,
    text,
    webanno,
)
from matsci.formats.base import Notes, Reader, Source
from matsci.formats.checks import checked, storable
from matsci.formats.spool import spooled
from matsci.formats.walking import Found, listed, unpacked
from matsci.schema import Schema, check_schema

READERS: dict[str, Reader] = {
    reader.name: reader
    for reader in (
        brat.READER,
        webanno.READER,
        labelstudio.READER,
        hf.READER,
        prodigy.READER,
        doccano.READER,
        jsonl.READER,
        conll.READER,
        *papers.READERS,
        text.READER,
    )
}
"""In the order in which they are asked. The more particular a format is, the earlier it comes."""

Watch = Callable[[float, str], None]
"""Is told the progress through all the input, and the file, while a large file is read."""

_BLANK = b" \t\r\n\xef\xbb\xbf"
_UNPACK = "it is compressed. Unpack it, or make a zip archive of it"
_NOT_READ = {
    ".spacy": "spaCy's DocBin is written but not read. Export it as Prodigy JSONL or CoNLL",
    ".doc": "this is the old Word format. Save it as .docx",
    ".rtf": "RTF is not read. Save it as .docx",
    ".odt": "OpenDocument is not read. Save it as .docx",
    ".parquet": "Parquet is not read. Save it as JSON lines or CSV",
    **dict.fromkeys((".nbib", ".enw"), "this kind of reference file is not read. Save it as RIS"),
    **dict.fromkeys((".gz", ".tgz", ".tar", ".bz2", ".xz", ".7z", ".rar"), _UNPACK),
}


@dataclass(frozen=True)
class FileResult:
    """What one file gave. With an `error` (file, line and cause) it gives no documents.

    `skipped` says why a stray file in a folder was left out, which is no error. `schema` has
    the types declared beside the labels. `fraction` is the progress through all the input.
    A `path` inside an archive exists only until the next file is asked for.
    """

    name: str
    format: str = ""
    documents: Sequence[Document] = ()
    schema: Schema | None = None
    notes: Notes = field(default_factory=Counter)
    error: str | None = None
    skipped: str | None = None
    fraction: float = 1.0
    path: Path | None = None


def read_paths(
    paths: Sequence[Path],
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    watch: Watch | None = None,
) -> Iterator[FileResult]:
    """One result for each file, in a stable order. A brat pair counts as one file."""
    return read_listed(listed(paths), format, columns, watch)


def read_listed(
    files: Sequence[Found],
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    watch: Watch | None = None,
) -> Iterator[FileResult]:
    format = format and format.lower()
    if format and format not in READERS:
        raise UserError(f'"{format}" is not a format that is read. Use: {", ".join(READERS)}.')
    done = 0.0
    for found in unpacked(files):
        name = storable(found.name)
        result = FileResult(name, skipped=found.skipped, fraction=found.fraction, path=found.path)
        if found.error:
            result = replace(result, error=f"{name}: {found.error}")
        elif not found.skipped:
            source = Source(found.path, name, columns or {}, watch=_within(watch, done, result))
            result = _read(found, source, result, format)
        if result.error:
            result = replace(result, error=_one_line(result.error))
        done = found.fraction
        yield result


def _within(watch: Watch | None, done: float, file: FileResult) -> Callable[[float], None]:
    def tell(share: float) -> None:
        if watch:
            watch(done + share * (file.fraction - done), file.name)

    return tell


def _read(found: Found, source: Source, result: FileResult, format: str | None) -> FileResult:
    if format not in (None, "", "brat") and found.path.suffix.lower() == ".ann":
        source = source.beside(f"{found.path.stem}.txt")
    try:
        reader = _reader(source, format, found.named)
        if isinstance(reader, str):
            if found.named:
                raise source.error(f"{reader}.")
            return replace(result, skipped=reader)
        result = replace(result, format=reader.name)
        documents = spooled(checked(source, reader.read(source)))
        schema = reader.schema(source)
        if schema:
            _check_declared(source, schema)
        elif not documents:
            left_out = "".join(f"; {number} {note}" for note, number in source.notes.items())
            if found.named:
                raise source.error(f"it holds no text to import{left_out}.")
            return replace(result, skipped=f"it holds no text to import{left_out}")
        return replace(result, documents=documents, schema=schema, notes=source.notes)
    except UserError as error:
        return replace(result, error=str(error))
    except OSError as error:
        return replace(
            result, error=f"{found.name}: it cannot be read ({error.strerror or error})."
        )
    except Exception as error:
        # Parsers fail on damaged files in more ways than can be listed, and other files must go on.
        logging.getLogger(__name__).debug("Reading %s failed", found.name, exc_info=True)
        cause = f"it could not be read as {result.format or 'any format'}"
        detail = f"{type(error).__name__}: {str(error)[:100]}"
        return replace(result, error=f"{found.name}: {cause} ({detail}). Is it damaged?")


def _reader(source: Source, format: str | None, named: bool) -> Reader | str:
    """The file's reader, or why it has none."""
    if not (brat.READER.recognises(source) or source.head or source.start.strip(_BLANK)):
        return "it is empty"
    if format and named:
        return READERS[format]
    if not source.columns and spreadsheets.is_exported(source.head):
        return "tables of spans and relations are written but not read. Export jsonl instead"
    reader = next((reader for reader in READERS.values() if reader.recognises(source)), None)
    if reader is None:
        unknown = "it is not in a format that is read: text, labels, a paper or a table"
        return _NOT_READ.get(source.path.suffix.lower(), unknown)
    if format == "brat" and reader.name not in ("brat", "text"):
        return "it is not part of a brat collection"
    return READERS[format] if format and format != "brat" else reader


def _check_declared(source: Source, schema: Schema) -> None:
    try:
        check_schema(schema)
    except UserError as error:
        raise source.error(f"in the types declared for it: {error}") from None


def _one_line(message: str) -> str:
    return "".join(char if char.isprintable() else " " for char in message)
