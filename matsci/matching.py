"""Which predictions are right, which are false, and which gold labels were missed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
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
        yield from _match_document({i: (gold[i], predicted[i]) for i in members}, relaxed)


def _match_document(
    pairs: Mapping[int, tuple[Sentence, Labels]], relaxed: bool
) -> Iterator[Outcome]:
    true_spans = {i: set(sentence.labels.spans) for i, (sentence, _) in pairs.items()}
    said_spans = {i: judged_spans(*pair) for i, pair in pairs.items()}
    true_homes = {span: i for i, spans in true_spans.items() for span in spans}
    said_homes = {span: i for i, spans in said_spans.items() for span in spans}

    def checked(link: Relation) -> bool:
        homes = [said_homes.get(end) for end in (link.head, link.tail)]
        return all(i is not None and link.label in pairs[i][0].coverage.relations for i in homes)

    # Each relation is counted in its head's sentence.
    right: dict[int, set[Relation]] = defaultdict(set)
    said: dict[int, set[Relation]] = defaultdict(set)
    for index, (sentence, labels) in pairs.items():
        for link in sentence.labels.relations or ():
            right[true_homes.get(link.head, index)].add(link)
        for link in labels.relations or ():
            said[said_homes.get(link.head, index)].add(link)
    for index in pairs:
        missed, false = right[index] - said[index], set(filter(checked, said[index] - right[index]))
        if relaxed:
            missed, false = _unpaired(missed, false, _near_link)
        yield from (Outcome(index, link.label, "tp") for link in right[index] - missed)
        for link in false:
            yield Outcome(
                index, link.label, "fp", _lacks_end(link, said_homes, true_spans, relaxed)
            )
        for link in missed:
            yield Outcome(
                index, link.label, "fn", _lacks_end(link, true_homes, said_spans, relaxed)
            )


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


def _lacks_end(
    link: Relation, homes: Mapping[Span, int], others: Mapping[int, set[Span]], relaxed: bool
) -> bool:
    """Whether the other side has no span like one of this relation's two."""
    return not all(
        end in spans or (relaxed and any(_near(end, span) for span in spans))
        for end in (link.head, link.tail)
        for spans in [others[homes[end]] if end in homes else set()]
    )
