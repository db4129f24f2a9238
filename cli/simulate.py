"""The simulate command."""

import time
from pathlib import Path
from typing import Annotated

import typer

from cli.console import AsJson, Folder, Overwrite, print_json, run, say
from db.experiments import Simulate
from db.opening import open_project
from matsci.errors import UserError, one_of
from matsci.selection import STRATEGIES
from matsci.simulation import Mean, means, tokens_to_reach


def simulate(
    folder: Folder,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="By default, a new folder in DIR/simulations."),
    ] = None,
    strategy: Annotated[
        list[str] | None, typer.Option(help=f"Repeatable. By default all: {', '.join(STRATEGIES)}.")
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, max=100)] = 3,
    tokens: Annotated[
        int, typer.Option(min=1, max=10**9, help="How many to read in all.")
    ] = 16_000,
    rounds: Annotated[int, typer.Option(min=1, max=1000, help="How often to retrain.")] = 8,
    relations: Annotated[bool, typer.Option(help="Label relations as well as spans.")] = True,
    overwrite: Overwrite = False,
    as_json: AsJson = False,
) -> None:
    """Replay the project's gold through the loop, and plot F1 against effort for each strategy."""
    names = tuple(
        dict.fromkeys(one_of(each, STRATEGIES, "strategy") for each in strategy or STRATEGIES)
    )
    output = (output or folder / "simulations" / time.strftime("%Y%m%d-%H%M%S")).absolute()
    if not overwrite and any((output / name).exists() for name in ("curves.png", "rounds.csv")):
        raise UserError(f"{output} holds an earlier simulation. Add --overwrite to replace it.")
    points = run(
        open_project(folder), Simulate(str(output), names, seeds, tokens, rounds, relations)
    )
    say(f"Wrote curves.png and rounds.csv in {output}.")
    if as_json:
        print_json(points)
        return
    curves = means(points)
    for name, curve in curves.items():
        typer.echo(f"\n{name}\n   tokens    edits  span F1 (range)")
        for each in curve:
            scores = f"{each.f1:.1%} ({each.low:.1%} to {each.high:.1%})"
            typer.echo(f"{each.tokens:9,.0f}{each.edits:9,.0f}  {scores}")
        if name != "random" and "random" in curves:
            typer.echo(_against_random(curve, curves["random"][-1]))


def _against_random(curve: list[Mean], random: Mean) -> str:
    needed = tokens_to_reach(curve, random.f1)
    if needed is None:
        return f"It does not reach random's final F1 of {random.f1:.1%}."
    saving = f"{random.tokens / needed:.2f} times fewer"
    return f"It reaches random's final F1 after {needed:,.0f} tokens: {saving}."
