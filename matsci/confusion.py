"""Which span types a model mistakes for which, with examples."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matsci.annotations import Labels, Span
from matsci.documents import Sentence
from matsci.matching import judged_spans

_EXAMPLES = 10


@dataclass(frozen=True, slots=True)
class Case:
    """A sentence, which starts at `start` in its document, and the two readings of one place."""

    document: str
    start: int
    text: str
    gold: Span | None
    predicted: Span | None


@dataclass(frozen=True, slots=True)
class Cell:
    """None stands for no span. `edges` marks spans of the right type whose edges are wrong."""

    gold: str | None
    predicted: str | None
    edges: bool
    count: int
    examples: list[Case]


def confusion(gold: Sequence[Sentence], predicted: Sequence[Labels]) -> list[Cell]:
    """The cells that are not empty, the fullest first."""
    counts: Counter[tuple[str | None, str | None, bool]] = Counter()
    cases = defaultdict(list)
    for sentence, labels in zip(gold, predicted, strict=True):
        for right, said in _readings(set(sentence.labels.spans), judged_spans(sentence, labels)):
            types = right.label if right else None, said.label if said else None
            key = (*types, types[0] == types[1] and right != said)
            counts[key] += 1
            if counts[key] <= _EXAMPLES:
                case = Case(sentence.document, sentence.start, sentence.text, right, said)
                cases[key].append(case)
    return [Cell(*key, count, cases[key]) for key, count in counts.most_common()]


def _readings(right: set[Span], said: set[Span]) -> Iterator[tuple[Span | None, Span | None]]:
    """Each gold span with the predicted one that shares most of its characters."""
    yield from ((span, span) for span in sorted(right & said))
    spare = sorted(said - right)
    for span in sorted(right - said):
        rivals = [other for other in spare if other.overlaps(span.start, span.end)]
        shared = [min(span.end, other.end) - max(span.start, other.start) for other in rivals]
        rival = rivals[shared.index(max(shared))] if rivals else None
        if rival:
            spare.remove(rival)
        yield span, rival
    yield from ((None, span) for span in spare)
