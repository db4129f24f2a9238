"""Taking a model out of its project."""

from pathlib import Path
from typing import Annotated

import typer

from cli.console import Folder, run, say
from db.opening import open_project
from db.packages import Package


def export_model(
    folder: Folder,
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder, or a .zip.")],
) -> None:
    """Export the serving model with its card, for matsci.load in a notebook."""
    record = run(open_project(folder), Package(str(output.absolute())))
    say(f"Wrote model {record.id} to {output}. Its README.md says how to use it.")
