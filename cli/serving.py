"""Starting the web app and the worker."""

from pathlib import Path
from typing import Annotated

import typer

from cli.console import Folder, ProgressLine, run, say
from cli.projects import Encoder, located
from db.opening import create_project, is_project, open_project
from db.requests import Ingest
from matsci.errors import UserError, one_of

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[
    int | None, typer.Option(min=0, max=65535, help="By default, the first free one from 8501.")
]
PublicUrl = Annotated[
    str | None, typer.Option(help="The address that colleagues open, such as a proxy's.")
]
Leave = Annotated[
    list[str] | None,
    typer.Option(metavar="LANE", help="Leave this kind of work to workers on other machines."),
]
NoWorker = Annotated[bool, typer.Option("--no-worker", help="Do not start the worker.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")]


def serve(
    folder: Folder,
    host: Host = "127.0.0.1",
    port: Port = None,
    url: PublicUrl = None,
    no_worker: NoWorker = False,
    no_browser: NoBrowser = False,
) -> None:
    """Serve a project in the browser, with its worker."""
    from cli import web

    web.serve(open_project(folder), web.Site(host, port, url), not no_worker, not no_browser)


def demo(
    folder: Folder = Path("sample-project"),
    encoder: Encoder = "",
    port: Port = None,
    no_worker: NoWorker = False,
    no_browser: NoBrowser = False,
) -> None:
    """Create the sample project if it is missing, then serve it."""
    from matsci.sample import PARAGRAPHS
    from matsci.schemas import load_schema

    if not is_project(folder):
        project = create_project(folder, load_schema("synthesis"), located(encoder))
        run(project, Ingest((str(PARAGRAPHS),), name="Sample paragraphs (model-labelled)"))
        say(f"Created the sample project in {folder}. Its first labels are model-labelled.")
    serve(folder, port=port, no_worker=no_worker, no_browser=no_browser)


def worker(
    folder: Folder,
    once: Annotated[bool, typer.Option("--once", help="Do all that is due, then exit.")] = False,
    leave: Leave = None,
) -> None:
    """Run the worker: it retrains, ranks, imports and exports."""
    from workers import processes, supervisor

    project = open_project(folder)
    if once and leave:
        raise UserError("--once does all that is due, so it cannot go with --leave.")
    lanes = [one_of(lane, supervisor.LANES, "lane") for lane in leave or ()]
    processes.log_to_terminal()
    if not once:
        say(f"Working on {folder}. Stop with Ctrl+C.")
        supervisor.work(project.folder, lanes)
        return
    with ProgressLine() as line:
        ended = supervisor.work_once(project, line.show)
    say(f"Ran {', '.join(job.kind for job in ended)}." if ended else "Nothing was due.")
    if any(job.status == "failed" for job in ended):
        raise typer.Exit(1)
