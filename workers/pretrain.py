"""Pretrain an encoder on the project's text, or on files."""

import logging
import multiprocessing
import os
import queue
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from db import pretraining, settings
from db.intake_labels import digest_of
from db.pretraining import Pretrain, Run
from db.project import Project
from matsci.errors import UserError
from matsci.nn.devices import default_encoder, limit_threads
from matsci.nn.pretraining import prepare, pretrain, read_report
from matsci.nn.processes import joined, process_count
from matsci.progress import Progress
from workers.files import read_files
from workers.processes import spawn

_log = logging.getLogger(__name__)


def run(project: Project, request: Pretrain, progress: Progress) -> Run:
    processes = process_count(request.processes)
    this = pretraining.begin(project, request)
    output, folder = (project.folder / name for name in (this.encoder, this.checkpoints))
    resumes = folder.exists() and (this.report is not None or not request.output)
    for path in () if resumes else (output, folder):
        if path.exists() and (path.is_file() or any(path.iterdir())):
            raise UserError(f"{path} already exists. Choose another name for the new encoder.")
    if not resumes:
        encoder = request.encoder or settings.load(project).encoder or default_encoder()
        progress(0.0, f"Loading {encoder}")
        start = pretraining.located(project, encoder)
        prepare(lambda: _texts(project, request, progress), start, request.plan, folder)
    recorded = None

    def watch(fraction: float, message: str) -> None:
        nonlocal recorded
        if (report := read_report(folder)) != recorded:
            pretraining.record(project, this, report)
            recorded = report
        progress(fraction, message)

    watch(0.0, "Carrying on from where it stopped" if resumes else "Starting")
    # The encoder appears only when it is complete, so a run that has one has nothing left to do.
    if not (output / "config.json").exists():
        if processes == 1:
            pretrain(folder, output, progress=watch)
        else:
            _together(folder, output, processes, watch)
    pretraining.record(project, this, read_report(folder), finished=True)
    return next(each for each in pretraining.listing(project) if each.id == this.id)


def _texts(project: Project, request: Pretrain, progress: Progress) -> Iterator[str]:
    texts = _in_files(project, request.paths) if request.paths else pretraining.texts(project)
    for number, text in enumerate(texts):
        progress(0.0, f"Reading, {number:,} documents so far")
        yield text


def _in_files(project: Project, paths: tuple[str, ...]) -> Iterator[str]:
    """A file that cannot be read is passed over: it is one of thousands, and nothing is lost."""
    held_out = pretraining.held_out_papers(project)
    for file in read_files(project, paths):
        if file.error:
            _log.warning("Left out: %s", file.error)
        for document in file.documents:
            keys = digest_of(document), str(document.meta.get("doi")).lower()
            if document.split != "test" and held_out.isdisjoint(keys):
                yield document.text


def _together(folder: Path, output: Path, processes: int, progress: Progress) -> None:
    news = multiprocessing.get_context("spawn").Queue()
    with TemporaryDirectory() as place:
        shared = (processes, Path(place, "meeting"), folder, output, news)
        children = [spawn(_take_part, rank, *shared) for rank in range(processes)]
        latest = (0.0, f"Starting {processes} processes")
        try:
            while (codes := {child.exitcode for child in children}) != {0}:
                try:
                    latest = news.get(timeout=0.5)
                except queue.Empty:
                    if codes - {0, None}:
                        raise UserError(
                            "A pretraining process died. Run it again to resume."
                        ) from None
                if isinstance(latest, UserError):
                    raise latest
                progress(*latest)
        finally:
            for child in children:
                child.kill()
                child.join()


def _take_part(
    rank: int, processes: int, meeting: Path, folder: Path, output: Path, news: Any
) -> None:
    limit_threads(int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1) // processes)
    try:
        with joined(rank, processes, meeting) as share:
            pretrain(folder, output, share, (lambda *said: news.put(said)) if share.leads else None)
    except UserError as error:
        news.put(error)
        raise SystemExit(1) from None
