"""The public corpora as labelled sentences, for the model benchmarks."""

import argparse
from collections import defaultdict
from pathlib import Path

from matsci.datasets import DATASETS, read_dataset
from matsci.documents import Sentence
from matsci.gold import clip, distribute
from matsci.preparation import with_sentences
from matsci.schema import types_used

FOLDERS = {
    "mspt": "mspt",
    "matscholar": "matscholar",
    "sofc-exp": "sofc-exp",
    "sofc-exp-slots": "sofc-exp",
}


def parser(description: str | None) -> argparse.ArgumentParser:
    """The options that every model benchmark takes."""
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--corpora", type=Path, required=True, help="the corpora's folder")
    options.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    return options


def load(corpora: Path, name: str) -> dict[str, list[Sentence]]:
    """The checked sentences of each split, in reading order."""
    files = read_dataset(DATASETS[name], corpora / FOLDERS[name], corpora, lambda *_: None)
    documents = [with_sentences(each) for file in files for each in file.documents]
    coverage = types_used(document.annotations[0].labels for document in documents)
    splits = defaultdict(list)
    for key, document in enumerate(documents):
        gold, title = document.annotations[0], f"{key:05} {document.name}"
        shares = distribute(gold.labels, document.sentences)
        for place, ((start, end), own) in enumerate(zip(document.sentences, shares, strict=True)):
            unknown, text = clip(gold.unknown, start, end), document.text[start:end]
            if unknown != ((start, end),):
                sentence = Sentence(title, place, start, text, own, coverage, unknown)
                splits[document.split or "train"].append(sentence)
    return dict(splits)
