"""Training, scoring and using models."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cli.console import AsJson, Folder, Overwrite, existing, print_json, run, say
from db import models, pool
from db import queue as sentence_queue
from db.opening import open_project
from db.requests import Adopt, Bulk, Evaluate, Predict, Score, Train
from matsci.documents import Split
from matsci.errors import UserError, one_of
from matsci.recipes import RECIPES
from matsci.scoring import Layer
from matsci.wording import counted

_RANKED_HERE = 20_000


def train(
    folder: Folder,
    recipe: Annotated[str, typer.Option(help=", ".join(RECIPES))] = "quick",
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1)] = 0,
    vectors: Annotated[
        Path | None, typer.Option(help="A word2vec or GloVe file, for bilstm-crf.")
    ] = None,
) -> None:
    """Train a model now. It serves unless it is worse than the current one on dev."""
    file = existing([vectors])[0] if vectors else ""
    record = run(open_project(folder), Train(one_of(recipe, RECIPES, "recipe"), seed, file))
    say(
        f"Trained model {record.id} on {record.sentences:,} sentences in {record.seconds:.0f} s, "
        f"with {record.encoder} on {record.device}. {record.verdict}"
    )


def evaluate(
    folder: Folder,
    split: Annotated[Split, typer.Option(help="The split to score.")] = "test",
    as_json: AsJson = False,
) -> None:
    """Score the serving model: exact spans, and relations end to end."""
    project = open_project(folder)
    result, record = run(project, Evaluate(split)), models.require_serving(project)
    if as_json:
        about = {"model": record.id, "encoder": record.encoder, "split": split}
        names = ("spans", "relations", "relaxed_spans", "relaxed_relations")
        layers = {name: getattr(result, name) for name in names}
        print_json({**about, "sentences": result.sentences, **layers})
        return
    typer.echo(f"Model {record.id} ({record.encoder}), {result.sentences:,} {split} sentences")
    _print_layer("Spans", result.spans, result.relaxed_spans)
    if result.relations and result.relaxed_relations:
        _print_layer("Relations", result.relations, result.relaxed_relations)
        blamed = f"{result.relations.fpm:,} false (fpm) and {result.relations.fnm:,} missed (fnm)"
        typer.echo(f"Caused by a wrong or missing span: {blamed}")


def queue(
    folder: Folder,
    top: Annotated[int, typer.Option(min=1, max=10**9, help="How many to list.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List the sentences most worth labelling next, ranking them first if that is due."""
    project = open_project(folder)
    stale = pool.stale_count(project, _RANKED_HERE + 1) if models.serving(project) else 0
    if stale > _RANKED_HERE:
        say(f"Much of the pool is not ranked yet. To rank it all: matsci worker {folder} --once")
    elif stale:
        run(project, Score(yields=False))
    waiting = sentence_queue.top(project, top)
    if as_json:
        print_json(waiting)
        return
    for each in waiting:
        typer.echo(f"{each.score:7.3f}  {each.document}: {each.text}\n         {each.reason}")


def predict(
    folder: Folder,
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or zip archives.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The JSONL file, or the folder of parts.")
    ],
    format: Annotated[str | None, typer.Option(help="By default, told from the content.")] = None,
    parts: Annotated[
        Literal["jsonl", "parquet"] | None,
        typer.Option(help="Write a folder of parts. Run it again to resume."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Do the parts on this Dask cluster.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Tag files with the serving model. Nothing is added to the project."""
    project, inputs, path = open_project(folder), existing(paths), str(output.absolute())
    parts = parts or ("parquet" if output.suffix.lower() == ".parquet" else None)
    if not parts and not scheduler:
        report = run(project, Predict(inputs, path, format, overwrite))
    elif overwrite:
        raise UserError("A folder of parts is resumed, never replaced. Leave out --overwrite.")
    else:
        report = run(project, Bulk(inputs, path, format, parts or "jsonl", scheduler))
    found = f"{counted(report.spans, 'spans')}, {counted(report.relations, 'relations')}"
    say("\n".join([f"Tagged {counted(report.documents, 'documents')}: {found}.", *report.notes]))
    if report.refused:
        # Among thousands of papers some are always bad, and that is no failure of the run.
        lines = "\n".join(["These files were left out:", *report.refused])
        if not report.documents or not (parts or scheduler):
            raise UserError(lines)
        say(lines)


def adopt(
    folder: Folder, source: Annotated[Path, typer.Argument(help="The other project's folder.")]
) -> None:
    """Start from another project's model: it serves at once, and training builds on it."""
    say(run(open_project(folder), Adopt(str(source.absolute()))).verdict)


def _print_layer(title: str, layer: Layer, relaxed: Layer) -> None:
    width = max(map(len, [title, *layer.by_type]))
    typer.echo(f"\n{title:<{width}}  precision  recall     F1      tp      fp      fn")
    for name, score in (*sorted(layer.by_type.items()), ("all", layer.micro)):
        figures = f"{score.precision:9.1%} {score.recall:7.1%} {score.f1:6.1%}"
        typer.echo(f"{name:<{width}}  {figures} {score.tp:7,} {score.fp:7,} {score.fn:7,}")
    typer.echo(f"Macro F1 {layer.macro_f1:.1%}, relaxed F1 {relaxed.micro.f1:.1%}")
