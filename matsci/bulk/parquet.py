"""Tagged documents as Parquet: a row for each, with its spans and relations as nested lists."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from matsci.documents import Document
from matsci.records import to_record

_ROWS = 500
_TYPED = [("label", pa.string()), ("confidence", pa.float64())]
_SPAN = pa.struct([("id", pa.string()), ("start", pa.int32()), ("end", pa.int32()), *_TYPED])
_RELATION = pa.struct([("head", pa.string()), ("tail", pa.string()), *_TYPED])
_COLUMNS = pa.schema(
    [
        *((name, pa.string()) for name in ("id", "doi", "title", "meta", "text")),
        ("spans", pa.list_(_SPAN)),
        ("relations", pa.list_(_RELATION)),
    ]
)


def write(documents: Iterable[Document], path: Path) -> None:
    rows = map(_row, documents)
    with ParquetWriter(path, _COLUMNS) as writer:
        while batch := list(islice(rows, _ROWS)):
            writer.write_table(pa.Table.from_pylist(batch, _COLUMNS))


def _row(document: Document) -> dict[str, Any]:
    meta = document.meta
    return {
        "id": document.name,
        **{key: str(meta[key]) for key in ("doi", "title") if meta.get(key)},
        "meta": msgspec.json.encode(meta).decode(),
        "text": document.text,
        **msgspec.to_builtins(to_record(document.annotations[0].labels)),
    }
