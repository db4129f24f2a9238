"""Class labels for papers and sentences: in, out, and the classifier that learns from them."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from cli.console import AsJson, Folder, Overwrite, existing, pairs, print_json, run, say
from db import marks, off_topic, questions
from db.guesses import Classify
from db.opening import open_project
from db.project import Project
from db.questions import Asked
from matsci.documents import Split
from matsci.errors import UserError
from matsci.triage import Method, Unit

Name = Annotated[str, typer.Option("--question", help="Needed when the project has several.")]


def import_classes(
    folder: Folder,
    path: Annotated[Path, typer.Argument(help="A CSV, TSV or Excel file.")],
    question: Annotated[str, typer.Option(help="A new name makes a new question.")] = "",
    unit: Annotated[Unit | None, typer.Option(help="What a new question is about.")] = None,
    off_topic: Annotated[
        list[str] | None, typer.Option(help="A class whose papers stay out of the queue.")
    ] = None,
    split: Annotated[Split | None, typer.Option(help="The split of text that is new.")] = None,
    column: Annotated[
        list[str] | None, typer.Option(help="FIELD=NAME, as in class=Verdict.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Let the file's classes replace earlier marks.")
    ] = False,
) -> None:
    """Import a class for each paper or sentence, and any text that the project lacks."""
    from db.class_tables import Classes  # The table readers would slow every other command.

    options = (unit, tuple(off_topic or ()), split, pairs(column, "--column"), overwrite)
    counts = run(open_project(folder), Classes(existing([path])[0], question, *options))
    say("\n".join(f"{count:,} {what}" for what, count in counts.items()))


def export_classes(
    folder: Folder,
    output: Annotated[Path, typer.Option("--output", "-o", help="The CSV file to write.")],
    question: Name = "",
    guesses: Annotated[
        bool, typer.Option("--guesses", help="Add the classifier's guess for the rest.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Export the class of each marked paper or sentence."""
    from db import class_tables
    from matsci.formats import classes

    project = open_project(folder)
    asked = _asked(project, question)
    if project.output(output.absolute()).exists() and not overwrite:
        raise UserError(f"{output} already exists. Choose another name, or use --overwrite.")
    partial = output.with_name(f".{output.name}.partial")
    output.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial.open("w", encoding="utf-8", newline="") as file:
            count = classes.write(class_tables.rows(project, asked, guesses), file)
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)
    say(f"Wrote {count:,} rows to {output}.")


def classify(
    folder: Folder,
    question: Name = "",
    method: Annotated[Method | None, typer.Option(help="Use this one from now on.")] = None,
    as_json: AsJson = False,
) -> None:
    """Train a question's classifier now, and guess the class of all that has no mark."""
    project = open_project(folder)
    asked = _asked(project, question)
    if method:
        marks.ask(project, replace(asked.question, method=method), asked.id)
    assessment, kept = run(project, Classify(asked.id)), off_topic.count(project)
    if as_json:
        print_json({**vars(assessment), "kept_out": kept})
    else:
        say(f"{assessment.line()}\n{kept.line()}")


def _asked(project: Project, name: str) -> Asked:
    if asked := questions.find(project, name):
        return asked
    called = f' called "{name}"' if name else ""
    raise UserError(f"There is no question{called}. Add one on the Triage page, or import classes.")
