import csv
import json

import pytest

from db import models, settings
from matsci.errors import UserError
from matsci.nn import trials
from matsci.recipes import RECIPES
from tests.projects import add, document
from tests.tiny import shortened


@pytest.fixture
def matsci(matsci, project, encoder, monkeypatch):
    for name in ("quick", "lm-crf", "entity-marker"):
        monkeypatch.setitem(RECIPES, name, shortened(name, 10))
    settings.change(project, encoder=str(encoder))
    spans = [("urea", "Material"), ("dried", "Operation")]
    links = [("dried", "urea", "Participant_Material")]
    papers = [document(f"d{n}", f"The urea was dried for {n} h.", spans, links) for n in range(10)]
    add(project, papers[:8])
    add(project, papers[8:], split="test")

    def run(line, fails=False):
        return matsci(line.replace(" ", f" {project.folder} ", 1), fails)

    return run


def test_simulate_plots_each_strategy_and_leaves_the_project_alone(matsci, project):
    output = matsci("simulate --strategy default --strategy random --seeds 2 --rounds 2")
    assert "random's final F1" in output
    [folder] = (project.folder / "simulations").iterdir()
    with (folder / "rounds.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["strategy"] for row in rows] == (["default"] * 2 + ["random"] * 2) * 2
    assert rows[-1]["sentences"] == "8"
    assert (folder / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert models.listing(project) == []
    assert "earlier simulation" in matsci(f"simulate -o {folder}", fails=True)


def test_compare_runs_the_grid(matsci):
    line = "compare --recipe quick --recipe lm-crf --rate 1e-3 --rate 1e-2 --seeds 1 --folds 2"
    rows = json.loads(matsci(f"{line} --task spans --json"))
    assert [(row["setting"]["rate"], row["runs"]) for row in rows] == [
        (None, 2),
        (1e-3, 2),
        (1e-2, 2),
    ]
    assert sum(row["chosen"] for row in rows) == 2
    assert rows[0]["test"]["span F1"]["mean"] > 0.5


def test_compare_names_gold_pairs(matsci):
    output = matsci("compare --recipe entity-marker --task pairs --seeds 2")
    assert "100.0 ± 0.0" in next(line for line in output.splitlines() if "pair F1" in line)


def test_a_stopped_comparison_keeps_its_finished_runs(matsci, monkeypatch):
    seeds, train = [], trials.train

    def failing_once(*arguments, **options):
        seeds.append(options["seed"])
        if seeds == [0, 1]:
            raise UserError("Stopped.")
        return train(*arguments, **options)

    monkeypatch.setattr(trials, "train", failing_once)
    assert matsci("compare --seeds 2", fails=True) == "Stopped."
    assert "relation F1, gold spans" in matsci("compare --seeds 2")
    assert seeds == [0, 1, 1]
