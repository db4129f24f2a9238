"""The tagger as a witness: what it makes of a sentence that it was not trained on."""

import math
from collections.abc import Iterable, Iterator

from matsci.annotations import Labels
from matsci.documents import Sentence
from matsci.matching import judged_spans
from matsci.predictions import Doubt
from matsci.suspects.clues import Clue

_NEGLIGIBLE = 1e-3
_WEIGHT = 0.5
# The tagger itself is often wrong about edges, and about whether there is a span at all.
_WEIGHT_OF_EDGES = 0.25
_SAYS = "A model trained without this sentence"


def clues(
    index: int, sentence: Sentence, doubts: Iterable[Doubt], predicted: Labels
) -> Iterator[Clue]:
    yield from (_doubted(index, sentence, doubt) for doubt in doubts)
    for span in judged_spans(sentence, predicted):
        chance = span.confidence or 0.0
        if chance > 0.5 and not any(span.overlaps(s.start, s.end) for s in sentence.labels.spans):
            weight = _WEIGHT_OF_EDGES * _log_odds(chance, 1 - chance)
            reason = f"{_SAYS} takes it for {span.label} ({_percent(chance)})."
            yield Clue(index, (span.start, span.end), None, weight, reason, span.label)


def _doubted(index: int, sentence: Sentence, doubt: Doubt) -> Clue:
    span, other = doubt.span, doubt.other
    place, odds = (span.start, span.end), _log_odds(doubt.other_chance, doubt.chance)
    if odds <= 1:
        return Clue(index, place, span.label, _WEIGHT * odds)
    if other is None:
        said, better = "would not label it", None
    elif (other.start, other.end) == place:
        said, better = f"takes it for {other.label}", other.label
    else:
        said, better = (
            f"marks “{other.words(sentence.text, sentence.start)}” as {other.label}",
            None,
        )
    weight = _WEIGHT if other and other.label != span.label else _WEIGHT_OF_EDGES
    reason = f"{_SAYS} {said} ({_percent(doubt.other_chance)})."
    return Clue(index, place, span.label, weight * odds, reason, better)


def _log_odds(chance: float, against: float) -> float:
    return math.log((chance + _NEGLIGIBLE) / (against + _NEGLIGIBLE))


def _percent(chance: float) -> str:
    return f"{min(chance, 0.99):.0%}"
