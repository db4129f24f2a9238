"""Curators save during imports and training, while the server and worker are killed and the disk
fills. Run it on Linux: python -m benchmarks.faults

The disk is "filled" by limiting the size of files that the benchmark's own processes may write.
"""

import argparse
import io
import json
import random
import socket
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from sqlalchemy import func, select

from benchmarks.crowd import Crowd, labels_of, sentence
from db import accounts, corpus, health, imports, jobs, models, postgres, tables, uploads, users
from db.codec import decode_labels
from db.opening import create_project
from db.project import Project
from db.requests import Ingest, Train
from matsci.documents import Split
from matsci.schemas import load_schema
from workers.runner import run_now

_IMPORT_SIZE = 1000
_TRAINING_SIZE = 200
_PATIENCE_SECONDS = 600


class Victim:
    """A `matsci` command that is killed and started again. What it prints goes to `log`."""

    def __init__(self, log: list[str], *arguments: object) -> None:
        self._log = log
        self._command = [sys.executable, "-m", "matsci.launcher", *map(str, arguments)]
        self.start()

    def start(self) -> None:
        pipes: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        self._process = psutil.Popen(self._command, text=True, **pipes)
        threading.Thread(target=self._log.extend, args=(self._process.stderr,), daemon=True).start()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def cpu_seconds(self) -> float:
        return sum(self._process.cpu_times()[:2])

    def limit_files(self, size: int) -> None:
        limits = (size, psutil.RLIM_INFINITY)
        self._process.rlimit(psutil.RLIMIT_FSIZE, limits)
        for child in self._process.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.rlimit(psutil.RLIMIT_FSIZE, limits)


def run(project: Project, curators: int, kills: int, timed_seconds: float) -> dict[str, Any]:
    """The figures, and under "faults" whatever went wrong."""
    rng, log = random.Random(0), list[str]()
    run_now(project, _lot(project, rng, _TRAINING_SIZE, "train", labelled=True))
    run_now(project, _lot(project, rng, _IMPORT_SIZE, "test", labelled=False))
    people = [users.add(project, f"curator {number}", "curator") for number in range(curators)]
    tokens = [accounts.new_api_token(project, each, "Benchmark") for each in people]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:
        serve = ("serve", project.folder, "--port", port, "--no-worker", "--no-browser")
        server = stack.enter_context(closing(Victim(log, *serve)))
        worker = stack.enter_context(closing(Victim(log, "worker", project.folder)))
        crowd = Crowd(port, tokens)
        with _kept_busy(project, rng):
            _until_a_save(crowd)
            figures = _timings(project, server, crowd, timed_seconds) if timed_seconds else {}
            _fill_disk(project, crowd, (server, worker))
            with ThreadPoolExecutor() as threads:
                server_kills = threads.submit(_kill_server, server, crowd, kills)
                figures["jobs cut short by a kill"] = _kill_worker(worker, project, kills)
                server_kills.result()
            crowd.stop()
        stuck = _unfinished_jobs(project)
    ended = jobs.latest(project, (), 1000)
    said = [*crowd.errors, *log, *(job.error or "" for job in ended)]
    faults = [*stuck, *_wrong_saves(project, crowd), *_torn_imports(project)]
    faults += health.database_problems(project)
    faults += [line for line in said if "is locked" in line]
    faults += [line for line in crowd.errors if not line.startswith("503")]
    return figures | {
        "saves acknowledged": len(crowd.acknowledged),
        "errors shown to curators": dict(crowd.errors),
        "jobs": dict(Counter(f"{job.kind} {job.status}" for job in ended)),
        "job errors": dict(Counter(job.error for job in ended if job.error)),
        "jobs taken up again": sum(job.attempt > 1 for job in ended),
        "faults": faults,
    }


def _lot(project: Project, rng: random.Random, size: int, split: Split, labelled: bool) -> Ingest:
    texts = [sentence(rng) for _ in range(size)]
    records = [{"id": t.split()[1], "text": t, **(labels_of(t) if labelled else {})} for t in texts]
    content = io.BytesIO("\n".join(map(json.dumps, records)).encode())
    return Ingest(
        (uploads.receive(project, [("lot.jsonl", content)]),), split=split, name=str(size)
    )


@contextmanager
def _kept_busy(project: Project, rng: random.Random) -> Iterator[None]:
    """Imports and training without a break. Imports go to test, so training does not grow."""
    done = threading.Event()

    def feed() -> None:
        while not done.wait(0.5):
            lanes = {job.lane for job in jobs.active(project)}
            if "quick" not in lanes:  # The schedule would pause after a job killed ten times.
                jobs.enqueue(project, Train())
            if "data" not in lanes:
                counts = corpus.progress(project)
                has_enough = counts.sentences - counts.labelled > 3 * _IMPORT_SIZE
                jobs.enqueue(project, _lot(project, rng, _IMPORT_SIZE, "test", has_enough))

    with ThreadPoolExecutor() as threads:
        feeding = threads.submit(feed)
        try:
            yield
        finally:
            done.set()
        feeding.result()


def _timings(project: Project, server: Victim, crowd: Crowd, seconds: float) -> dict[str, Any]:
    crowd.pause = 1.0
    _wait(lambda: models.serving(project))
    crowd.latencies.clear()
    time.sleep(seconds)
    cuts = statistics.quantiles(crowd.latencies, n=20)
    crowd.pause = 0.0
    time.sleep(1.5)
    before, spent = len(crowd.acknowledged), server.cpu_seconds()
    time.sleep(seconds)
    saves, spent = len(crowd.acknowledged) - before, server.cpu_seconds() - spent
    return {
        "saves a second, flat out": round(saves / seconds),
        "ms of the server's CPU for each": round(spent / saves * 1000, 1),
        "ms at one save a second each, p50": round(cuts[9] * 1000, 1),
        "ms at one save a second each, p95": round(cuts[18] * 1000, 1),
    }


def _fill_disk(project: Project, crowd: Crowd, victims: tuple[Victim, ...]) -> None:
    """Afterwards, the same processes must carry on."""
    for victim in victims:
        victim.limit_files(0)
    # PostgreSQL writes for itself, so there only models and other files fail.
    _wait(lambda: project.shared or crowd.errors)
    time.sleep(2)
    for victim in victims:
        victim.limit_files(psutil.RLIM_INFINITY)
    _until_a_save(crowd)


def _kill_server(server: Victim, crowd: Crowd, kills: int) -> None:
    rng = random.Random(1)
    for _ in range(kills):
        time.sleep(rng.uniform(0, 2))
        server.close()
        server.start()
        time.sleep(0.2)  # Replies that were already on their way.
        _until_a_save(crowd)


def _kill_worker(worker: Victim, project: Project, kills: int) -> dict[str, int]:
    rng, interrupted, born = random.Random(2), Counter[str](), 0.0

    def at_work() -> list[str]:
        """The kinds of job that the living worker has got into."""
        own = (e for e in jobs.active(project) if e.status == "running" and e.started_at > born)
        return [job.kind for job in own if job.progress or job.lane != "quick"]

    for number in range(kills):
        # Left to chance alone, most kills would land while the worker is still starting.
        aim = {1: {"ingest"}, 4: {"train", "score"}}.get(number % 5)
        if aim:
            _wait(lambda aim=aim: aim.intersection(at_work()))
        time.sleep(rng.uniform(0, 0.3 if aim else 4))
        worker.close()
        interrupted.update(at_work())
        born = time.time()
        worker.start()
    return dict(interrupted)


def _unfinished_jobs(project: Project) -> list[str]:
    last = jobs.latest(project, (), 1)[0].id
    with suppress(TimeoutError):
        _wait(lambda: all(job.id > last for job in jobs.active(project)))
    return [f"The {job.kind} job is stuck." for job in jobs.active(project) if job.id <= last]


def _wrong_saves(project: Project, crowd: Crowd) -> Iterator[str]:
    said = tables.revisions.c
    query = select(said.note, said.sentence_id, said.labels).where(said.origin == "editor")
    with project.read() as connection:
        rows = connection.execute(query).all()
    copies, stored = Counter(row.note for row in rows), {row.note: row for row in rows}
    for key, save in crowd.acknowledged.items():
        if copies[key] != 1:
            yield f"Save {key} is stored {copies[key]} times."
            continue
        sent = {(span["start"], span["end"], span["label"]) for span in save["labels"]["spans"]}
        kept = {(s.start, s.end, s.label) for s in decode_labels(stored[key].labels).spans}
        if (stored[key].sentence_id, kept) != (save["sentence"], sent):
            yield f"Save {key} was changed."
    if len({row.sentence_id for row in rows}) < len(rows):
        yield "A sentence was given out twice."


def _torn_imports(project: Project) -> Iterator[str]:
    owner = tables.documents.c.import_id
    with project.read() as connection:
        sizes = dict(connection.execute(select(owner, func.count()).group_by(owner)).all())
    for each in imports.listing(project):
        if sizes.get(each.id) != int(each.name):
            yield f"Import {each.id} holds {sizes.get(each.id)} of its {each.name} documents."


def _until_a_save(crowd: Crowd) -> None:
    before = len(crowd.acknowledged)
    _wait(lambda: len(crowd.acknowledged) > before)


def _wait(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.05)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--curators", type=int, default=20)
    parser.add_argument("--kills", type=int, default=25)
    parser.add_argument("--seconds", type=float, default=15, help="of each timed part")
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--database", type=postgres.parse, help="an empty PostgreSQL database")
    options = parser.parse_args()
    started = time.monotonic()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        schema = load_schema("synthesis")
        project = create_project(Path(folder), schema, options.encoder, options.database)
        figures = run(project, options.curators, options.kills, options.seconds)
    print(json.dumps(figures | {"seconds": round(time.monotonic() - started)}, indent=2))
    sys.exit(bool(figures["faults"]))


if __name__ == "__main__":
    main()
