"""What a model says about a sentence, and how sure it is."""

from dataclasses import dataclass

from matsci.annotations import Labels, Span


@dataclass(frozen=True, slots=True)
class Prediction:
    """Every span and relation in `labels` has a confidence: the chance that it is exactly right.

    The rest describes the tagger's distribution over whole tag sequences. `log_probability` is
    that of the best one, `margin` its lead in probability over the second, and `entropy` is in
    nats. `doubts` holds, for each token of `tokenize(text)`, the chance that its tag is wrong.
    `relation_doubt` is the number of wrong or missing relations to expect if the spans are right.
    """

    labels: Labels
    log_probability: float = 0.0
    margin: float = 1.0
    entropy: float = 0.0
    doubts: tuple[float, ...] = ()
    relation_doubt: float = 0.0


@dataclass(frozen=True, slots=True)
class Doubt:
    """A model's view of a labelled span: the `chance` that it is exactly right, and its rival.

    `other` is the likeliest different span in that place, or None where that is no span at all.
    """

    span: Span
    chance: float
    other: Span | None
    other_chance: float
