"""What each kind of job is asked to do. Pages and the API enqueue these, and the CLI runs them."""

from typing import Literal

import msgspec

from db.gold import Selection
from matsci.documents import Split
from matsci.recipes import RECIPES

ImportAs = Literal["gold", "suggestions", "text"]


class Request(msgspec.Struct, frozen=True, tag=str.lower, tag_field="kind"):
    """A job's kind is its class name in lower case, and `workers/<kind>.py` runs it."""

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    @property
    def lane(self) -> str:
        return "data"


class Ingest(Request, frozen=True):
    """Import files, or else a public `dataset` (from a local copy, if a path is given).

    `types` maps a type in the files to one in the schema, or to None to leave it out.
    Paths are absolute, or relative to the project's folder.
    """

    paths: tuple[str, ...] = ()
    mode: ImportAs = "gold"
    split: Split | None = None
    format: str | None = None
    columns: dict[str, str] = {}
    types: dict[str, str | None] = {}
    add_types: bool = False
    dataset: str | None = None
    name: str = ""
    curator: str = ""


class Preview(Request, frozen=True):
    paths: tuple[str, ...]
    columns: dict[str, str] = {}


class FilePreview(msgspec.Struct, frozen=True):
    """`spans` and `relations` count each type. `columns` are those of a table."""

    name: str
    format: str
    documents: int
    spans: dict[str, int]
    relations: dict[str, int]
    excerpt: str
    notes: dict[str, int]
    error: str | None
    skipped: str | None
    columns: tuple[str, ...] = ()


class Undo(Request, frozen=True):
    import_id: int


class Export(Request, frozen=True):
    format: str
    path: str
    selection: Selection = Selection()
    overwrite: bool = False
    version: str = ""

    @property
    def lane(self) -> str:
        return "export"


class Train(Request, frozen=True):
    """`vectors` is a word2vec or GloVe file, for a recipe that reads word vectors."""

    recipe: str = "quick"
    seed: int = 0
    vectors: str = ""

    @property
    def lane(self) -> str:
        return "deep" if RECIPES[self.recipe].slow else "quick"


class Score(Request, frozen=True):
    """Tag and rank the unlabelled sentences. One that `yields` ends early for a waiting job."""

    yields: bool = True

    @property
    def lane(self) -> str:
        return "quick"


class Evaluate(Request, frozen=True):
    split: Split = "test"

    @property
    def lane(self) -> str:
        return "quick"


class Adopt(Request, frozen=True):
    """Start from another project's serving model."""

    source: str

    @property
    def lane(self) -> str:
        return "quick"


class Predict(Request, frozen=True):
    paths: tuple[str, ...]
    output: str
    format: str | None = None
    overwrite: bool = False

    @property
    def lane(self) -> str:
        return "predict"


class Bulk(Request, frozen=True):
    """Tag files into a folder of parts. `scheduler` is the address of a Dask cluster."""

    paths: tuple[str, ...]
    output: str
    format: str | None = None
    output_format: Literal["jsonl", "parquet"] = "jsonl"
    scheduler: str | None = None

    @property
    def lane(self) -> str:
        return "bulk"


class PredictReport(msgspec.Struct, frozen=True):
    documents: int
    spans: int
    relations: int
    refused: list[str]
    notes: list[str] = []
