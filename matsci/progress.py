"""Reporting how far long work has come."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Takes the fraction done and what is happening. It raises when the work must stop."""


def portion(progress: Progress | None, start: float, end: float) -> Progress:
    """Progress for a step that fills this part of the work."""

    def report(fraction: float, message: str) -> None:
        if progress:
            progress(start + fraction * (end - start), message)

    return report
