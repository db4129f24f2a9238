"""Replaying gold sentences as if a curator were labelling them."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

from matsci.annotations import Labels, count_edits
from matsci.documents import Sentence
from matsci.matching import without_crossings
from matsci.predictions import Prediction
from matsci.scoring import evaluate
from matsci.selection import Ranker
from matsci.text.tokens import tokenize
from matsci.worth import Background

Predict = Callable[[Sequence[Sentence]], list[Prediction]]
Learn = Callable[[Sequence[Sentence]], Predict]


@dataclass(frozen=True, slots=True)
class Point:
    """The effort so far, and the scores of the model that it bought."""

    strategy: str
    seed: int
    sentences: int
    tokens: int
    edits: int
    span_f1: float
    relation_f1: float | None


@dataclass(frozen=True, slots=True)
class Mean:
    """One round of one strategy over all seeds. `low` and `high` are the extremes of F1."""

    tokens: float
    edits: float
    f1: float
    low: float
    high: float


def budgets(tokens: int, rounds: int) -> list[int]:
    """The tokens read by the end of each round. Rounds start short, as a model then learns most."""
    return [round(tokens * (done / rounds) ** 1.5) for done in range(1, rounds + 1)]


def replay(
    pool: Sequence[Sentence],
    test: Sequence[Sentence],
    strategy: str,
    seed: int,
    limits: Sequence[int],
    learn: Learn,
) -> Iterator[Point]:
    """Each round corrects the head of the queue, retrains, and ranks the rest of the pool again.

    The first round is in a random order and has no suggestions, as in a new project.
    """
    queue = random.Random(seed).sample(range(len(pool)), len(pool))
    sample = [pool[place].text for place in queue[: Ranker.SAMPLE]]
    suggested: dict[int, Labels] = {}
    labelled: list[Sentence] = []
    tokens = edits = 0
    for limit in limits:
        while queue and (tokens < limit or not labelled):
            sentence = pool[place := queue.pop()]
            labelled.append(sentence)
            tokens += len(tokenize(sentence.text))
            # A link between two sentences is left out, since it would be counted in both.
            shown, gold = suggested.get(place, Labels()), without_crossings(sentence.labels)
            edits += count_edits(without_crossings(shown), gold)
        predict = learn(labelled)
        scores = evaluate(test, [each.labels for each in predict(test)])
        relations = scores.relations.micro.f1 if scores.relations else None
        yield Point(strategy, seed, len(labelled), tokens, edits, scores.spans.micro.f1, relations)
        if queue and limit != limits[-1]:
            ranker = Ranker(strategy, Background(labelled, sample), seed + len(labelled))
            priorities = {}
            queue.sort()
            for start in range(0, len(queue), Ranker.CHUNK):
                keys = queue[start : start + Ranker.CHUNK]
                chunk = {key: replace(pool[key], labels=Labels()) for key in keys}
                for key, said, choice in ranker.add(chunk, predict(list(chunk.values()))):
                    suggested[key], priorities[key] = said.labels, choice.score
            queue.sort(key=priorities.__getitem__)


def means(points: Sequence[Point], relations: bool = False) -> dict[str, list[Mean]]:
    """Each strategy's curve of span F1, or of relation F1."""
    runs: dict[str, dict[int, list[Point]]] = {}
    for point in points:
        runs.setdefault(point.strategy, {}).setdefault(point.seed, []).append(point)

    def mean(same_round: Sequence[Point]) -> Mean:
        f1 = [(each.relation_f1 or 0.0) if relations else each.span_f1 for each in same_round]
        tokens, edits = fmean(p.tokens for p in same_round), fmean(p.edits for p in same_round)
        return Mean(tokens, edits, fmean(f1), min(f1), max(f1))

    return {
        strategy: list(map(mean, zip(*seeds.values(), strict=True)))
        for strategy, seeds in runs.items()
    }


def tokens_to_reach(curve: Sequence[Mean], f1: float) -> float | None:
    """Where the curve first gets there, going straight from one round to the next."""
    if curve[0].f1 >= f1:
        return curve[0].tokens
    for before, after in pairwise(curve):
        if after.f1 >= f1:
            share = (f1 - before.f1) / (after.f1 - before.f1)
            return before.tokens + share * (after.tokens - before.tokens)
    return None
