"""Matscholar: one CoNLL file for each split."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from matsci.datasets.corpus import READING_ORDER, Corpus, Files, find_file, read_file
from matsci.formats.reading import FileResult


def _find(folder: Path) -> Files:
    # MatSciBERT's repository holds other corpora too.
    home = find_file(folder, "NER_MATSCHOLAR/train.txt", "train.txt").parent
    return {split: home / f"{split}.txt" for split in READING_ORDER}


def _read(files: Files) -> Iterator[FileResult]:
    for number, split in enumerate(READING_ORDER, 1):
        yield replace(read_file(files[split], "conll", split), fraction=number / len(files))


CORPUS = Corpus(_find, _read)
