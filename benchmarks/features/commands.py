"""The project to measure, and the commands' time and peak memory."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from matsci.text.sentences import split_sentences
from tests.serving import MATSCI
from tests.tiny import make_encoder

_PAPER = 200
_COMMANDS = [
    "status",
    "search calcined",
    "search Fe2O3 --json",
    "agreement",
    "imports",
    "export -o checked.jsonl",
    "export -o checked.conll --format conll",
    "export -o values.csv --format values",
    "export -o all.jsonl --include-unlabelled",
    "freeze first",
    "backup",
    "doctor",
]


def matsci(folder, command, project="lab"):
    """Run a command to its end. Gives its wall time and its peak memory."""
    name, *rest = command.split() if isinstance(command, str) else command
    line = [*MATSCI, name, project, *map(str, rest)]
    started = time.perf_counter()
    with (folder / "log").open("w+") as log:
        process = subprocess.Popen(line, cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{line} failed: {(folder / 'log').read_text()}")
    figure = f"{time.perf_counter() - started:.1f} s, {usage.ru_maxrss // 1024} MB"
    print(name, *rest, figure, file=sys.stderr)
    return figure


def train(folder, corpora, encoder):
    """A project with MSPT's labels and a model, and one whose encoder costs next to nothing."""
    matsci(folder, ["init", "--schema", "synthesis", "--encoder", encoder])
    for split in ("train", "dev"):
        matsci(folder, ["import", corpora / "mspt" / split, "--split", split])
    print("Training on MSPT:", matsci(folder, "train"))
    # A child's peak memory starts at its parent's, so this process must never load torch.
    with ProcessPoolExecutor(1) as other:
        tiny = other.submit(make_encoder, folder / "encoder").result()
    matsci(folder, ["init", "--encoder", tiny], "tiny")
    matsci(folder, ["import", corpora / "matscholar" / "dev.txt", "--split", "train"], "tiny")
    matsci(folder, "train", "tiny")
    return folder


@dataclass
class Lab:
    folder: Path
    trained: Path
    corpora: Path
    size: int

    def fill(self):
        shutil.copytree(self.trained / "lab", self.folder / "lab")
        self.write_papers("papers.jsonl", self.size)
        yield "`import`", matsci(self.folder, "import papers.jsonl")
        yield "Database", f"{(self.folder / 'lab' / 'project.db').stat().st_size / 1e6:.0f} MB"

    def write_papers(self, name, sentences):
        texts = [path.read_text() for path in sorted((self.corpora / "sofc-exp/texts").iterdir())]
        pool = [text[start:end] for text in texts for start, end in split_sentences(text)]
        pool = [each for each in pool if each.endswith(".") and each[0].isupper()]
        chance = random.Random(name)
        with (self.folder / name).open("w") as file:
            for number in range(max(sentences // _PAPER, 1)):
                text = "\n\n".join(chance.choices(pool, k=_PAPER))
                print(json.dumps({"id": f"{name}-{number}", "text": text}), file=file)
        return self.folder / name


def measure(lab):
    for command in _COMMANDS:
        yield f"`{command.split(' -o')[0]}{_variant(command)}`", matsci(lab.folder, command)
    command = ["predict", lab.write_papers("ten.jsonl", 10 * _PAPER), "-o", "parts"]
    yield "`predict --parts`, 2,000 sentences", matsci(lab.folder, [*command, "--parts", "parquet"])


def measure_prediction(lab):
    """How prediction grows. The encoder's own cost is the same for each sentence at any size."""
    command = "predict papers.jsonl -o tagged.jsonl"
    yield "`predict`, tiny tagger", matsci(lab.folder, command, str(lab.trained / "tiny"))


def _variant(command):
    return "".join(f" --{option}" for option in command.partition(" -o ")[2].split(" --")[1:])
