"""The gold labels: as sentences for the models, and as documents for export."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec
from sqlalchemy import Connection, Row, exists, func, select

from db import revisions, schemas, sentences, settings, suggestions, tables
from db.project import Project, batches
from db.sentences import StoredSentence
from matsci.annotations import Labels, Range
from matsci.documents import Annotation, Document, Section, Sentence, Split
from matsci.gold import combine, distribute, with_anchors
from matsci.revisions import Revision, resolve

STATUSES = ("checked", "unsure", "suggested")

_d = tables.documents.c
_s = tables.sentences.c


@dataclass(frozen=True)
class Snapshot:
    """The gold at one moment. `revisions` are the ids of the revisions behind `sentences`."""

    sentences: dict[Split, list[Sentence]]
    revisions: dict[Split, list[str]]
    schema: int
    changes: int
    last_revision: int


@dataclass(frozen=True)
class Selection:
    """What to export. `statuses` are from STATUSES, and times are seconds since 1970."""

    splits: tuple[Split, ...] = ()
    statuses: tuple[str, ...] = ("checked",)
    curators: tuple[str, ...] = ()
    since: float | None = None
    until: float | None = None
    include_unlabelled: bool = False


def snapshot(project: Project, splits: Sequence[Split]) -> Snapshot:
    found: dict[Split, list[Sentence]] = {split: [] for split in splits}
    behind: dict[Split, list[str]] = {split: [] for split in splits}
    with project.read() as connection:
        query = select(_d.id, _d.name, _d.split).where(_d.split.in_(splits), _has_gold())
        for papers in batches(connection.execute(query.order_by(_d.id)).all()):
            rows = sentences.by_document(connection, [paper.id for paper in papers])
            said = _gold_of(connection, [each for group in rows.values() for each in group])
            for document, name, split in papers:
                found[split] += _training_sentences(name, rows[document], said)
                behind[split] += [said[each.id].id for each in rows[document] if each.id in said]
        return Snapshot(
            found,
            behind,
            schemas.history(connection).version,
            settings.count(connection, "changes"),
            connection.scalar(select(func.max(tables.revisions.c.number))) or 0,
        )


def documents(project: Project, selection: Selection, notes: Counter[str]) -> Iterator[Document]:
    """The selected documents, from one snapshot. What is held back is counted in `notes`."""
    query = select(tables.documents).where(tables.visible(tables.documents)).order_by(_d.id)
    if selection.splits:
        query = query.where(_d.split.in_(selection.splits))
    if not selection.include_unlabelled and "suggested" not in selection.statuses:
        touched = _s.gold.is_not(None) | (_s.state + "").in_(("unsure", "conflict"))
        query = query.where(exists().where(_s.document_id == _d.id, touched))
    with project.read() as connection:
        today = schemas.history(connection).schema.coverage
        for papers in connection.execute(query).partitions(200):
            rows = sentences.by_document(connection, [paper.id for paper in papers])
            everything = [each for group in rows.values() for each in group]
            said = _selected(connection, everything, selection, notes)
            for each in said.values():
                if each.coverage.spans != today.spans:
                    notes["sentences were checked before some span types were added"] += 1
            offered: dict[int, suggestions.Suggestion] = {}
            if "suggested" in selection.statuses:
                unchecked = [each.id for each in everything if each.state == "open" and not each.gold]
                offered = suggestions.latest(connection, unchecked)
            for paper in papers:
                annotations = _annotations(rows[paper.id], said, offered)
                if annotations or selection.include_unlabelled:
                    yield _document(paper, rows[paper.id], annotations)


def _has_gold() -> Any:
    has_gold = exists().where(_s.document_id == _d.id, _s.gold.is_not(None))
    return has_gold & tables.visible(tables.documents)


def _gold_of(connection: Connection, rows: Sequence[StoredSentence]) -> dict[int, Revision]:
    found = revisions.by_id(connection, [each.gold for each in rows if each.gold])
    return {revision.sentence: revision for revision in found.values()}


def _training_sentences(
    name: str, rows: Sequence[StoredSentence], said: dict[int, Revision]
) -> Iterator[Sentence]:
    labels = combine([(each.bounds, said[each.id].labels) for each in rows if each.id in said])
    shares = distribute(labels, [each.bounds for each in rows])
    for position, (each, share) in enumerate(zip(rows, shares, strict=True)):
        if gold := said.get(each.id):
            own = Labels(share.spans) if gold.labels.relations is None else share
            yield Sentence(name, position, each.start, each.text, own, gold.coverage, gold.unknown)


def _selected(
    connection: Connection,
    rows: Sequence[StoredSentence],
    selection: Selection,
    notes: Counter[str],
) -> dict[int, Revision]:
    """The revision that speaks for each sentence under this selection."""
    checked = [each for each in rows if each.gold and "checked" in selection.statuses]
    unsure = [each for each in rows if each.state == "unsure"]
    notes.update("sentences in unsettled conflict left out" for e in rows if e.state == "conflict")
    if "unsure" not in selection.statuses:
        notes.update("sentences flagged as unsure left out" for _ in unsure)
        unsure = []
    # The gold may be one of several equal opinions, and a filter can ask for any of them.
    by_opinion = [*checked, *unsure] if selection.curators else unsure
    candidates = [] if selection.curators else list(_gold_of(connection, checked).values())
    for history in revisions.histories(connection, [each.id for each in by_opinion]).values():
        candidates += resolve(history).opinions
    return {
        each.sentence: each
        for each in candidates
        if (not selection.curators or each.curator in selection.curators)
        and (selection.since is None or each.created_at >= selection.since)
        and (selection.until is None or each.created_at < selection.until)
    }


def _annotations(
    rows: Sequence[StoredSentence],
    said: dict[int, Revision],
    offered: dict[int, suggestions.Suggestion],
) -> tuple[Annotation, ...]:
    annotations = []
    if checked := [(each.bounds, said[each.id]) for each in rows if each.id in said]:
        labels = combine([(bounds, revision.labels) for bounds, revision in checked])
        curators = {revision.curator for _, revision in checked}
        unknown: list[Range] = []
        for each in rows:
            unknown += said[each.id].unknown if each.id in said else [each.bounds]
        annotator = curators.pop() if len(curators) == 1 else ""
        annotations.append(Annotation(with_anchors(labels), annotator, tuple(unknown)))
    if parts := [(each.bounds, offered[each.id].labels) for each in rows if each.id in offered]:
        labels = combine(parts)
        spans = set(labels.spans)
        if labels.relations:
            links = tuple(link for link in labels.relations if {link.head, link.tail} <= spans)
            labels = replace(labels, relations=links)
        rest = tuple(each.bounds for each in rows if each.id not in offered)
        annotations.append(Annotation(labels, unknown=rest, suggested=True))
    return tuple(annotations)


def _document(
    paper: Row[*tuple[Any, ...]],
    rows: Sequence[StoredSentence],
    annotations: tuple[Annotation, ...],
) -> Document:
    return Document(
        name=paper.name,
        text=paper.text,
        annotations=annotations,
        meta=msgspec.json.decode(paper.meta),
        split=paper.split,
        sentences=tuple(each.bounds for each in rows),
        sections=msgspec.json.decode(paper.sections, type=tuple[Section, ...]),
    )
