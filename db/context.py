"""The sentences around an open one, and the relations that cross to them."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from db import revisions, sentences, settings, suggestions
from db.sentences import StoredSentence
from matsci.annotations import Labels, Relation, Span
from matsci.gold import combine

_SHOWN = 2
# A curator links only to what is shown, but splits can push such a sentence further off.
_SEARCHED = 5


@dataclass(frozen=True)
class Neighbour:
    """`checked_at` is None where the labels are only suggestions."""

    sentence: StoredSentence
    labels: Labels
    checked_at: float | None = None

    @property
    def checked(self) -> bool:
        return self.checked_at is not None

    def is_linkable_from(self, sentence: StoredSentence) -> bool:
        """A link between two unchecked sentences is suggested once, in the later one."""
        return self.checked or self.sentence.start < sentence.start


def is_unaided(connection: Connection, sentence: StoredSentence) -> bool:
    """Whether this is one of the dev and test sentences that are shown without suggestions."""
    if sentence.split == "train":
        return False
    return revisions.lottery(sentence.draw, 2) < settings.current(connection).unaided_share


def surroundings(
    connection: Connection, curator: str, sentence: StoredSentence, labelled: Sequence[Labels]
) -> list[Neighbour]:
    """The nearby sentences, and any others that the labels link to, in reading order."""
    before, after = sentences.around(connection, sentence, _SEARCHED)
    found = [*before, *after]
    for end in (end for labels in labelled for end in _ends(labels)):
        if not any(end.within(*each.bounds) for each in (sentence, *found)):
            homes = sentences.overlapping(connection, sentence.document_id, (end.start, end.end))
            found += [home for home in homes if home not in (sentence, *found)]
    gold = revisions.by_id(connection, [each.gold for each in found if each.gold])
    # A sentence that waits for its second reader shows the first opinion only to its author.
    seen = {
        each.id: said
        for each in found
        if (said := gold.get(each.gold or ""))
        and (each.state != "twice" or said.curator == curator)
    }
    aided = [each.id for each in found if each.id not in seen and not is_unaided(connection, each)]
    offered = suggestions.latest(connection, aided)
    return [
        Neighbour(each, seen[each.id].labels, seen[each.id].created_at)
        if each.id in seen
        else Neighbour(each, offered.get(each.id, suggestions.Suggestion()).labels)
        for each in sorted(found, key=lambda each: each.start)
    ]


def on_screen(
    sentence: StoredSentence, around: Sequence[Neighbour], labelled: Sequence[Labels]
) -> tuple[tuple[Neighbour, ...], tuple[Neighbour, ...]]:
    """The neighbours to show before and after: the nearest, and those that are linked to."""
    ends = [end for labels in labelled for end in _ends(labels)]

    def shown(outwards: Sequence[Neighbour]) -> tuple[Neighbour, ...]:
        return tuple(
            each
            for distance, each in enumerate(outwards)
            if distance < _SHOWN or any(end.within(*each.sentence.bounds) for end in ends)
        )

    before = [each for each in around if each.sentence.start < sentence.start]
    return shown(before[::-1])[::-1], shown(around[len(before) :])


def with_links(sentence: StoredSentence, saved: Labels, around: Sequence[Neighbour]) -> Labels:
    """Saved labels with the relations that cross to checked sentences, as these now stand."""
    parts = [(each.sentence.bounds, each.labels) for each in around if each.checked]
    parts.append((sentence.bounds, saved))
    joined = combine(sorted(parts, key=lambda part: part[0])).inside(*sentence.bounds)
    return joined if joined.relations or saved.relations is not None else saved


def with_suggested_links(
    sentence: StoredSentence, offered: Labels, around: Sequence[Neighbour]
) -> Labels:
    """Suggestions with what curators drew into this sentence from others, which comes first."""
    linked_to = {
        end
        for each in around
        if each.checked
        for end in _ends(each.labels)
        if end.within(*sentence.bounds)
        and not any(end.overlaps(span.start, span.end) for span in offered.spans)
    }
    spans = tuple(sorted((*offered.spans, *linked_to)))
    ends = {s for each in around if each.is_linkable_from(sentence) for s in each.labels.spans}
    ends.update(spans)
    possible = [link for link in offered.relations or () if {link.head, link.tail} <= ends]
    return topped_up(with_links(sentence, Labels(spans, ()), around), possible)


def topped_up(labels: Labels, suggested: Sequence[Relation]) -> Labels:
    """The labels with the suggested relations whose two spans are not linked yet."""
    own = labels.relations or ()
    taken = {frozenset((link.head, link.tail)) for link in own}
    new = (link for link in suggested if frozenset((link.head, link.tail)) not in taken)
    return Labels(labels.spans, (*own, *new))


def _ends(labels: Labels) -> list[Span]:
    return [end for link in labels.relations or () for end in (link.head, link.tail)]
