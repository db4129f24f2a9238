"""The compare command."""

from pathlib import Path
from typing import Annotated

import typer

from cli.console import AsJson, Folder, print_json, run
from db.experiments import Compare
from db.opening import open_project
from matsci.comparison import Plan, Row, Spread, Task
from matsci.errors import UserError, one_of
from matsci.recipes import RECIPES

_MANY = 10**9


def compare(
    folder: Folder,
    recipe: Annotated[
        list[str] | None, typer.Option(help=f"Repeatable: {', '.join(RECIPES)}.")
    ] = None,
    encoder: Annotated[
        list[str] | None, typer.Option(help="Repeatable. By default, the project's.")
    ] = None,
    rate: Annotated[
        list[float] | None, typer.Option(help="Repeatable: encoder learning rates, chosen on dev.")
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, max=100)] = 3,
    folds: Annotated[
        int, typer.Option(min=1, max=100, help="Rotate dev through the train and dev documents.")
    ] = 1,
    task: Annotated[
        Task, typer.Option(help="Spans and relations, spans alone, or typing the gold pairs.")
    ] = "all",
    epochs: Annotated[
        float | None, typer.Option(min=0.001, max=1000, help="For the slow recipes.")
    ] = None,
    max_steps: Annotated[
        int | None, typer.Option(min=1, max=_MANY, help="Cut the slow recipes short.")
    ] = None,
    sentences: Annotated[
        int | None, typer.Option(min=1, max=_MANY, help="Train on a sample of this size.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(help="Repeatable: a span type to leave out of the scores.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Train recipes and encoders on the project's gold, and report means with their spread."""
    if not all(0 < each < 1 for each in rate or ()):
        raise UserError("A learning rate lies between 0 and 1, such as 5e-5.")
    names = (str(Path(each).absolute()) if Path(each).is_dir() else each for each in encoder or ())
    plan = Plan(
        tuple(dict.fromkeys(one_of(each, RECIPES, "recipe") for each in recipe or ["quick"])),
        tuple(dict.fromkeys(names)),
        tuple(dict.fromkeys(rate or ())),
        seeds,
        folds,
        task,
        epochs,
        max_steps,
        sentences,
        tuple(ignore or ()),
    )
    rows = run(open_project(folder), Compare(plan))
    if as_json:
        print_json(rows)
        return
    for row in rows:
        typer.echo(describe(row))


def describe(row: Row) -> str:
    setting = row.setting
    rate = f" at {setting.rate:g}" if setting.rate else ""
    rate += "" if row.chosen else " (another rate did better on dev)"
    runs = f"{row.runs} run{'s' * (row.runs > 1)} of {row.seconds:.0f} s"
    lines = [f"{setting.recipe} on {setting.encoder}{rate}: {runs}", f"{'':26}{'dev':14}test"]
    for name in row.test | row.dev:
        lines.append(f"  {name:24}{_shown(row.dev.get(name)):14}{_shown(row.test.get(name))}")
    return "\n".join(lines) + "\n"


def _shown(spread: Spread | None) -> str:
    if spread is None:
        return "-"
    deviation = "" if spread.deviation is None else f" ± {100 * spread.deviation:.1f}"
    return f"{100 * spread.mean:.1f}{deviation}"
