"""Jobs that train models only to measure them. They change nothing in the project."""

from collections.abc import Sequence

from db import gold
from db.project import Project
from db.requests import Request
from matsci.comparison import Plan
from matsci.documents import SPLITS, Sentence, Split
from matsci.errors import UserError
from matsci.selection import STRATEGIES


class Simulate(Request, frozen=True):
    """Replay the training split's gold. `output` is a folder. It returns `simulation.Point`s."""

    output: str
    strategies: tuple[str, ...] = tuple(STRATEGIES)
    seeds: int = 3
    tokens: int = 16_000
    rounds: int = 8
    relations: bool = True

    @property
    def lane(self) -> str:
        return "experiment"


class Compare(Request, frozen=True):
    """It returns `comparison.Row`s. A plan with no encoders takes the project's."""

    plan: Plan

    @property
    def lane(self) -> str:
        return "experiment"


def labelled(project: Project) -> dict[Split, Sequence[Sentence]]:
    """The gold of each split, once there is some to train on and some to score on."""
    splits = gold.snapshot(project, SPLITS).sentences
    if not splits["train"]:
        raise UserError("No training sentence is labelled yet. Label a few, or import labels.")
    return dict(splits)
