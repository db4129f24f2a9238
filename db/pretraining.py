"""The project's pretraining runs, and the text that they may read."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec
from sqlalchemy import Boolean, Double, Text, exists, insert, select, update

from db import settings, sharing
from db.codec import encode
from db.project import Project, batches
from db.requests import Request
from db.tables import column, documents, numbered, visible
from db.triage_tables import kept_out
from matsci.pretraining import Plan, Report

runs = numbered(
    "pretrainings",
    column("request", Text),
    column("report", Text, nullable=True),
    column("finished", Boolean, default=False),
    column("created_at", Double),
)
_d = documents.c


class Pretrain(Request, frozen=True):
    """Pretrain on files or, with no `paths`, on the project's text.

    The same request carries on a run that was stopped. The defaults are the project's encoder,
    a folder in the project, and a process for each GPU.
    """

    plan: Plan = Plan()
    paths: tuple[str, ...] = ()
    encoder: str = ""
    output: str = ""
    processes: int = 0

    @property
    def lane(self) -> str:
        return "pretrain"


@dataclass(frozen=True)
class Run:
    id: int
    request: Pretrain
    report: Report | None
    finished: bool
    created_at: float

    @property
    def encoder(self) -> str:
        """The finished encoder, as the project's setting names it."""
        return self.request.output or f"./encoders/pretrained-{self.id}"

    @property
    def checkpoints(self) -> str:
        return f"{self.encoder}-checkpoints"


def located(project: Project, encoder: str) -> str:
    """The name to load an encoder by."""
    folder = project.folder / encoder
    if not sharing.is_inside(encoder):
        return encoder
    sharing.fetch(project, folder)
    return str(folder)


def listing(project: Project) -> list[Run]:
    """The newest first."""
    with project.read() as connection:
        rows = connection.execute(select(runs).order_by(runs.c.id.desc())).all()
    return [
        Run(
            key,
            msgspec.json.decode(request, type=Pretrain),
            msgspec.json.decode(report, type=Report) if report else None,
            *rest,
        )
        for key, request, report, *rest in rows
    ]


def begin(project: Project, request: Pretrain) -> Run:
    """The unfinished run of this request, or else a new one. It may have other `processes`."""
    request = msgspec.structs.replace(request, processes=0)
    if earlier := [run for run in listing(project) if run.request == request and not run.finished]:
        return earlier[0]
    with project.write() as connection:
        connection.execute(insert(runs).values(request=encode(request), created_at=time.time()))
    return listing(project)[0]


def record(project: Project, run: Run, report: Report, finished: bool = False) -> None:
    if finished and not run.request.output:
        sharing.share(project, project.folder / run.encoder)
    with project.write() as connection:
        this = update(runs).where(runs.c.id == run.id)
        connection.execute(this.values(report=encode(report), finished=finished))


def use(project: Project, run: Run) -> None:
    """The next training builds on this run's encoder."""
    settings.change(project, encoder=run.encoder)


def texts(project: Project) -> Iterator[str]:
    """Every document but the test ones and the off-topic ones, in an order that mixes them."""
    is_off_topic = exists().where(kept_out.c.document_id == _d.id)
    wanted = select(_d.id).where(_d.split != "test", visible(documents), ~is_off_topic)
    with project.read() as connection:
        ids = connection.scalars(wanted.order_by(_d.digest)).all()
    for batch in batches(ids, 50):
        with project.read() as connection:
            found = connection.scalars(
                select(_d.text).where(_d.id.in_(batch)).order_by(_d.digest)
            ).all()
        yield from found


def held_out_papers(project: Project) -> set[str]:
    """The digest and the DOI of each test document."""
    with project.read() as connection:
        rows = connection.execute(select(_d.digest, _d.doi).where(_d.split == "test"))
        return {key.lower() for row in rows for key in row if key}
