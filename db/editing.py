"""Everything the editor shows for a sentence."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import Connection, select

from db import context, revisions, schemas, sentences, suggestions, tables, terms
from db.accounts import Curator
from db.context import Neighbour
from db.project import Project
from db.sentences import StoredSentence
from db.suggestions import Suggestion
from matsci.annotations import Labels, Span
from matsci.revisions import Outcome, Revision, Status
from matsci.terms import Term, apply_terms, corrections

Origin = Literal["saved", "suggested", "blank"]

_UNAIDED = "No suggestions here on purpose: a few sentences are labelled unaided, as a fair check"


@dataclass(frozen=True)
class Paper:
    id: int
    name: str
    title: str
    doi: str


@dataclass(frozen=True)
class Item:
    """A sentence to label. `parent` is the revision that it opens with, if any.

    `reworked` says that terms changed the spans after the model chose their relations.
    """

    sentence: StoredSentence
    paper: Paper
    labels: Labels
    origin: Origin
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
        return [_item(connection, curator.name, sentence, review, unsaved) for sentence in chosen]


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
        # The empty string keeps the planner walking back from the newest revision.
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
    curator: str,
    sentence: StoredSentence,
    review: bool,
    unsaved: Sequence[Term],
) -> Item:
    outcome = revisions.outcome(connection, sentence.id)
    base = _starting_point(outcome, curator, sentence, review)
    opinions = outcome.opinions if review and outcome.state in ("conflict", "unsure") else ()
    is_blind = base is None and bool(outcome.opinions)
    origin = _origin(connection, sentence, base)

    suggestion, labels = Suggestion(), base.labels if base else Labels()
    if origin == "suggested":
        suggestion = suggestions.latest(connection, [sentence.id]).get(sentence.id, suggestion)
        # Terms come from corrections, so they could give another curator's opinion away.
        known = (
            [] if is_blind else terms.for_text(connection, sentence.text, suggestion.last_revision)
        )
        offered = apply_terms(sentence.text, sentence.start, suggestion.labels, [*known, *unsaved])
        labels = _filled(base, offered) if base else offered

    around = context.surroundings(connection, curator, sentence, [labels, *_labels_of(opinions)])
    # A neighbour saved after the first opinion repeats that opinion's links into it.
    since = outcome.opinions[0].created_at if is_blind else float("inf")
    linking = [each for each in around if (each.checked_at or 0) < since]
    join = context.with_links if base else context.with_suggested_links
    labels = join(sentence, labels, linking)
    opinions = tuple(
        replace(each, labels=context.with_links(sentence, each.labels, linking))
        for each in opinions
    )
    before, after = context.on_screen(sentence, around, [labels, *_labels_of(opinions)])
    return Item(
        sentence=sentence,
        paper=_paper(connection, sentence.document_id),
        labels=labels,
        origin=origin,
        reason=_UNAIDED if origin == "blank" else sentence.reason,
        schema=schemas.history(connection).version,
        before=before,
        after=after,
        parent=base.id if base else None,
        note=base.note if base else "",
        model=suggestion.model,
        reworked=origin == "suggested" and set(labels.spans) != set(suggestion.labels.spans),
        opinions=opinions,
    )


def _starting_point(
    outcome: Outcome, curator: str, sentence: StoredSentence, review: bool
) -> Revision | None:
    """The revision that this curator edits. None asks for an opinion of their own."""
    if not outcome.opinions:
        return None
    if review and sentence.state != "twice":
        return outcome.opinions[-1]
    if sentence.state == "twice" or (len(outcome.opinions) > 1 and not outcome.gold):
        return next((each for each in outcome.opinions if each.curator == curator), None)
    return outcome.gold or outcome.opinions[-1]


def _origin(connection: Connection, sentence: StoredSentence, base: Revision | None) -> Origin:
    if base and not base.unknown:
        return "saved"
    return "blank" if context.is_unaided(connection, sentence) else "suggested"


def _filled(base: Revision, offered: Labels) -> Labels:
    """A partly checked sentence's labels, with suggestions in the stretches still unknown."""

    def is_open(span: Span) -> bool:
        taken = any(span.overlaps(own.start, own.end) for own in base.labels.spans)
        return not taken and any(span.within(*stretch) for stretch in base.unknown)

    links = (link for link in offered.relations or () if is_open(link.head) and is_open(link.tail))
    spans = sorted((*base.labels.spans, *filter(is_open, offered.spans)))
    return Labels(tuple(spans), (*(base.labels.relations or ()), *links))


def _paper(connection: Connection, document: int) -> Paper:
    paper = tables.documents.c
    about = select(paper.id, paper.name, paper.title, paper.doi).where(paper.id == document)
    return Paper(*connection.execute(about).one())


def _labels_of(opinions: Sequence[Revision]) -> list[Labels]:
    return [each.labels for each in opinions]
