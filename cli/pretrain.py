"""Pretraining an encoder on the field's own text."""

from pathlib import Path
from typing import Annotated

import typer

from cli.console import AsJson, Folder, existing, print_json, run, say
from db import pretraining
from db.opening import open_project
from db.pretraining import Pretrain
from matsci.pretraining import Plan


def _flag(name: str, help: str) -> object:
    return typer.Option(name, help=help)


def pretrain(
    folder: Folder,
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders. By default, the project's text.")
    ] = None,
    encoder: Annotated[str, typer.Option(help="Where to start. By default, the project's.")] = "",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default, in the project's encoders/.")
    ] = None,
    epochs: Annotated[float, typer.Option(min=0.001, max=10_000)] = Plan.epochs,
    steps: Annotated[int, typer.Option(min=0, max=10**9, help="Instead of --epochs.")] = 0,
    batch_size: Annotated[
        int, typer.Option(min=1, max=10**5, help="Blocks in a step, over all processes.")
    ] = Plan.batch_size,
    block: Annotated[int, typer.Option(min=16, max=512, help="Pieces in a block.")] = Plan.block,
    rate: Annotated[float, typer.Option(min=1e-9, max=1, help="The peak rate.")] = Plan.rate,
    checkpoints: Annotated[int, typer.Option(min=0, max=1000)] = Plan.checkpoints,
    seed: Annotated[int, typer.Option(min=0, max=2**31 - 1)] = 0,
    from_scratch: Annotated[bool, _flag("--from-scratch", "Start from random weights.")] = False,
    next_sentence: Annotated[bool, _flag("--next-sentence", "Add BERT's second loss.")] = False,
    remove_formulae: Annotated[
        bool, _flag("--remove-formulae", "Leave out chemical formulae and mathematics.")
    ] = False,
    vocabulary: Annotated[
        int, typer.Option(min=0, max=10**6, help="Learn so many pieces, and report the overlap.")
    ] = 0,
    add_vocabulary: Annotated[bool, _flag("--add-vocabulary", "Add the new pieces.")] = False,
    processes: Annotated[int, typer.Option(min=0, max=64, help="By default, one per GPU.")] = 0,
    use: Annotated[bool, _flag("--use", "Make the result the project's encoder.")] = False,
    as_json: AsJson = False,
) -> None:
    """Pretrain an encoder on unlabelled text. The same command resumes a run that was stopped."""
    project = open_project(folder)
    plan = Plan(
        *(epochs, steps, batch_size, block, rate, checkpoints, seed),
        *(from_scratch, next_sentence, remove_formulae, vocabulary, add_vocabulary),
    )
    start = str(Path(encoder).absolute()) if encoder and Path(encoder).exists() else encoder
    target = str(output.absolute()) if output else ""
    done = run(project, Pretrain(plan, existing(paths or []), start, target, processes))
    if use:
        pretraining.use(project, done)
    result, kept = project.folder / done.encoder, project.folder / done.checkpoints
    if as_json:
        print_json({**vars(done.report), "output": str(result), "checkpoints": str(kept)})
        return
    for point in done.report.curve:
        saved = f"  {kept / point.checkpoint}" if point.checkpoint else ""
        typer.echo(f"step {point.step:>7,}  perplexity {point.perplexity:>9,.2f}{saved}")
    say("\n".join([*done.report.lines(), f"The encoder is in {result}."]))
    if use:
        say("The project's next training uses it.")
