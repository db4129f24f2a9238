"""Score each recipe on the corpora of its paper, by the paper's protocol or a shorter one."""

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.gold import load, parser
from cli.compare import describe
from cli.console import ProgressLine
from matsci.comparison import Plan
from matsci.nn.trials import compare

_RATES = (2e-5, 3e-5, 5e-5)
_TAGGERS = ("quick", "lm-linear", "lm-crf", "lm-crf-x", "lm-bilstm-crf", "bilstm-crf")
_SOFC = Plan(_TAGGERS, rates=_RATES, folds=5, task="spans")

PROTOCOLS = {
    "matscholar": ("matscholar", Plan(_TAGGERS, rates=_RATES, task="spans")),
    "sofc": ("sofc-exp", replace(_SOFC, epochs=20)),
    "sofc-slot": (
        "sofc-exp-slots",
        replace(_SOFC, epochs=40, ignored=("experiment_evoking_word",)),
    ),
    "mspt-pairs": ("mspt", Plan(("quick", "entity-marker"), rates=_RATES, task="pairs")),
    "mspt": ("mspt", Plan(("quick", "deep", "entity-marker", "gcn-bert"))),
}


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--only", nargs="+", choices=PROTOCOLS)
    options.add_argument("--cache", type=Path, help="a folder, so that a killed run can resume")
    options.add_argument("--recipes", nargs="+")
    options.add_argument("--rates", nargs="*", type=float, help="with none, each recipe's own")
    options.add_argument("--epochs", type=float)
    for name in ("--seeds", "--folds", "--max-steps", "--sentences"):
        options.add_argument(name, type=int)
    options.add_argument("--dev", type=int, help="use only the first so many dev sentences")
    options.add_argument("--test", type=int, help="likewise for test")
    arguments = options.parse_args()
    changes = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in vars(arguments).items()
        if value is not None and hasattr(Plan, name)
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.only or PROTOCOLS:
            corpus, plan = PROTOCOLS[name]
            plan = replace(plan, encoders=(arguments.encoder,), **changes)
            with ProgressLine() as line:
                splits, cache = load(arguments.corpora, corpus), arguments.cache or Path(scratch)
                splits["dev"] = splits["dev"][: arguments.dev]
                splits["test"] = splits["test"][: arguments.test]
                rows = compare(plan, splits, cache, line.show)
            print(f"# {name}", *(describe(row) for row in rows if row.chosen), sep="\n", flush=True)
    if not arguments.only:
        shared = ["--corpora", str(arguments.corpora), "--encoder", arguments.encoder, "--full"]
        subprocess.run([sys.executable, "-m", "benchmarks.classification", *shared], check=True)


if __name__ == "__main__":
    main()
