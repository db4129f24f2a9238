"""Turning a head's own chances, which run high, into how often such suggestions are right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from matsci.annotations import Labels, Relation, Span
from matsci.documents import Sentence
from matsci.matching import judged_spans

_PRIOR_STRENGTH = 10.0


@dataclass(frozen=True)
class Scaling:
    """Platt scaling: a line in log odds."""

    slope: float = 1.0
    shift: float = 0.0

    def __call__(self, chance: float | None) -> float:
        return 1 / (1 + math.exp(-self.slope * _log_odds(chance) - self.shift))

    def fitted(self, outcomes: Sequence[tuple[float | None, bool]]) -> "Scaling":
        """The line that fits these chances and whether each was right. Few leave it near this."""
        inputs = np.array([(_log_odds(chance), 1) for chance, _ in outcomes]).reshape(-1, 2)
        right = np.array([was_right for _, was_right in outcomes])
        prior = line = np.array([self.slope, self.shift])
        # Each step minimises a bound on the loss, so unlike Newton's it cannot overshoot.
        curvature = inputs.T @ inputs / 4 + _PRIOR_STRENGTH * np.eye(2)
        for _ in range(100):
            errors = 1 / (1 + np.exp(-inputs @ line)) - right
            gradient = inputs.T @ errors + _PRIOR_STRENGTH * (line - prior)
            line = line - np.linalg.solve(curvature, gradient)
        return Scaling(max(float(line[0]), 0.01), float(line[1]))


@dataclass(frozen=True)
class Calibration:
    """`relations` is for a relation between spans that are right."""

    spans: Scaling = Scaling()
    relations: Scaling = Scaling()

    @classmethod
    def expected(cls, sentences: int) -> "Calibration":
        """What was measured on the public corpora for a model trained on so many sentences."""
        youth = 1 / math.sqrt(sentences)
        return cls(Scaling(0.6 - 0.55 * youth, -0.3 - 2.6 * youth), Scaling(0.9, -0.4))

    def fitted(self, dev: Sequence[Sentence], raw: Sequence[Labels]) -> "Calibration":
        spans, links = [], []
        for sentence, said in zip(dev, raw, strict=True):
            gold, covered = sentence.labels, sentence.coverage.relations
            spans += [(s.confidence, s in gold.spans) for s in sorted(judged_spans(sentence, said))]
            if gold.relations is not None:
                links += [
                    (link.confidence, link in gold.relations)
                    for link in said.relations or ()
                    if link.label in covered and link.head in gold.spans and link.tail in gold.spans
                ]
        return Calibration(self.spans.fitted(spans), self.relations.fitted(links))

    def apply(self, raw: Labels) -> Labels:
        """A relation's confidence then says that it is right, and both of its spans too."""

        def span(each: Span) -> Span:
            return Span(each.start, each.end, each.label, confidence=self.spans(each.confidence))

        def link(each: Relation) -> Relation:
            ends = self.spans(each.head.confidence) * self.spans(each.tail.confidence)
            whole = ends * self.relations(each.confidence)
            return Relation(span(each.head), span(each.tail), each.label, confidence=whole)

        return Labels(
            tuple(map(span, raw.spans)), raw.relations and tuple(map(link, raw.relations))
        )


def _log_odds(chance: float | None) -> float:
    chance = min(max(chance or 0.0, 1e-5), 1 - 1e-5)
    return math.log(chance / (1 - chance))
