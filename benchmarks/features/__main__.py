"""Time every feature through the commands, the pages and the API, at several sizes.

    python -m benchmarks.features --corpora DIR --sentences 10000 100000 1000000

The labels are MSPT's. The unlabelled text is SOFC-Exp's, shuffled into as many papers as it takes.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.features import commands, served
from benchmarks.gold import parser

options = parser(__doc__)
options.add_argument("--sentences", type=int, nargs="+", default=[1_000, 100_000])
options.add_argument("--only", choices=["commands", "served", "prediction"], nargs="+")
arguments = options.parse_args()
wanted = arguments.only or ["commands", "served", "prediction"]
os.environ.setdefault("OMP_NUM_THREADS", "1")

table: dict[str, dict[int, str]] = {}
with TemporaryDirectory(prefix="matsci-features-") as scratch:
    trained = commands.train(Path(scratch), arguments.corpora, arguments.encoder)
    for size in arguments.sentences:
        with TemporaryDirectory(dir=scratch) as name:
            lab = commands.Lab(Path(name), trained, arguments.corpora, size)
            steps = {
                "commands": commands.measure,
                "served": served.measure,
                "prediction": commands.measure_prediction,
            }
            for feature, figure in [
                *lab.fill(),
                *(row for each in wanted for row in steps[each](lab)),
            ]:
                table.setdefault(feature, {})[size] = figure

print("| feature |", " | ".join(f"{size:,}" for size in arguments.sentences), "|")
print("| --- " * (len(arguments.sentences) + 1) + "|")
for feature, figures in table.items():
    print(f"| {feature} |", " | ".join(figures.get(n, "") for n in arguments.sentences), "|")
