"""Weighing all the clues about each label."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from matsci.annotations import Range
from matsci.documents import Sentence
from matsci.suspects.clues import Clue

# Fewer witnesses can speak of a span that is not there.
_WEIGHT_OF_MISSING = 2
# A lone witness is believed. Where there are more, some doubt about almost anything is normal.
_LEAST_PER_WITNESS = 1.5


@dataclass(frozen=True, slots=True)
class Suspect:
    """A place in the `sentence` at this index. With no `label`, a span seems to be missing."""

    sentence: int
    place: Range
    label: str | None
    better: str | None
    score: float
    reason: str


def rank(sentences: Sequence[Sentence], clues: Iterable[Clue]) -> list[Suspect]:
    """The labels that some witness speaks against, the most doubtful first."""
    by_label = defaultdict(list)
    for clue in clues:
        by_label[clue.sentence, clue.place, clue.label].append(clue)
    suspects = []
    for (index, _, label), own in by_label.items():
        score = sum(clue.weight for clue in own) * (1 if label else _WEIGHT_OF_MISSING)
        against = [clue for clue in own if clue.reason]
        if against and score > _LEAST_PER_WITNESS * (len(own) - 1):
            suspects.append(_suspect(sentences[index], against, score))
    return sorted(suspects, key=lambda each: (-each.score, each.sentence, each.place))


def _suspect(sentence: Sentence, against: Sequence[Clue], score: float) -> Suspect:
    first = against[0]
    start, end = (edge - sentence.start for edge in first.place)
    labelled = f"is labelled {first.label}" if first.label else "is not labelled"
    reason = " ".join([f"“{sentence.text[start:end]}” {labelled}.", *(e.reason for e in against)])
    votes = Counter(clue.better for clue in against if clue.better)
    better = votes.most_common(1)[0][0] if votes else None
    return Suspect(first.sentence, first.place, first.label, better, score, reason)
