"""The classifiers on the glass abstracts (F1 of the glass class) and CoLA (Matthews correlation).

    python -m benchmarks.classification --corpora DIR
    python -m benchmarks.classification --corpora DIR --encoder m3rg-iitd/matscibert --full

`--full` follows the papers: whole texts, three seeds, the best epoch and the rate chosen on dev.
The numbers of epochs are ours. Without it, tuning is cut down to suit a CPU.
"""

import csv
import random
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean, pstdev
from tempfile import gettempdir

from benchmarks.gold import parser
from matsci.nn.classifier import Marked, train_quick, train_tuned
from matsci.triage import SCHEDULES, Question, assess, chance_off_topic

QUESTION = Question("Class", ("0", "1"), ("0",))
FULL_EPOCHS = {"glass": 10, "cola": 3}
SHORT_WORDS = 70


def glass(corpora: Path) -> list[Marked]:
    def rows(name):
        with (corpora / "glass" / f"{name}.csv").open(encoding="utf-8") as file:
            return [(row["Abstract"], int(row["Label"])) for row in csv.DictReader(file)]

    return [rows("train"), rows("val"), rows("test")]


def cola(corpora: Path) -> list[Marked]:
    """GLUE keeps CoLA's test labels back, so the out-of-domain dev set stands in for them."""

    def rows(name):
        lines = (corpora / "cola" / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
        return [(cells[3], int(cells[1])) for cells in (line.split("\t") for line in lines)]

    return [rows("in_domain_train"), rows("in_domain_dev"), rows("out_of_domain_dev")]


def scored(marked: Marked, chances):
    held_out = [(str(label), own) for (_, label), own in zip(marked, chances, strict=True)]
    return assess(QUESTION, "", len(marked), held_out)


def figure(corpus: str, classifier, marked: Marked) -> float:
    result = scored(marked, classifier.chances([text for text, _ in marked]))
    return 100 * (result.f1["1"] if corpus == "glass" else result.matthews)


def quick(corpus: str, splits: list[Marked], options) -> None:
    train, dev, test = splits
    classifier, _ = train_quick(train, 2, options.encoder, SCHEDULES["quick"], options.cache)
    on_dev, on_test = (figure(corpus, classifier, split) for split in (dev, test))
    print(f"{corpus} quick: dev {on_dev:.1f}, test {on_test:.1f}")


def tuned(corpus: str, splits: list[Marked], options) -> None:
    schedule = replace(SCHEDULES["tuned"], epochs=FULL_EPOCHS[corpus])
    rates, seeds = (2e-5, 3e-5, 5e-5), range(3)
    if not options.full:
        schedule = replace(schedule, epochs=1, min_steps=1, rate=3e-3, keep_best=False)
        schedule = replace(schedule, batch_size=32 if corpus == "cola" else 16)
        splits = [[(" ".join(t.split()[:SHORT_WORDS]), c) for t, c in split] for split in splits]
        rates, seeds = (1.5e-4,), range(1)
    train, dev, test = splits
    results = []
    for rate in rates:
        at_rate = replace(schedule, encoder_rate=rate)
        models = (train_tuned(train, dev, 2, options.encoder, at_rate, seed) for seed in seeds)
        runs = [(figure(corpus, each, dev), figure(corpus, each, test)) for each in models]
        results.append((fmean(own for own, _ in runs), rate, [own for _, own in runs]))
    on_dev, rate, tests = max(results)
    on_test = f"{fmean(tests):.1f} ± {pstdev(tests):.1f}"
    print(f"{corpus} tuned at {rate}: dev {on_dev:.1f}, test {on_test} ({len(tests)} seeds)")


def triage(corpus: str, splits: list[Marked], options) -> None:
    """A simulated curator, who marks ten abstracts between trainings."""
    pool, _, test = splits
    for order in ("uncertain", "random"):
        runs = [_curate(pool, test, order, seed, options) for seed in range(5)]
        for marks in runs[0]:
            f1, lost, spared = (100 * fmean(run[marks][i] for run in runs) for i in range(3))
            print(
                f"{corpus} {order}, {marks} marks: F1 {f1:.1f}, kept out {spared:.1f}% of "
                f"off-topic and {lost:.1f}% of on-topic abstracts"
            )


def _curate(pool: Marked, test: Marked, order: str, seed: int, options):
    waiting, marked, figures = random.Random(seed).sample(pool, len(pool)), [], {}
    while len(marked) < 100:
        marked, waiting = marked + waiting[:10], waiting[10:]
        if order == "random" and len(marked) % 50:
            continue
        model, unseen = train_quick(marked, 2, options.encoder, SCHEDULES["quick"], options.cache)
        if order == "uncertain":
            sure = map(max, model.chances([text for text, _ in waiting]))
            waiting = [each for _, each in sorted(zip(sure, waiting, strict=True))]
        if len(marked) % 50 == 0:
            chances = model.chances([text for text, _ in test])
            threshold = scored(marked, unseen).threshold or 1.0
            out = [chance_off_topic(QUESTION, own) > threshold for own in chances]
            shares = (fmean(o for o, t in zip(out, test, strict=True) if t[1] == c) for c in (1, 0))
            figures[len(marked)] = (scored(test, chances).f1["1"], *shares)
    return figures


CORPORA = {"glass": glass, "cola": cola}
METHODS = {"quick": quick, "tuned": tuned, "triage": triage}
RUNS = ("glass-quick", "glass-triage", "glass-tuned", "cola-quick", "cola-tuned")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--full", action="store_true", help="the papers' protocol")
    arguments.add_argument("--runs", nargs="+", choices=RUNS, default=RUNS)
    arguments.add_argument("--cache", type=Path, default=Path(gettempdir(), "matsci-states"))
    options = arguments.parse_args()
    for run in options.runs:
        corpus, method = run.split("-")
        started = time.process_time()
        METHODS[method](corpus, CORPORA[corpus](options.corpora), options)
        print(f"  {time.process_time() - started:.0f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
