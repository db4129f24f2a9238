"""The witness of inconsistency: the same words, labelled differently elsewhere."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from matsci.annotations import Range
from matsci.documents import Sentence
from matsci.suspects.clues import Clue
from matsci.text.normalise import normalise
from matsci.text.tokens import tokenize

Words = tuple[str, ...]
_Use = tuple[int, Range, Words, str | None]

_PRIOR = 0.3
_WEIGHT = 0.4


def clues(sentences: Sequence[Sentence]) -> Iterator[Clue]:
    uses: list[_Use] = [
        (index, (span.start, span.end), _words(span.words(each.text, each.start)), span.label)
        for index, each in enumerate(sentences)
        for span in set(each.labels.spans)
    ]
    counts: dict[Words, Counter[str | None]] = defaultdict(Counter)
    for _, _, words, label in uses:
        counts[words][label] += 1
    for use in list(_unlabelled_uses(sentences, counts)):
        uses.append(use)
        counts[use[2]][None] += 1
    for index, place, words, label in uses:
        same = counts[words][label] - 1
        others = (item for item in counts[words].most_common() if item[0] != label)
        rival, times = next(others, (None, 0))
        weight = _WEIGHT * math.log((times + _PRIOR) / (same + _PRIOR))
        # Leaving words unlabelled once says little. Most of a sentence is.
        if times > same + (None in (label, rival)):
            yield Clue(index, place, label, weight, _reason(rival, times, counts[words]), rival)
        else:
            yield Clue(index, place, label, min(weight, 0))


def _reason(rival: str | None, times: int, counts: Counter[str | None]) -> str:
    others = counts.total() - 1
    where = f"{times:,} of {others:,} other places" if others > 1 else "the one other place"
    return f"The same words are {f'labelled {rival}' if rival else 'not labelled'} in {where}."


def _unlabelled_uses(
    sentences: Sequence[Sentence], counts: dict[Words, Counter[str | None]]
) -> Iterator[_Use]:
    """Where words that are labelled elsewhere stand bare, though their type was looked for."""
    lengths = defaultdict(set)
    for words in filter(None, counts):
        lengths[words[0]].add(len(words))
    for index, each in enumerate(sentences):
        tokens, said = tokenize(each.text, each.start), _words(each.text)
        taken = [*each.unknown, *((span.start, span.end) for span in each.labels.spans)]
        for first, word in enumerate(said):
            for length in lengths.get(word, ()):
                words = said[first : first + length]
                if len(words) < length or words not in counts:
                    continue
                start, end = tokens[first][0], tokens[first + length - 1][1]
                is_bare = not any(left < end and start < right for left, right in taken)
                if is_bare and counts[words].most_common(1)[0][0] in each.coverage.spans:
                    yield index, (start, end), words, None


def _words(text: str) -> Words:
    # Case tells Co from CO, so only the capital of an ordinary word is dropped.
    tokens = (normalise(text[start:end]) for start, end in tokenize(text))
    return tuple(each.lower() if len(each) > 2 and each.istitle() else each for each in tokens)
