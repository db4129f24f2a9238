"""How many planted mistakes `matsci suspects` finds.

One span's type is changed at random in 40 of 600 MSPT sentences. The figure is how many of those
sentences are among the top 80.

    python -m benchmarks.suspects --corpora DIR
"""

import argparse
import json
import random
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from matsci.annotations import Labels, Span
from matsci.datasets import DATASETS, read_dataset
from matsci.documents import Annotation, Document
from matsci.fixes import SpanEdit, apply_edits
from matsci.formats.writing import write
from matsci.preparation import with_sentences
from matsci.schema import Schema

SENTENCES, PLANTED, TOP = 600, 40, 80


def mspt_sentences(corpora: Path, papers: slice) -> list[tuple[str, Labels]]:
    """The sentences of these papers that have spans, each on its own with its offsets from 0."""
    with TemporaryDirectory() as cache:
        files = read_dataset(DATASETS["mspt"], corpora / "mspt", Path(cache), lambda *_: None)
        documents = sorted((d for file in files for d in file.documents), key=lambda d: d.name)
    found = {}
    for document in map(with_sentences, documents[papers]):
        for start, end in document.sentences:
            labels = document.annotations[0].labels.inside(start, end)
            moved = {
                span: Span(span.start - start, span.end - start, span.label)
                for span in labels.spans
            }
            links = tuple(
                replace(link, head=moved[link.head], tail=moved[link.tail])
                for link in labels.relations or ()
                if link.within(start, end)
            )
            if moved:
                found[document.text[start:end]] = Labels(tuple(moved.values()), links)
    return list(found.items())


def plant(
    sentences: list[tuple[str, Labels]], seed: int, relations: bool
) -> tuple[list[Document], dict[str, Span]]:
    """A sample as documents, and the spoilt span of those that have one."""
    chance = random.Random(seed)
    sample = chance.sample(sentences, SENTENCES)
    types = sorted({span.label for _, labels in sample for span in labels.spans})
    spoilt = set(chance.sample(range(SENTENCES), PLANTED))
    documents, planted = [], {}
    for number, (text, labels) in enumerate(sample):
        name = f"s{number}"
        if number in spoilt:
            right = chance.choice(labels.spans)
            wrong = chance.choice([kind for kind in types if kind != right.label])
            planted[name] = replace(right, label=wrong)
            labels = apply_edits(
                labels, [SpanEdit((right.start, right.end), (right,), planted[name])]
            )
        annotation = Annotation(labels if relations else Labels(labels.spans))
        documents.append(Document(name, text, (annotation,), sentences=((0, len(text)),)))
    return documents, planted


def suspects_of(documents: list[Document], encoder: str) -> tuple[list[dict], float]:
    """What the command lists in a new project, and the seconds that it takes."""

    def matsci(*arguments: object) -> str:
        command = [sys.executable, "-m", "matsci.launcher", *map(str, arguments)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    with TemporaryDirectory() as folder:
        project, path = Path(folder, "project"), Path(folder, "labels.jsonl")
        write("jsonl", documents, Schema(), path)
        matsci("init", project, "--encoder", encoder)
        matsci("import", project, path)
        started = time.monotonic()
        listed = json.loads(matsci("suspects", project, "--top", TOP, "--json"))
        return listed, time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="The folder that holds mspt.")
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--spans-only", action="store_true", help="Leave the relations out.")
    options = parser.parse_args()
    # The ranking was tuned on the other half of the papers.
    sentences = mspt_sentences(options.corpora, slice(1, None, 2))
    for seed in options.seeds:
        documents, planted = plant(sentences, seed, relations=not options.spans_only)
        listed, seconds = suspects_of(documents, options.encoder)
        found = [each for each in listed if each["document"] in planted]
        named = sum(e["span"]["start"] == planted[e["document"]].start for e in found)
        early = sum(each["document"] in planted for each in listed[:PLANTED])
        print(
            f"seed {seed}: {len(found)} of {PLANTED} in the top {TOP} ({named} by the very span), "
            f"{early} in the top {PLANTED}, {seconds:.0f} s"
        )


if __name__ == "__main__":
    main()
