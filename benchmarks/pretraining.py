"""What pretraining on a corpus's own text does for tagging it from 300 labelled sentences.

    python -m benchmarks.pretraining --corpora DIR
    python -m benchmarks.pretraining --corpora DIR --encoder m3rg-iitd/matscibert --full

`--full` has MatSciBERT's 30 epochs of 512-piece blocks, and scores five checkpoints.
`--text` adds your own papers to the corpus's training text, and then its batch of 256 is used too.
"""

import random
import time
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from statistics import fmean, stdev
from tempfile import TemporaryDirectory

from benchmarks.gold import FOLDERS, load, parser
from matsci.annotations import Labels
from matsci.documents import Coverage
from matsci.formats.reading import read_paths
from matsci.nn.pretraining import prepare, pretrain, read_report
from matsci.nn.training import train
from matsci.pretraining import Plan
from matsci.recipes import RECIPES
from matsci.scoring import evaluate

SENTENCES = 300
SHORT = Plan(epochs=2, batch_size=6, block=128, checkpoints=1, vocabulary=8000)
FULL = Plan(epochs=30, vocabulary=8000)


def tagging(splits, encoder: str, cache: Path) -> str:
    """Span F1 of the quick recipe, over three draws of the labelled sentences."""
    scores = {"dev": [], "test": []}
    for seed in range(3):
        drawn = random.Random(seed).sample(splits["train"], SENTENCES)
        spans_only = [
            replace(each, labels=Labels(each.labels.spans), coverage=Coverage(each.coverage.spans))
            for each in drawn
        ]
        model = train(spans_only, recipe=RECIPES["quick"], encoder=encoder, cache=cache, seed=seed)
        for split, own in scores.items():
            found = [each.labels for each in model.predict(splits[split], relations=False)]
            own.append(100 * evaluate(splits[split], found).spans.micro.f1)
    return ", ".join(f"{name} {fmean(own):.1f} ± {stdev(own):.1f}" for name, own in scores.items())


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--corpus", choices=FOLDERS, default="mspt")
    arguments.add_argument("--full", action="store_true", help="the paper's protocol")
    arguments.add_argument("--text", type=Path, nargs="+", default=[], help="more to pretrain on")
    arguments.add_argument("--add-vocabulary", action="store_true")
    options = arguments.parse_args()
    splits = load(options.corpora, options.corpus)
    plan = replace(FULL if options.full else SHORT, add_vocabulary=options.add_vocabulary)
    if options.full and options.text:
        plan = replace(plan, batch_size=256)

    def texts():
        for _, own in groupby(splits["train"], lambda sentence: sentence.document):
            yield " ".join(sentence.text for sentence in own)
        for file in read_paths(options.text) if options.text else ():
            yield from (document.text for document in file.documents)

    with TemporaryDirectory() as name:
        run, started = Path(name, "run"), time.process_time()
        prepare(texts, options.encoder, plan, run)
        pretrain(run, Path(name, "encoder"))
        report = read_report(run)
        print(*report.lines(), f"{time.process_time() - started:.0f} s of CPU", sep="\n")
        print("Perplexity:", *(f"{point.perplexity:.1f}" for point in report.curve), flush=True)
        encoders = {0: options.encoder}
        encoders |= {
            each.step: str(run / each.checkpoint) for each in report.curve if each.checkpoint
        }
        for step, encoder in encoders.items():
            print(f"After {step:,} steps: {tagging(splits, encoder, Path(name))}", flush=True)


if __name__ == "__main__":
    main()
