"""Replay the project's gold through the labelling loop, once for each strategy and seed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from db import experiments, settings
from db.experiments import Simulate
from db.pretraining import located
from db.project import Project
from matsci.annotations import Labels
from matsci.curves import draw_curves, write_table
from matsci.documents import Sentence
from matsci.errors import UserError
from matsci.nn.devices import default_encoder
from matsci.nn.training import train
from matsci.progress import Progress
from matsci.recipes import RECIPES
from matsci.simulation import Point, Predict, budgets, replay
from matsci.text.tokens import tokenize


def run(project: Project, request: Simulate, progress: Progress) -> list[Point]:
    splits = experiments.labelled(project)
    pool, test = splits["train"], splits["test"] or splits["dev"]
    if not test:
        raise UserError("No test or dev sentence is labelled yet, so there is nothing to score on.")
    if not request.relations:
        pool, test = (
            [replace(s, labels=Labels(s.labels.spans)) for s in own] for own in (pool, test)
        )
    output = project.folder / request.output
    output.mkdir(parents=True, exist_ok=True)
    encoder = settings.load(project).encoder or default_encoder()
    tokens = min(request.tokens, sum(len(tokenize(sentence.text)) for sentence in pool))
    limits = budgets(tokens, request.rounds)
    runs = list(product(range(request.seeds), request.strategies))
    points: list[Point] = []
    first_rounds: dict[tuple[Sentence, ...], Predict] = {}

    def learn(labelled: Sequence[Sentence]) -> Predict:
        seed, strategy = runs[len(points) // len(limits)]
        message = f"{strategy}, seed {seed}: {len(labelled):,} sentences labelled"
        predict = (
            first_rounds.get(tuple(labelled))
            or train(
                labelled,
                recipe=RECIPES["quick"],
                encoder=located(project, encoder),
                cache=project.cache,
                seed=seed,
                progress=lambda *_: progress(len(points) / len(runs) / len(limits), message),
            ).predict
        )
        if len(points) % len(limits) == 0:  # Every strategy starts from the same sentences.
            first_rounds[tuple(labelled)] = predict
        return predict

    for seed, strategy in runs:
        for point in replay(pool, test, strategy, seed, limits, learn):
            points.append(point)
        write_table(points, output / "rounds.csv")
    draw_curves(
        points, f"{encoder}, mean and range of {request.seeds} seeds", output / "curves.png"
    )
    return points
