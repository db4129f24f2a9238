"""Counts and listings of what a project holds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, Select, func, select

from db import models, sentences, settings, tables
from db.project import Project
from db.revisions import by_id
from db.sentences import StoredSentence
from db.tables import documents, revisions, visible
from matsci.annotations import Labels
from matsci.documents import SPLITS, Split

_s = tables.sentences.c
_d = documents.c
FIRST_TRAINING_AFTER = 3

_HAS_GOLD = _s.gold.is_not(None)
_t = tables.tallies.c
_TALLIES = (
    select(_t.split, _t.state, _t.has_gold, func.sum(_t.sentences).label("sentences"))
    .where(_t.state != "retired", visible(tables.tallies))
    .group_by(_t.split, _t.state, _t.has_gold)
)


@dataclass(frozen=True)
class Progress:
    """`labelled` counts sentences with gold labels, and `ranking` follows the queue's order."""

    sentences: int
    labelled: int
    mine: int
    flagged: int
    conflicts: int
    junk: int
    aside: int
    model: int | None
    ranking: int
    until_retrain: int


@dataclass(frozen=True)
class SplitCounts:
    documents: int
    sentences: int
    labelled: int


@dataclass(frozen=True)
class DocumentSummary:
    id: int
    name: str
    title: str
    doi: str
    split: Split
    source: str
    sentences: int
    labelled: int


def progress(project: Project, curator: str = "") -> Progress:
    states: Counter[str] = Counter()
    labelled = 0
    own = (revisions.c.curator == curator, revisions.c.origin == "editor")
    mine = select(func.count()).where(*own, revisions.c.status == "done")
    with project.read() as connection:
        for _, state, has_gold, count in connection.execute(_TALLIES):
            states[state] += count
            labelled += count * has_gold
        serving = models.serving_in(connection)
        return Progress(
            sentences=states.total(),
            labelled=labelled,
            mine=connection.scalar(mine) or 0,
            flagged=states["unsure"],
            conflicts=states["conflict"],
            junk=states["junk"],
            aside=states["aside"],
            model=serving.id if serving else None,
            ranking=settings.count(connection, "ranked"),
            until_retrain=until_retrain(connection),
        )


def until_retrain(connection: Connection) -> int:
    """How many more corrections the next training waits for. The first one comes early."""
    wanted = settings.current(connection).retrain_every
    if not connection.scalar(
        select(tables.models.c.id).where(tables.models.c.sentences > 0).limit(1)
    ):
        wanted = min(wanted, FIRST_TRAINING_AFTER)
    return max(wanted - models.changes_since_training(connection), 0)


def has_training_data(connection: Connection) -> bool:
    tallies = connection.execute(_TALLIES).all()
    return any(row.split == "train" and row.has_gold and row.sentences for row in tallies)


def is_empty(project: Project) -> bool:
    with project.read() as connection:
        return connection.scalar(select(_d.id).where(visible(documents)).limit(1)) is None


def by_split(project: Project) -> dict[Split, SplitCounts]:
    papers = select(_d.split, func.count()).where(visible(documents))
    with project.read() as connection:
        held = connection.execute(papers.group_by(_d.import_id, _d.split)).all()
        tallies = connection.execute(_TALLIES).all()
    return {
        split: SplitCounts(
            sum(count for own, count in held if own == split),
            sum(row.sentences for row in tallies if row.split == split),
            sum(row.sentences for row in tallies if row.split == split and row.has_gold),
        )
        for split in SPLITS
    }


def find_documents(
    project: Project, words: str = "", offset: int = 0, count: int = 50, done: bool = False
) -> tuple[list[DocumentSummary], int]:
    """One page of the documents whose name, title or DOI holds the words, and how many do.

    With `done`, they must also have a sentence that is done.
    """
    matches = [visible(documents)]
    if done:
        matches.append(_d.id.in_(select(_s.document_id).where(_s.state == "done")))
    if words:
        name, title, doi = (
            c.icontains(words, autoescape=True) for c in (_d.name, _d.title, _d.doi)
        )
        matches.append(name | title | doi)
    own = select(func.count()).where(_s.document_id == _d.id, sentences.LIVE)
    query = select(
        *(_d.id, _d.name, _d.title, _d.doi, _d.split, _d.source),
        own.scalar_subquery(),
        own.where(_HAS_GOLD).scalar_subquery(),
    )
    with project.read() as connection:
        rows = connection.execute(query.where(*matches).order_by(_d.id).offset(offset).limit(count))
        total = connection.scalar(select(func.count()).select_from(documents).where(*matches))
        return [DocumentSummary(*row) for row in rows], total or 0


def sentences_of(project: Project, document: int) -> list[StoredSentence]:
    with project.read() as connection:
        return sentences.matching(connection, _s.document_id == document, visible(tables.sentences))


def settled_labels(project: Project, shown: Sequence[StoredSentence]) -> dict[int, Labels]:
    """Each sentence's gold, or no labels. A first opinion stays hidden until there is a second."""
    with project.read() as connection:
        gold = by_id(
            connection, [each.gold for each in shown if each.gold and each.state != "twice"]
        )
    return {each.id: gold[each.gold].labels if each.gold in gold else Labels() for each in shown}


def sentence_at(project: Project, document: str, offset: int) -> int | None:
    """The id of the sentence at an offset in the document of this name."""
    with project.read() as connection:
        return connection.scalar(_at(document, offset))


def awaits_second_opinion(project: Project, document: str, offset: int) -> bool:
    with project.read() as connection:
        return connection.scalar(_at(document, offset).where(_s.state + "" == "twice")) is not None


def section_titles(project: Project, count: int = 40) -> list[str]:
    """The commonest section titles among the latest sentences."""
    latest = select(_s.section).where(visible(tables.sentences)).order_by(_s.id.desc())
    title = latest.limit(50_000).subquery().c.section
    query = select(title).where(title != "").group_by(title).order_by(func.count().desc())
    with project.read() as connection:
        return list(connection.scalars(query.limit(count)))


def curators(project: Project) -> list[str]:
    """Everybody who has labelled, here or in an imported file."""
    query = select(revisions.c.curator).where(revisions.c.curator != "").distinct()
    with project.read() as connection:
        return sorted(connection.scalars(query))


def _at(document: str, offset: int) -> Select[int]:
    here = (_d.name == document, _s.start <= offset, offset < _s.end, sentences.LIVE)
    return select(_s.id).join(documents).where(*here)
