"""The default strategy: what a sentence would teach, against the time that it takes to read.

A sentence teaches the words that the model is unsure of. A word is worth more if it is common in
the pool. It is worth less for each time that it has been labelled, or stands in a sentence that is
ahead in the queue: what doubt is left by then is mostly the kind that no label removes.
"""

import heapq
import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from matsci.documents import Sentence
from matsci.predictions import Prediction
from matsci.text.tokens import tokenize

RANDOM_SHARE = 0.1

_OPENING_COST = 8
"""Getting one's bearings in a new sentence takes as long as reading this many tokens."""
_COMMON = 0.5
_FADE = 0.25
_AHEAD = 0.3
_RELATIONS = 0.2
_JUNK = 0.05
_CITATION = re.compile(r"https?://|\bdoi\b|\b10\.\d{4,}/|©|\bet al\b.*\(\d{4}\)\W*$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Choice:
    score: float
    reason: str


@dataclass(frozen=True, slots=True)
class _Offer:
    """What one sentence has to teach: a gain for each word, and one for its relations."""

    words: dict[str, float]
    relations: float
    cost: float

    def worth(self, ahead: Counter[str]) -> float:
        gains = sum(gain * _AHEAD ** ahead[word] for word, gain in self.words.items())
        novelty = gains / max(sum(self.words.values()), 1e-12)
        return (gains + self.relations * novelty) / self.cost


@dataclass(frozen=True)
class Background:
    """What the project has labelled, and a random sample of all its text."""

    labelled: Sequence[Sentence]
    sample: Sequence[str]

    @cached_property
    def repeats(self) -> frozenset[tuple[str, ...]]:
        return frozenset(_words(sentence.text) for sentence in self.labelled)

    @cached_property
    def weights(self) -> dict[str, float]:
        """What doubt about each word is worth. A word that has not been met weighs 1."""
        known = Counter(word for sentence in self.labelled for word in _words(sentence.text))
        found = Counter(word for text in self.sample for word in set(_words(text)))
        per_thousand = 1000 / max(len(self.sample), 1)
        return {
            word: (1 + found[word] * per_thousand) ** _COMMON / (1 + known[word]) ** _FADE
            for word in known | found
        }


def by_worth(
    sentences: Sequence[Sentence],
    predictions: Sequence[Prediction],
    background: Background,
    seed: int,
) -> list[Choice]:
    seen: set[tuple[str, ...]] = set()
    offers, fresh = [], []
    for index, (sentence, prediction) in enumerate(zip(sentences, predictions, strict=True)):
        words = _words(sentence.text)
        wasted = words in seen or words in background.repeats or is_junk(sentence.text)
        seen.add(words)
        offers.append(_offer(words, prediction, background.weights, _JUNK if wasted else 1.0))
        fresh += [] if wasted else [index]
    scores = dict(_in_order_of_worth(offers))
    choices = [
        Choice(scores[index], _reason(sentences[index], predictions[index], offer))
        for index, offer in enumerate(offers)
    ]
    # Random picks cut in just ahead of one in ten, so the share holds at any depth of the queue.
    chance = random.Random(seed)
    places = [score for score in scores.values() if chance.random() < RANDOM_SHARE][: len(fresh)]
    for index, score in zip(chance.sample(fresh, len(places)), places, strict=True):
        if score > choices[index].score:
            choices[index] = Choice(
                score * 1.0001, "Drawn at random, to find the model's blind spots."
            )
    return choices


def is_junk(text: str) -> bool:
    """A reference, a row of a table or a scrap: the model is unsure of these to no purpose."""
    words = _words(text)
    prose = sum(word.isalpha() and len(word) > 1 for word in words)
    return prose < 2 or prose < 0.2 * len(words) or bool(_CITATION.search(text))


@lru_cache(maxsize=50_000)
def _words(text: str) -> tuple[str, ...]:
    """One for each token. All numbers are the same word."""
    return tuple(re.sub(r"^[\d.,]*\d$", "0", text[a:b].lower()) for a, b in tokenize(text))


def _offer(words: Sequence[str], said: Prediction, weights: dict[str, float], use: float) -> _Offer:
    gains: dict[str, float] = {}
    for word, doubt in zip(words, said.doubts, strict=False):
        gains[word] = max(gains.get(word, 0.0), doubt * weights.get(word, 1.0))
    return _Offer(gains, _RELATIONS * said.relation_doubt, (len(words) + _OPENING_COST) / use)


def _in_order_of_worth(offers: Sequence[_Offer]) -> Iterable[tuple[int, float]]:
    """Each offer's place and its worth, given those that are taken before it."""
    ahead: Counter[str] = Counter()
    waiting = sorted((-offer.worth(ahead), index) for index, offer in enumerate(offers))
    while waiting:
        _, index = heapq.heappop(waiting)
        worth = offers[index].worth(ahead)
        # Worth only falls, so one that still leads after a fresh look is the best of all.
        if waiting and worth < -waiting[0][0]:
            heapq.heappush(waiting, (-worth, index))
        else:
            ahead.update(offers[index].words.keys())
            yield index, worth


def _reason(sentence: Sentence, said: Prediction, offer: _Offer) -> str:
    if is_junk(sentence.text):
        return "It does not look like prose, so it comes late."
    word, gain = max(offer.words.items(), key=lambda pair: pair[1], default=("", 0.0))
    if offer.relations > max(gain, 0.1):
        return "The model is unsure how its spans are related."
    if max(said.doubts, default=0.0) < 0.1:
        return "The model is fairly sure of this sentence."
    start, end = tokenize(sentence.text)[_words(sentence.text).index(word)]
    words = sentence.text[start:end]
    if not re.search(r"\w", words):  # A dash or a bracket alone could be anywhere.
        words = next(run[0] for run in re.finditer(r"\S+", sentence.text) if run.end() >= end)
    return f'The model is unsure of "{words[:40]}".'
