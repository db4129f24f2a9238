"""A witness that needs no encoder: the type that a span's spelling, company and relations suggest.

Unlike the tagger, it is given the span's edges and its neighbours' types, so it doubts fewer right
labels. It is a logistic regression, and judges only sentences that it did not learn from.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from matsci.annotations import Span
from matsci.documents import Sentence
from matsci.suspects.clues import Clue, folds
from matsci.text.tokens import tokenize

_FOLDS = 5
_MOST_LEARNT = 50_000
_NEGLIGIBLE = 1e-5
_WORTH_SAYING = 0.4


def clues(sentences: Sequence[Sentence]) -> Iterator[Clue]:
    spans = [(i, span) for i, each in enumerate(sentences) for span in sorted({*each.labels.spans})]
    if not spans:
        return
    described = (dict.fromkeys(traits, 1) for each in sentences for traits in _traits(each))
    features = DictVectorizer().fit_transform(described)  # [spans, traits]
    homes = np.array([index for index, _ in spans])
    types, labels = np.unique([span.label for _, span in spans], return_inverse=True)
    for learnt, judged in folds(sentences, _FOLDS):
        known, asked = (np.flatnonzero(np.isin(homes, side)) for side in (learnt, judged))
        known = known[:: len(known) // _MOST_LEARNT + 1]
        if len(set(labels[known])) < 2 or not len(asked):
            continue
        model = LogisticRegression(C=3, tol=1e-3, max_iter=300).fit(features[known], labels[known])
        chances = np.full((len(asked), len(types)), _NEGLIGIBLE)
        chances[:, model.classes_] += model.predict_proba(features[asked])
        for row, own in zip(asked, chances, strict=True):
            given, own[labels[row]] = own[labels[row]], 0
            yield _clue(*spans[row], given, str(types[own.argmax()]), own.max())


def _clue(index: int, span: Span, chance: float, rival: str, rival_chance: float) -> Clue:
    place, weight = (span.start, span.end), float(np.log(rival_chance / chance))
    if weight <= 1:
        return Clue(index, place, span.label, weight)
    if rival_chance < _WORTH_SAYING:
        return Clue(index, place, span.label, weight, f"It is unlike other {span.label} spans.")
    reason = f"Its spelling and context are more like {rival} ({min(rival_chance, 0.99):.0%})."
    return Clue(index, place, span.label, weight, reason, rival)


def _traits(sentence: Sentence) -> Iterator[list[str]]:
    """The traits of each span, in the spans' order."""
    text, offset, spans = sentence.text, sentence.start, sorted({*sentence.labels.spans})
    tokens = [(a + offset, b + offset, text[a:b].lower()) for a, b in tokenize(text)]
    for span in spans:
        written = span.words(text, offset)
        words = written.lower()
        before = next((word for _, end, word in reversed(tokens) if end <= span.start), "")
        after = next((word for start, _, word in tokens if start >= span.end), "")
        yield [
            *(f"all {words}", f"shape {_shape(written)}", f"last {words.rpartition(' ')[2]}"),
            *(f"starts {words[:3]}", f"ends {words[-3:]}", f"closes {words[-2:]}"),
            *(f"before {before}", f"after {after}", *(f"has {word}" for word in words.split())),
            *(f"follows {other.label}" for other in spans if 0 <= span.start - other.end < 3),
            *(f"precedes {other.label}" for other in spans if 0 <= other.start - span.end < 3),
            *(
                f"from {each.label}"
                for each in sentence.labels.relations or ()
                if each.head == span
            ),
            *(f"to {each.label}" for each in sentence.labels.relations or () if each.tail == span),
        ]


def _shape(words: str) -> str:
    for characters, mark in (("[A-Z]+", "A"), ("[a-z]+", "a"), (r"\d+", "0")):
        words = re.sub(characters, mark, words)
    return words
