"""Everything the editor shows for a sentence."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, select

from db import revisions, schemas, sentences, settings, suggestions, tables, terms
from db.accounts import Curator
from db.project import Project
from db.sentences import StoredSentence
from matsci.annotations import Labels, Span
from matsci.gold import combine
from matsci.revisions import Outcome, Revision, Status, resolve
from matsci.terms import Term, apply_terms, corrections

_CONTEXT = 2
_UNAIDED = "Shown without suggestions, to check the model and the curators against each other"


@dataclass(frozen=True)
class Paper:
    id: int
    name: str
    title: str
    doi: str


@dataclass(frozen=True)
class Neighbour:
    sentence: StoredSentence
    labels: Labels
    checked: bool


@dataclass(frozen=True)
class Item:
    """`reworked` says that terms changed the spans after the model chose their relations."""

    sentence: StoredSentence
    paper: Paper
    labels: Labels
    origin: Literal["saved", "suggested", "blank"]
    reason: str
    schema: int
    before: tuple[Neighbour, ...]
    after: tuple[Neighbour, ...]
    parent: str | None = None
    note: str = ""
    model: int | None = None
    reworked: bool = False
    opinions: tuple[Revision, ...] = ()


@dataclass(frozen=True)
class Draft:
    """The unsaved state of the open sentence."""

    sentence: int
    labels: Labels
    shown: Labels


@dataclass(frozen=True)
class RecentSave:
    sentence: int
    text: str
    status: Status
    at: float


def items(
    project: Project,
    curator: Curator,
    chosen: Sequence[StoredSentence],
    review: bool = False,
    draft: Draft | None = None,
) -> list[Item]:
    with project.read() as connection:
        unsaved: list[Term] = []
        if draft:
            open_now = sentences.get(connection, draft.sentence)
            unsaved = corrections(open_now.text, open_now.start, draft.shown, draft.labels)
        return [_item(connection, curator, sentence, review, unsaved) for sentence in chosen]


def find(project: Project, sentence: int) -> StoredSentence:
    """The sentence, or the one that has taken its place."""
    with project.read() as connection:
        found = sentences.get(connection, sentence)
        return sentences.overlapping(connection, found.document_id, found.bounds)[0]


def recent(project: Project, curator: Curator, count: int = 30) -> list[RecentSave]:
    said, place = tables.revisions.c, tables.sentences.c
    query = (
        select(said.sentence_id, place.text, said.status, said.created_at)
        .join(tables.sentences, place.id == said.sentence_id)
        .where(said.curator + "" == curator.name, said.origin == "editor", sentences.LIVE)
        .order_by(said.number.desc())
        .limit(count * 2)
    )
    latest: dict[int, RecentSave] = {}
    with project.read() as connection:
        for row in connection.execute(query):
            latest.setdefault(row.sentence_id, RecentSave(*row))
    return list(latest.values())[:count]


def likely_relations(project: Project, sample: int = 500) -> dict[str, dict[str, list[str]]]:
    """For each pair of span types, the relation types that join it in the gold, commonest first."""
    place = tables.sentences.c
    query = select(place.gold).where(place.state == "done", tables.visible(tables.sentences))
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    with project.read() as connection:
        for gold in revisions.by_id(connection, connection.scalars(query.limit(sample))).values():
            for link in gold.labels.relations or ():
                counts[link.head.label][link.tail.label][link.label] += 1
    return {
        head: {tail: [name for name, _ in seen.most_common()] for tail, seen in tails.items()}
        for head, tails in counts.items()
    }


def _item(
    connection: Connection,
    curator: Curator,
    sentence: StoredSentence,
    review: bool,
    unsaved: Sequence[Term],
) -> Item:
    history = revisions.histories(connection, [sentence.id])[sentence.id]
    outcome = resolve(history)
    base = _starting_point(outcome, curator, sentence, review)
    before, after = sentences.around(connection, sentence, _CONTEXT)
    near = _neighbours(connection, curator, [*before, *after])
    origin: Literal["saved", "suggested", "blank"] = "saved"
    suggestion, labels = suggestions.Suggestion(), base.labels if base else Labels()
    if base is None and _is_unaided(connection, sentence):
        origin = "blank"
    elif base is None or base.unknown:
        origin = "saved" if base else "suggested"
        suggestion = suggestions.latest(connection, [sentence.id]).get(sentence.id, suggestion)
        known = terms.for_text(connection, sentence.text, suggestion.last_revision)
        if sentence.state == "twice":
            known = []  # They would give the first opinion away.
        offered = apply_terms(sentence.text, sentence.start, suggestion.labels, [*known, *unsaved])
        labels = _filled(base, offered, sentence) if base else offered
    reworked = origin == "suggested" and labels.spans != suggestion.labels.spans
    links = _links_from_elsewhere(connection, sentence) if sentence.state != "twice" else []
    labels = _joined(sentence, labels, near, links, saved=base is not None)
    near += _neighbours(connection, curator, _anchor_homes(connection, sentence, labels, near))
    near.sort(key=lambda neighbour: neighbour.sentence.start)
    paper = tables.documents.c
    about = select(paper.id, paper.name, paper.title, paper.doi)
    disputed = outcome.state in ("conflict", "unsure") and curator.may("reviewer")
    return Item(
        sentence=sentence,
        paper=Paper(*connection.execute(about.where(paper.id == sentence.document_id)).one()),
        labels=labels,
        origin=origin,
        reason=_UNAIDED if origin == "blank" else sentence.reason,
        schema=schemas.history(connection).version,
        before=tuple(each for each in near if each.sentence.start < sentence.start),
        after=tuple(each for each in near if each.sentence.start > sentence.start),
        parent=base.id if base else None,
        note=base.note if base else "",
        model=suggestion.model,
        reworked=reworked,
        opinions=outcome.opinions if disputed else (),
    )


def _starting_point(
    outcome: Outcome, curator: Curator, sentence: StoredSentence, review: bool
) -> Revision | None:
    """The revision that this curator edits. None asks for an opinion of their own."""
    if not outcome.opinions:
        return None
    if review:
        return outcome.opinions[-1]
    if sentence.state == "twice" or len(outcome.opinions) > 1 and not outcome.gold:
        return next((each for each in outcome.opinions if each.curator == curator.name), None)
    return outcome.gold or outcome.opinions[-1]


def _is_unaided(connection: Connection, sentence: StoredSentence) -> bool:
    share = settings.current(connection).unaided_share
    return sentence.split != "train" and revisions.lottery(sentence.draw, 2) < share


def _filled(base: Revision, offered: Labels, sentence: StoredSentence) -> Labels:
    """A partly checked sentence's labels, with suggestions in the stretches still unknown."""

    def is_open(span: Span) -> bool:
        taken = any(span.overlaps(own.start, own.end) for own in base.labels.spans)
        return not taken and any(span.within(*stretch) for stretch in base.unknown)

    links = (link for link in offered.relations or () if is_open(link.head) and is_open(link.tail))
    spans = sorted((*base.labels.spans, *filter(is_open, offered.spans)))
    return Labels(tuple(spans), (*(base.labels.relations or ()), *links))


def _neighbours(
    connection: Connection, curator: Curator, around: Sequence[StoredSentence]
) -> list[Neighbour]:
    gold = revisions.by_id(connection, [each.gold for each in around if each.gold])
    offered = suggestions.latest(connection, [each.id for each in around if not each.gold])
    found = []
    for each in around:
        said = gold.get(each.gold or "")
        if said and (each.state != "twice" or said.curator == curator.name):
            found.append(Neighbour(each, said.labels, checked=True))
        elif each.id in offered and not _is_unaided(connection, each):
            found.append(Neighbour(each, offered[each.id].labels, checked=False))
        else:
            found.append(Neighbour(each, Labels(), checked=False))
    return found


def _links_from_elsewhere(connection: Connection, sentence: StoredSentence) -> list[Neighbour]:
    """The checked sentences of the paper that hold a relation into this one, or into which
    this one may hold a relation."""
    place = tables.sentences.c
    checked = sentences.matching(
        connection,
        place.document_id == sentence.document_id,
        place.gold.is_not(None),
        place.id != sentence.id,
    )
    gold = revisions.by_id(connection, [each.gold for each in checked if each.gold])
    return [Neighbour(each, gold[each.gold].labels, True) for each in checked if each.gold]


def _joined(
    sentence: StoredSentence,
    labels: Labels,
    near: Sequence[Neighbour],
    checked: Sequence[Neighbour],
    saved: bool,
) -> Labels:
    """The labels with the relations that cross to other sentences, as these now stand."""
    if not saved:
        # A suggested link is shown only when its far end is on screen, in an earlier sentence
        # or a checked one. A span that a curator has linked to is suggested in any case.
        ends = {s for n in near if n.checked or n.sentence.start < sentence.start for s in n.labels.spans}
        ends.update(labels.spans)
        links = tuple(each for each in labels.relations or () if {each.head, each.tail} <= ends)
        linked = {
            end
            for other in checked
            for link in other.labels.relations or ()
            for end in (link.head, link.tail)
            if end.within(*sentence.bounds)
            and not any(end.overlaps(span.start, span.end) for span in labels.spans)
        }
        labels = Labels(tuple(sorted((*labels.spans, *linked))), links)
    parts = [(each.sentence.bounds, each.labels) for each in checked]
    joined = combine(sorted([*parts, (sentence.bounds, labels)], key=lambda part: part[0]))
    return joined.inside(*sentence.bounds)


def _anchor_homes(
    connection: Connection, sentence: StoredSentence, labels: Labels, near: Sequence[Neighbour]
) -> list[StoredSentence]:
    shown = [sentence, *(each.sentence for each in near)]
    homes = {
        home.id: home
        for link in labels.relations or ()
        for end in (link.head, link.tail)
        if not any(end.within(*each.bounds) for each in shown)
        for home in sentences.overlapping(connection, sentence.document_id, (end.start, end.end))
    }
    return list(homes.values())
