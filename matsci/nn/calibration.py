"""Turning a head's own chances, which run high, into how often such suggestions are right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from matsci.nn.lattice import Floats

_PRIOR_STRENGTH = 10.0


@dataclass(frozen=True)
class Scaling:
    """Platt scaling: a line in log odds."""

    slope: float = 0.6
    shift: float = -0.1

    def __call__(self, chances: Floats) -> Floats:
        return 1 / (1 + np.exp(-self.slope * _log_odds(chances) - self.shift))

    def fitted(self, chances: Sequence[float], right: Sequence[bool]) -> "Scaling":
        """The line that fits these suggestions. With few of them it stays near this one."""
        inputs = np.stack([_log_odds(np.array(chances)), np.ones(len(chances))], 1)
        prior = line = np.array([self.slope, self.shift])
        # Each step minimises a bound on the loss, so unlike Newton's it cannot overshoot.
        curvature = inputs.T @ inputs / 4 + _PRIOR_STRENGTH * np.eye(2)
        for _ in range(100):
            errors = 1 / (1 + np.exp(-inputs @ line)) - np.array(right)
            gradient = inputs.T @ errors + _PRIOR_STRENGTH * (line - prior)
            line = line - np.linalg.solve(curvature, gradient)
        return Scaling(max(float(line[0]), 0.01), float(line[1]))


@dataclass(frozen=True)
class Calibration:
    """`relations` is for a relation between spans that are right."""

    spans: Scaling = Scaling()
    relations: Scaling = Scaling()


def _log_odds(chances: Floats) -> Floats:
    chances = np.clip(chances, 1e-5, 1 - 1e-5)
    return np.log(chances / (1 - chances))
