"""Examining a project and its machine. It is no job, because the database may be what is wrong."""

import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from db import backups, health, jobs, models, postgres, pretraining, settings
from db.opening import open_project
from db.project import Project
from matsci.documents import Sentence
from matsci.errors import UserError

Verdict = Literal["ok", "warning", "problem"]
_Outcome = tuple[Verdict, str]

_GB = 1_000_000_000
_UNCLAIMED_SECONDS = 60


@dataclass(frozen=True)
class Finding:
    subject: str
    verdict: Verdict
    detail: str


def examine(folder: Path) -> Iterator[Finding]:
    """The quick checks come first."""
    if folder.is_dir():
        yield Finding("disk", *_disk(folder))
    try:
        project = open_project(folder)
    except UserError as error:
        yield Finding("database", "problem", str(error))
        return
    if problems := health.database_problems(project):
        remedy = f"Restore a backup with: matsci restore {folder} BACKUP"
        yield Finding("database", "problem", f"{'; '.join(problems)}. {remedy}")
        return
    where = postgres.describe(project.engine.url) if project.shared else project.database
    yield Finding("database", "ok", f"No fault in {where}.")
    checks = {
        "backups": _backups,
        "jobs": _jobs,
        "gpu": _gpu,
        "encoder": _encoder,
        "models": _models,
    }
    for subject, check in checks.items():
        try:
            yield Finding(subject, *check(project))
        except UserError as error:
            yield Finding(subject, "problem", str(error))


def _disk(folder: Path) -> _Outcome:
    free = shutil.disk_usage(folder).free
    database = sum(path.stat().st_size for path in folder.glob("project.db*"))
    detail = f"{free / _GB:,.1f} GB free."
    if free < _GB / 10:
        return "problem", f"{detail} Make room: the project's cache folder can be deleted."
    if free < _GB + 2 * database:
        return "warning", f"{detail} A backup or a fine-tuned model may not fit."
    return "ok", detail


def _backups(project: Project) -> _Outcome:
    hours, last = settings.load(project).backup_hours, backups.last_taken(project)
    taken = f"The last was taken {time.ctime(last)}." if last else "None has been taken yet."
    if not hours:
        return "warning", f"{taken} Scheduled backups are off."
    if failed := next((job.error for job in jobs.latest(project, ("backup",), 1)), None):
        return "warning", f"{taken} The latest attempt failed: {failed}"
    return "ok", f"{taken} The worker takes one every {hours} hours, if there is new work."


def _jobs(project: Project) -> _Outcome:
    active = jobs.active(project)
    attended = {job.lane for job in active if job.status == "running"}
    for job in active:
        if job.lane not in attended and job.created_at < time.time() - _UNCLAIMED_SECONDS:
            remedy = f"Start one with: matsci worker {project.folder}"
            return "warning", f"No worker has taken up the {job.kind} job. {remedy}"
    return "ok", f"{len(active)} running or waiting."


def _gpu(_project: Project) -> _Outcome:
    from matsci.nn.devices import device_name, on_device

    if device_name() != "cpu":
        try:
            (on_device([1.0]) * 2).item()
        except RuntimeError as error:
            return "problem", f"The {device_name()} device fails: {str(error).splitlines()[0]}"
        return "ok", f"Models run on {device_name()}."
    if shutil.which("nvidia-smi"):
        return "warning", "NVIDIA's driver is here, but torch finds no GPU. Is it a CPU build?"
    return "ok", "There is none, so models run on the CPU."


def _encoder(project: Project) -> _Outcome:
    from matsci.nn.devices import default_encoder
    from matsci.nn.encoders import shared_encoder

    encoder = settings.load(project).encoder
    if not encoder:
        return "ok", f"None is set. The first training here would download {default_encoder()}."
    shared_encoder(pretraining.located(project, encoder))
    return "ok", f"{encoder} loads."


def _models(project: Project) -> _Outcome:
    from workers.serving import Serving

    record = models.serving(project)
    if record is None:
        return "ok", "None has been trained yet."
    Serving(project, record).labels([Sentence("check", 0, 0, "The powder was dried.")])
    # In a shared project, an earlier model is fetched only when it is to serve.
    kept = [] if project.shared else [each for each in models.listing(project) if not each.pruned]
    if lost := [str(each.id) for each in kept if not (project.models / each.folder).is_dir()]:
        return "warning", f"Model {record.id} serves, but the files of {', '.join(lost)} are gone."
    return "ok", f"Model {record.id} loads and predicts."
