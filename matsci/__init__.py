"""MatSci Curator's domain. In a notebook, `matsci.load(folder).extract(texts)` runs a model."""

from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matsci.extraction import Extractor


def load(folder: str | PathLike[str]) -> "Extractor":
    """The model that `matsci export-model` wrote to this folder."""
    from matsci.extraction import Extractor  # It brings torch, which few commands need.

    return Extractor(folder)
