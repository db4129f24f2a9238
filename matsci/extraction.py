"""Using an exported model from Python, with no project and no server."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import msgspec
import pandas as pd

from matsci.annotations import Labels, Span
from matsci.documents import Document, Sentence
from matsci.errors import UserError
from matsci.model_card import SCHEMA_FILE
from matsci.nn.model import load
from matsci.preparation import with_sentences
from matsci.schema import Schema
from matsci.schemas import load_schema
from matsci.tagging import tagged
from matsci.values.procedures import steps_of
from matsci.values.table import MaterialRow, Value, materials_of, values_of

Table = Literal["values", "materials", "spans", "relations"]

_SPAN = ("text", "label", "start", "end")
_ENDS = tuple(f"{end}_{column}" for end in ("head", "tail") for column in _SPAN)


@dataclass(frozen=True)
class Extraction:
    """What a model found, with one document for each text. Nobody has checked any of it."""

    documents: list[Document]
    schema: Schema

    def to_pandas(self, table: Table = "values") -> pd.DataFrame:
        match table:
            case "values":
                return _frame(Value, (values_of(each, self.schema) for each in self.documents))
            case "materials":
                groups = (materials_of(each, self.schema) for each in self.documents)
                return _frame(MaterialRow, groups)
            case "spans":
                rows = [
                    (document.name, *_span(document, span), span.confidence)
                    for document, labels in self._labelled()
                    for span in labels.spans
                ]
                return pd.DataFrame(rows, columns=["document", *_SPAN, "confidence"])
            case "relations":
                rows = [
                    (each.name, x.label, *_span(each, x.head), *_span(each, x.tail), x.confidence)
                    for each, labels in self._labelled()
                    for x in labels.relations or ()
                ]
                return pd.DataFrame(rows, columns=["document", "label", *_ENDS, "confidence"])
        raise UserError(f'There is no table "{table}". Use values, materials, spans or relations.')

    def procedures(self) -> dict[str, list[dict[str, Any]]]:
        """Each document's steps in order, as `matsci export --format procedures` writes them."""
        return {
            each.name: msgspec.to_builtins(steps_of(each, self.schema)) for each in self.documents
        }

    def __len__(self) -> int:
        return len(self.documents)

    def __getitem__(self, place: int) -> Document:
        return self.documents[place]

    def __repr__(self) -> str:
        spans = sum(len(labels.spans) for _, labels in self._labelled())
        return f"<{len(self):,} documents with {spans:,} spans: see to_pandas() and procedures()>"

    def _labelled(self) -> Iterator[tuple[Document, Labels]]:
        return ((each, each.annotations[0].labels) for each in self.documents)


class Extractor:
    def __init__(self, folder: str | PathLike[str]) -> None:
        path = Path(folder).expanduser()
        if not (path / SCHEMA_FILE).is_file():
            remedy = "Unpack it first" if path.suffix == ".zip" else "Use: matsci export-model"
            raise UserError(f"{path} is not the folder of an exported model. {remedy}.")
        self.schema = load_schema(str(path / SCHEMA_FILE))
        self._model = load(path)

    def extract(self, texts: str | Iterable[str] | Mapping[Any, str]) -> Extraction:
        """Texts are named by their keys in a dict or a pandas Series, and else "0", "1", ..."""
        if isinstance(texts, pd.DataFrame):
            raise UserError('Give one column of the table, as in extract(table["abstract"]).')
        texts = [texts] if isinstance(texts, str) else texts
        named = texts.items() if isinstance(texts, Mapping | pd.Series) else enumerate(texts)
        documents = []
        for name, text in named:
            if not isinstance(text, str):
                raise UserError(f"Text {name} is {text!r:.40}, not a string.")
            documents.append(with_sentences(Document(str(name), text)))
        return Extraction(list(tagged(documents, self.labels)), self.schema)

    def labels(self, sentences: Sequence[Sentence]) -> list[Labels]:
        return [each.labels for each in self._model.predict(sentences, self.schema)]


def _frame(kind: type[Any], groups: Iterable[Iterable[Any]]) -> pd.DataFrame:
    names = [field.name for field in fields(kind)]
    frame = pd.DataFrame(map(attrgetter(*names), (x for g in groups for x in g)), columns=names)
    return frame.astype({f.name: float for f in fields(kind) if f.type == float | None})


def _span(document: Document, span: Span) -> tuple[Any, ...]:
    return span.words(document.text), span.label, span.start, span.end
