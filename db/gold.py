"""The gold labels: as sentences for the models, and as documents for export."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import BindParameter, ColumnElement, Connection, bindparam, exists, func, select

from db import revisions, schemas, sentences, settings, suggestions, tables
from db.project import Project, batches
from matsci.annotations import Labels, Range
from matsci.documents import Annotation, Document, Section, Sentence, Split
from matsci.gold import combine, distribute, with_anchors
from matsci.revisions import Revision, agree, resolve

STATUSES = ("checked", "unsure", "conflict", "suggested")

_d = tables.documents.c
_s = tables.sentences.c
_IDS: BindParameter[list[int]] = bindparam("ids", expanding=True)
_UNCHECKED = ("open", "aside")
_CHARS_PER_LOT = 500_000
_SECTIONS = msgspec.json.Decoder(tuple[Section, ...])
_PLACES = (
    select(_s.document_id, _s.id, _s.start, _s.end, _s.state, _s.gold)
    .where(sentences.LIVE, _s.document_id.in_(_IDS))
    .order_by(_s.document_id, _s.start)
)
_PAPERS = (
    select(_d.id, _d.name, _d.text, _d.meta, _d.split, _d.sections)
    .where(_d.id.in_(_IDS))
    .order_by(_d.id)
)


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

    def takes(self, revision: Revision) -> bool:
        return (
            revision.status != "junk"
            and (not self.curators or revision.curator in self.curators)
            and (self.since is None or revision.created_at >= self.since)
            and (self.until is None or revision.created_at < self.until)
        )


class _Place(NamedTuple):
    id: int
    bounds: Range
    state: str
    gold: str | None


def snapshot(project: Project, splits: Sequence[Split]) -> Snapshot:
    found: dict[Split, list[Sentence]] = {split: [] for split in splits}
    behind: dict[Split, list[str]] = {split: [] for split in splits}
    has_gold = exists().where(_s.document_id == _d.id, _s.gold.is_not(None))
    with project.read() as connection:
        for papers, places in _lots(connection, _d.split.in_(splits), has_gold):
            said = _gold_of(connection, [place for own in places.values() for place in own])
            for key, name, text, _, split, _ in papers:
                found[split] += _training_sentences(name, text, places[key], said)
                behind[split] += [place.gold for place in places[key] if place.gold]
        return Snapshot(
            found,
            behind,
            schemas.history(connection).version,
            settings.count(connection, "changes"),
            connection.scalar(select(func.max(tables.revisions.c.number))) or 0,
        )


def documents(
    project: Project, selection: Selection, notes: Counter[str], ids: Collection[int] | None = None
) -> Iterator[Document]:
    """The selected documents, from one snapshot. What is held back is counted in `notes`."""
    wanted: list[ColumnElement[bool]] = [_d.split.in_(selection.splits)] if selection.splits else []
    wanted += [] if ids is None else [_d.id.in_(ids)]
    with project.read() as connection:
        everything = select(func.count()).where(tables.visible(tables.documents), *wanted)
        left_out = connection.scalar(everything) or 0
        if not selection.include_unlabelled and "suggested" not in selection.statuses:
            # The concatenation keeps SQLite on the index of documents.
            touched = _s.gold.is_not(None) | (_s.state + "").in_(("unsure", "conflict"))
            wanted.append(exists().where(_s.document_id == _d.id, touched))
        for papers, places in _lots(connection, *wanted):
            every_place = [place for own in places.values() for place in own]
            said, disputed = _selected(connection, every_place, selection, notes)
            offered: Mapping[int, suggestions.Suggestion] = {}
            if "suggested" in selection.statuses:
                unchecked = [p.id for p in every_place if p.state in _UNCHECKED and not p.gold]
                offered = suggestions.latest(connection, unchecked)
            for key, name, text, meta, split, sections in papers:
                own = places[key]
                found = [_checked(own, said, notes)]
                found += _opinions(own, disputed, notes) if disputed else ()
                found += [_suggested(own, offered)] if offered else ()
                annotations = tuple(filter(None, found))
                if annotations or selection.include_unlabelled:
                    left_out -= 1
                    bounds = tuple(place.bounds for place in own)
                    about, marks = msgspec.json.decode(meta), _SECTIONS.decode(sections)
                    yield Document(name, text, annotations, about, split, bounds, marks)
    if left_out:
        notes["documents left out, with none of the labels asked for"] += left_out


def _lots(
    connection: Connection, *conditions: ColumnElement[bool]
) -> Iterator[tuple[Sequence[Any], dict[int, list[_Place]]]]:
    """A few documents at a time, with their sentences by document."""
    sizes = select(_d.id, func.length(_d.text)).where(tables.visible(tables.documents), *conditions)
    last = 0
    while page := connection.execute(sizes.where(_d.id > last).order_by(_d.id).limit(500)).all():
        last = page[-1][0]
        per_lot = _CHARS_PER_LOT * len(page) // sum(size for _, size in page) + 1
        for ids in batches([key for key, _ in page], per_lot):
            places = defaultdict(list)
            rows = connection.execute(_PLACES, {"ids": ids}).all()
            for document, key, start, end, state, gold in rows:
                places[document].append(_Place(key, (start, end), state, gold))
            yield connection.execute(_PAPERS, {"ids": ids}).all(), places


def _gold_of(connection: Connection, places: Sequence[_Place]) -> dict[int, Revision]:
    found = revisions.by_id(connection, [place.gold for place in places if place.gold])
    return {revision.sentence: revision for revision in found.values()}


def _training_sentences(
    name: str, text: str, places: Sequence[_Place], said: Mapping[int, Revision]
) -> Iterator[Sentence]:
    labels = combine([(each.bounds, said[each.id].labels) for each in places if each.id in said])
    shares = distribute(labels, [each.bounds for each in places])
    for position, (place, share) in enumerate(zip(places, shares, strict=True)):
        if gold := said.get(place.id):
            start, end = place.bounds
            own = Labels(share.spans) if gold.labels.relations is None else share
            yield Sentence(name, position, start, text[start:end], own, gold.coverage, gold.unknown)


def _selected(
    connection: Connection, places: Sequence[_Place], selection: Selection, notes: Counter[str]
) -> tuple[dict[int, Revision], dict[int, list[Revision]]]:
    """The revision that speaks for each sentence, and the opinions on those in conflict."""
    statuses = selection.statuses
    gold = _gold_of(connection, places) if "checked" in statuses else {}
    said = {sentence: each for sentence, each in gold.items() if selection.takes(each)}
    # The gold may be one of several equal opinions, and a filter can ask for any of them.
    others = {
        place.id: place.state
        for place in places
        if place.state in ("unsure", "conflict") or (place.id in gold and place.id not in said)
    }
    disputed = {}
    for sentence, history in revisions.histories(connection, others).items():
        opinions = list(filter(selection.takes, resolve(history).opinions))
        state = others[sentence]
        if not opinions:
            continue
        if state == "unsure" and state not in statuses:
            notes["sentences flagged as unsure left out"] += 1
        elif state != "conflict" or _speak_as_one(opinions, selection):
            said[sentence] = opinions[-1]
        elif state in statuses:
            disputed[sentence] = opinions
        else:
            notes["sentences in conflict left out: settle them, or export one curator"] += 1
    today = schemas.history(connection).schema.coverage.spans
    if outdated := sum(each.coverage.spans != today for each in said.values()):
        notes["sentences checked before some span types were added"] += outdated
    return said, disputed


def _speak_as_one(opinions: Sequence[Revision], selection: Selection) -> bool:
    """Whether the curators asked for by name agree, whatever the others say."""
    named = bool(selection.curators) and "checked" in selection.statuses
    return named and all(agree(opinions[-1], each) for each in opinions)


def _checked(
    places: Sequence[_Place], said: Mapping[int, Revision], notes: Counter[str]
) -> Annotation | None:
    checked = [(place.bounds, said[place.id]) for place in places if place.id in said]
    if not checked:
        return None
    labels = combine([(bounds, revision.labels) for bounds, revision in checked])
    silent = sum(revision.labels.relations is None for _, revision in checked)
    if silent and labels.relations is not None:
        notes["sentences whose relations nobody has checked, in documents with relations"] += silent
    curators = {revision.curator for _, revision in checked}
    unknown: list[Range] = []
    for place in places:
        unknown += said[place.id].unknown if place.id in said else [place.bounds]
    annotator = curators.pop() if len(curators) == 1 else ""
    # Only an unchecked sentence can hold the far end of a relation and not list it.
    return Annotation(with_anchors(labels) if unknown else labels, annotator, tuple(unknown))


def _opinions(
    places: Sequence[_Place], disputed: Mapping[int, Sequence[Revision]], notes: Counter[str]
) -> list[Annotation | None]:
    """One annotation for each curator, of just the sentences that are in conflict."""
    voices: defaultdict[tuple[str, int], dict[int, Revision]] = defaultdict(dict)
    for place in places:
        turns: Counter[str] = Counter()  # Opinions imported without a name share the empty one.
        for opinion in disputed.get(place.id, ()):
            turns[opinion.curator] += 1
            voices[opinion.curator, turns[opinion.curator]][place.id] = opinion
    return [_checked(places, said, notes) for said in voices.values()]


def _suggested(
    places: Sequence[_Place], offered: Mapping[int, suggestions.Suggestion]
) -> Annotation | None:
    parts = [(place.bounds, offered[place.id].labels) for place in places if place.id in offered]
    if not parts:
        return None
    labels = combine(parts)
    spans = set(labels.spans)
    if labels.relations:
        links = tuple(link for link in labels.relations if {link.head, link.tail} <= spans)
        labels = replace(labels, relations=links)
    rest = tuple(place.bounds for place in places if place.id not in offered)
    return Annotation(labels, unknown=rest, suggested=True)
