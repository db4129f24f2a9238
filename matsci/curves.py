"""A simulation's results as files: a table of every round, and a picture of the curves."""

import csv
from collections.abc import Sequence
from dataclasses import astuple, fields
from pathlib import Path

from matplotlib.figure import Figure

from matsci.simulation import Point, means


def write_table(points: Sequence[Point], path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([[field.name for field in fields(Point)], *map(astuple, points)])


def draw_curves(points: Sequence[Point], title: str, path: Path) -> None:
    """F1 against tokens read and against edits made. A band spans the seeds."""
    layers = ["Span", "Relation"] if any(point.relation_f1 for point in points) else ["Span"]
    figure = Figure(figsize=(10, 4 * len(layers)), layout="constrained")
    figure.suptitle(title, parse_math=False)
    rows = figure.subplots(len(layers), 2, sharey="row", squeeze=False)
    for layer, row in zip(layers, rows, strict=True):
        for axes, effort in zip(row, ("Tokens read", "Edits made"), strict=True):
            for strategy, curve in means(points, relations=layer == "Relation").items():
                across = [each.tokens if axes is row[0] else each.edits for each in curve]
                axes.plot(across, [100 * each.f1 for each in curve], marker="o", label=strategy)
                low, high = [100 * e.low for e in curve], [100 * e.high for e in curve]
                axes.fill_between(across, low, high, alpha=0.15)
            axes.set(xlabel=effort, ylabel=f"{layer} F1")
            axes.grid(alpha=0.3)
    rows[0][0].legend(loc="lower right")
    figure.savefig(path, dpi=120)
