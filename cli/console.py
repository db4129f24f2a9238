"""What commands share: their arguments, and printing. Only results go to standard output."""

import sys
import time
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from db.project import Project
from db.requests import Request
from matsci.errors import UserError
from workers import runner

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The project's folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an earlier output.")]


def say(message: str) -> None:
    typer.echo(message, err=True)


def print_json(value: Any) -> None:
    typer.echo(msgspec.json.format(msgspec.json.encode(value)))


def pairs(options: list[str] | None, flag: str) -> dict[str, str]:
    """Options of the form NAME=VALUE."""
    if malformed := [option for option in options or () if "=" not in option]:
        raise UserError(f'{flag} takes NAME=VALUE, not "{malformed[0]}".')
    return dict(option.split("=", 1) for option in options or ())


def existing(paths: list[Path]) -> tuple[str, ...]:
    if missing := [path for path in paths if not path.exists()]:
        raise UserError(f"{missing[0]} does not exist.")
    return tuple(str(path.absolute()) for path in paths)


def run(project: Project, request: Request) -> Any:
    """Run a job here and now, showing its progress."""
    with ProgressLine() as line:
        return runner.run_now(project, request, line.show)


class ProgressLine:
    """One line that updates in a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._pause = 0.2 if self._live else 10.0
        self._shown = time.monotonic()

    def show(self, fraction: float, message: str) -> None:
        if time.monotonic() - self._shown >= self._pause:
            self._shown = time.monotonic()
            line = f"{fraction:4.0%} {message}"
            typer.echo(f"\r{line[:78]:<78}" if self._live else line, err=True, nl=not self._live)

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            typer.echo(f"\r{'':<78}\r", err=True, nl=False)
