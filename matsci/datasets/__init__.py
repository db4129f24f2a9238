"""Public labelled corpora, each with its published split."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from matsci.datasets.catalogue import DATASETS, Dataset

if TYPE_CHECKING:
    from matsci.formats.reading import FileResult

__all__ = ["DATASETS", "Dataset", "read_dataset"]


def read_dataset(
    dataset: Dataset, source: Path | None, cache: Path, progress: Callable[[float, str], None]
) -> Iterator["FileResult"]:
    """Read a local copy (a folder or a zip archive), or with no `source`, the pinned download."""
    from matsci.datasets import copies  # Listing the data sets needs none of the readers.

    return copies.read(dataset, source, cache, progress)
