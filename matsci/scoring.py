"""How well predicted labels match the gold."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from matsci.annotations import Labels
from matsci.confusion import Cell, confusion
from matsci.documents import Sentence
from matsci.matching import Outcome, match_relations, match_spans

Interval = tuple[float, float]

_Z = 1.96


@dataclass(frozen=True, slots=True)
class Score:
    """Counts, the rates that follow from them, and each rate's 95% interval."""

    tp: int
    fp: int
    fn: int
    precision: float
    recall: float
    f1: float
    precision_interval: Interval
    recall_interval: Interval
    f1_interval: Interval

    @classmethod
    def of(cls, tp: int, fp: int, fn: int) -> "Score":
        # F1 is 2J / (1 + J), where J = tp / (tp + fp + fn) is a plain proportion.
        low, high = _wilson(tp, tp + fp + fn)
        return cls(
            tp,
            fp,
            fn,
            tp / max(tp + fp, 1),
            tp / max(tp + fn, 1),
            2 * tp / max(2 * tp + fp + fn, 1),
            _wilson(tp, tp + fp),
            _wilson(tp, tp + fn),
            (2 * low / (1 + low), 2 * high / (1 + high)),
        )


@dataclass(frozen=True, slots=True)
class Layer:
    """The scores of spans or of relations. `macro_f1` is the mean over `by_type`.

    `fpm` and `fnm` count the false and the missed relations that have a wrong or missing span at
    one end: the errors that the tagger caused.
    """

    micro: Score
    by_type: dict[str, Score]
    macro_f1: float
    fpm: int = 0
    fnm: int = 0

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> "Layer":
        outcomes = list(outcomes)
        counts = Counter((each.label, each.kind) for each in outcomes)
        totals = Counter(each.kind for each in outcomes)
        blamed = Counter(each.kind for each in outcomes if each.span_at_fault)
        by_type = {
            label: Score.of(counts[label, "tp"], counts[label, "fp"], counts[label, "fn"])
            for label in sorted({label for label, _ in counts})
        }
        macro = fmean(score.f1 for score in by_type.values()) if by_type else 0.0
        micro = Score.of(totals["tp"], totals["fp"], totals["fn"])
        return cls(micro, by_type, macro, blamed["fp"], blamed["fn"])


@dataclass(frozen=True, slots=True)
class Evaluation:
    """`relations` is None where the gold says nothing about them.

    In the relaxed layers, a span is right when it overlaps a gold span of its type.
    """

    spans: Layer
    relations: Layer | None
    sentences: int
    confusion: list[Cell]
    relaxed_spans: Layer
    relaxed_relations: Layer | None


def evaluate(gold: Sequence[Sentence], predicted: Sequence[Labels]) -> Evaluation:
    """Every gold span and relation counts, even one that no model could produce.

    A prediction counts unless its type or its place was not checked.
    """
    linked = any(each.labels.relations is not None and each.coverage.relations for each in gold)
    return Evaluation(
        spans=Layer.of(match_spans(gold, predicted)),
        relations=Layer.of(match_relations(gold, predicted)) if linked else None,
        sentences=len(gold),
        confusion=confusion(gold, predicted),
        relaxed_spans=Layer.of(match_spans(gold, predicted, relaxed=True)),
        relaxed_relations=Layer.of(match_relations(gold, predicted, True)) if linked else None,
    )


def score_classes(gold: Sequence[str], predicted: Sequence[str]) -> Layer:
    """Scores where each item has one class. Micro F1 is then the accuracy."""
    outcomes = []
    for index, (right, said) in enumerate(zip(gold, predicted, strict=True)):
        if right == said:
            outcomes.append(Outcome(index, right, "tp"))
        else:
            outcomes += [Outcome(index, right, "fn"), Outcome(index, said, "fp")]
    return Layer.of(outcomes)


def matthews(classes: Layer) -> float:
    """The Matthews correlation of what `score_classes` scored, for any number of classes."""
    total = classes.micro.tp + classes.micro.fn
    gold = [score.tp + score.fn for score in classes.by_type.values()]
    said = [score.tp + score.fp for score in classes.by_type.values()]
    agreement = classes.micro.tp * total - sum(a * b for a, b in zip(gold, said, strict=True))
    spread = math.prod(total**2 - sum(count**2 for count in side) for side in (gold, said))
    return agreement / math.sqrt(spread) if spread else 0.0


def _wilson(hits: int, trials: int) -> Interval:
    if not trials:
        return 0.0, 1.0
    centre = hits + _Z**2 / 2
    reach = _Z * math.sqrt(hits * (trials - hits) / trials + _Z**2 / 4)
    total = trials + _Z**2
    return max((centre - reach) / total, 0.0), min((centre + reach) / total, 1.0)
