"""The worker's peak memory while a slow recipe trains on MSPT, with quick retraining beside it."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.gold import parser
from db import corpus, jobs
from db.opening import create_project
from db.project import Project
from db.requests import Ingest, Train
from matsci.documents import SPLITS
from matsci.schemas import load_schema
from tests.serving import Server, wait_for
from workers.runner import run_now

_QUICK_SECONDS = 120


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--recipes", nargs="+", default=["deep", "entity-marker"])
    options.add_argument("--minutes", type=float, default=10, help="the most for each recipe")
    arguments = options.parse_args()
    with TemporaryDirectory() as scratch:
        project = create_project(Path(scratch), load_schema("synthesis"), arguments.encoder)
        for split in SPLITS:
            folder = arguments.corpora.resolve() / "mspt" / split
            run_now(project, Ingest((str(folder),), split=split))
        server = Server(project.folder, worker=True).start()
        try:
            wait_for(lambda: corpus.progress(project).model, 900)
            print("| recipe | share of its run | resident, MB | proportional, MB |")
            for recipe in arguments.recipes:
                _watch(project, psutil.Process(server.process.pid), recipe, arguments.minutes)
        finally:
            server.stop()


def _watch(project: Project, server: psutil.Process, recipe: str, minutes: float) -> None:
    """Resident memory counts a shared library in each process, and proportional only once."""
    job_id, resident, proportional = jobs.enqueue(project, Train(recipe)), 0, 0
    deadline, retrained = time.monotonic() + 60 * minutes, time.monotonic()
    while (job := jobs.get(project, job_id)).active and time.monotonic() < deadline:
        if time.monotonic() > retrained + _QUICK_SECONDS:
            jobs.enqueue(project, Train())
            retrained = time.monotonic()
        time.sleep(0.5)
        try:
            used = [each.memory_full_info() for each in server.children(recursive=True)]
        except psutil.NoSuchProcess:
            continue
        resident = max(resident, sum(each.rss for each in used))
        proportional = max(proportional, sum(each.pss for each in used))
    print(
        f"| {recipe} | {job.progress:.0%} | {resident >> 20} | {proportional >> 20} |", flush=True
    )
    jobs.cancel(project, job_id)
    wait_for(lambda: not jobs.active(project), 900)


if __name__ == "__main__":
    main()
