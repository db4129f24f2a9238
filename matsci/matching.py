"""Which predictions are right, which are false, and which gold labels were missed."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, TypeVar

from seqeval.scheme import IOB2, Tokens

from matsci.annotations import Labels, Relation, Span
from matsci.documents import Sentence
from matsci.text.bio import flatten, to_tags

_Label = TypeVar("_Label", Span, Relation)


class Outcome(NamedTuple):
    """One label's fate. `sentence` is a place in the list that was scored."""

    sentence: int
    label: str
    kind: Literal["tp", "fp", "fn"]
    span_at_fault: bool = False


def judged_spans(sentence: Sentence, predicted: Labels) -> set[Span]:
    """The predicted spans that the gold can speak for."""
    gold = set(sentence.labels.spans)
    return {span for span in predicted.spans if span in gold or _checked(sentence, span)}


def without_crossings(labels: Labels) -> Labels:
    """A sentence's labels without the relations that lead out of it."""
    own = set(labels.spans)
    inside = tuple(link for link in labels.relations or () if {link.head, link.tail} <= own)
    return Labels(labels.spans, None if labels.relations is None else inside)


def match_spans(
    gold: Sequence[Sentence], predicted: Sequence[Labels], relaxed: bool = False
) -> Iterator[Outcome]:
    for index, (sentence, labels) in enumerate(zip(gold, predicted, strict=True)):
        right, said = set(sentence.labels.spans), judged_spans(sentence, labels)
        hits = _strict_hits(right, said)
        missed, false = right - hits, said - hits
        if relaxed:
            missed, false = _unpaired(missed, false, _near)
        yield from (Outcome(index, span.label, "tp") for span in right - missed)
        yield from (Outcome(index, span.label, "fp") for span in false)
        yield from (Outcome(index, span.label, "fn") for span in missed)


def match_relations(
    gold: Sequence[Sentence], predicted: Sequence[Labels], relaxed: bool = False
) -> Iterator[Outcome]:
    """Both spans and the type must match. A relation between two sentences counts once."""
    documents: dict[str, list[int]] = {}
    for index, sentence in enumerate(gold):
        if sentence.labels.relations is not None:
            documents.setdefault(sentence.document, []).append(index)
    for members in documents.values():
        right = {link: i for i in members for link in gold[i].labels.relations or ()}
        homes = {span: i for i in members for span in judged_spans(gold[i], predicted[i])}
        said = {
            link: index
            for index in members
            for link in predicted[index].relations or ()
            if link in right
            or all(
                end in homes and link.label in gold[homes[end]].coverage.relations
                for end in (link.head, link.tail)
            )
        }
        missed, false = right.keys() - said.keys(), said.keys() - right.keys()
        if relaxed:
            missed, false = _unpaired(missed, false, _near_link)
        known = {span for index in members for span in gold[index].labels.spans}
        yield from (Outcome(right[link], link.label, "tp") for link in right.keys() - missed)
        for link in false:
            yield Outcome(said[link], link.label, "fp", _lacks_end(link, known, relaxed))
        for link in missed:
            yield Outcome(right[link], link.label, "fn", _lacks_end(link, homes, relaxed))


def _checked(sentence: Sentence, span: Span) -> bool:
    unknown = any(span.overlaps(start, end) for start, end in sentence.unknown)
    return span.label in sentence.coverage.spans and not unknown


def _strict_hits(right: set[Span], said: set[Span]) -> set[Span]:
    """seqeval's strict matches, and exact matches among the spans that BIO cannot hold."""
    flat = [flatten(right), flatten(said)]
    # Cutting at every span's edges gives tokens that all of them fit.
    edges = sorted({edge for side in flat for span in side for edge in (span.start, span.end)})
    tokens = list(pairwise(edges))
    gold, found = (
        {entity.to_tuple() for entity in Tokens(to_tags(tokens, side), IOB2).entities}
        for side in flat
    )
    starts = {edges[first] for _, _, first, _ in gold & found}
    held = set(flat[0]) & set(flat[1])
    return {span for span in held if span.start in starts} | (right & said) - held


def _unpaired(
    missed: set[_Label], false: set[_Label], alike: Callable[[_Label, _Label], bool]
) -> tuple[set[_Label], set[_Label]]:
    """What is left once each missed label has taken at most one false label that is like it."""
    left, spare = set(), sorted(false)
    for label in sorted(missed):
        partner = next((other for other in spare if alike(label, other)), None)
        if partner:
            spare.remove(partner)
        else:
            left.add(label)
    return left, set(spare)


def _near(one: Span, other: Span) -> bool:
    return one.label == other.label and one.overlaps(other.start, other.end)


def _near_link(one: Relation, other: Relation) -> bool:
    return one.label == other.label and _near(one.head, other.head) and _near(one.tail, other.tail)


def _lacks_end(link: Relation, spans: Collection[Span], relaxed: bool) -> bool:
    return not all(
        end in spans or (relaxed and any(_near(end, span) for span in spans))
        for end in (link.head, link.tail)
    )
