import random

from matsci.annotations import Labels, Span
from matsci.stamping import Trial, compare

TRUTH = Labels(tuple(Span(n, n + 1, "Right") for n in range(8)))


def trials(curator, waved_through, chance, sentences=40):
    """A model that gets a quarter of its spans wrong, and a curator who misses a share of those."""
    for number in range(2 * sentences):
        aided = number % 2 == 0
        offered = [
            s if chance.random() < 0.75 else Span(s.start, s.end, "Wrong") for s in TRUTH.spans
        ]
        saved = [
            suggested if aided and chance.random() < waved_through else right
            for suggested, right in zip(offered, TRUTH.spans, strict=True)
        ]
        yield Trial(curator, aided, Labels(tuple(offered)), Labels(tuple(saved)))


def test_the_curator_who_waves_suggestions_through_is_named():
    chance = random.Random(0)
    team = [*trials("ana", 0, chance), *trials("ben", 0.8, chance), *trials("cai", 1, chance, 9)]
    verdicts = {each.curator: each.verdict for each in compare(team)}
    assert verdicts == {None: "signs", "ana": "no sign", "ben": "signs", "cai": "too few"}


def test_a_careful_curator_is_seldom_accused():
    chance = random.Random(0)
    verdicts = [compare(list(trials("ana", 0, chance, 15)))[0].verdict for _ in range(100)]
    assert verdicts.count("signs") <= 6
