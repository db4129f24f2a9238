"""How well curators agree when they label the same sentence without seeing each other's work."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import TypeVar

from matsci.annotations import Relation, Span
from matsci.revisions import Revision
from matsci.text.tokens import tokenize

_Label = TypeVar("_Label", Span, Relation)
_Kind = TypeVar("_Kind")
_MIXUPS = 10


@dataclass(frozen=True)
class Figures:
    """How many labels both curators gave, how many just one gave, and Cohen's kappa over tokens.

    Kappa is None for relations, and where every token got the same type.
    """

    both: int
    one: int
    kappa: float | None = None

    @property
    def f1(self) -> float | None:
        return 2 * self.both / (2 * self.both + self.one) if self.both or self.one else None

    @property
    def f1_in_words(self) -> str:
        return "–" if self.f1 is None else f"{100 * self.f1:.1f}"

    @property
    def kappa_in_words(self) -> str:
        return "–" if self.kappa is None else f"{self.kappa:.2f}"


@dataclass(frozen=True)
class Agreement:
    """That of two `curators` or, where there are none, of all pairs together.

    `mixups` are the pairs of types most often given to the very same words, with their counts.
    """

    curators: tuple[str, ...]
    sentences: int
    spans: Figures
    relations: Figures
    span_types: dict[str, Figures]
    relation_types: dict[str, Figures]
    mixups: list[tuple[str, str, int]]

    @property
    def title(self) -> str:
        return " and ".join(self.curators) or "All pairs"


def measure(sentences: Iterable[tuple[str, int, Sequence[Revision]]]) -> list[Agreement]:
    """From each sentence's text, start and history: all pairs together, and then each pair."""
    tallies: dict[tuple[str, ...], _Tally] = defaultdict(_Tally)
    for text, start, history in sentences:
        opinions = sorted(independent(history), key=lambda each: each.curator)
        tallies[()].sentences += len(opinions) > 1
        for one, other in combinations(opinions, 2):
            tallies[one.curator, other.curator].sentences += 1
            for pair in ((), (one.curator, other.curator)):
                tallies[pair].add(text, start, one, other)
    return [tally.result(pair) for pair, tally in sorted(tallies.items()) if tally.sentences]


def independent(history: Sequence[Revision]) -> list[Revision]:
    """What each named curator said before they could have seen what anybody else did."""
    said: dict[str, Revision] = {}
    speakers: set[str] = set()
    for each in history:
        if each.status == "skipped" or each.origin == "link":
            continue
        speakers.add(each.curator)
        is_first = each.curator not in said and each.parent is None
        is_alone = len(speakers) == 1 and each.curator in said
        if each.origin in ("editor", "import") and each.curator and (is_first or is_alone):
            said[each.curator] = each
    return [each for each in said.values() if each.status == "done"]


def kappa(table: Counter[tuple[_Kind, _Kind]]) -> float | None:
    """Cohen's kappa, from how often each pair of answers was given."""
    firsts: Counter[_Kind] = Counter()
    seconds: Counter[_Kind] = Counter()
    for (first, second), count in table.items():
        firsts[first] += count
        seconds[second] += count
    total, same = table.total(), sum(table[kind, kind] for kind in firsts)
    chance = sum(count * seconds[kind] for kind, count in firsts.items())
    return (same * total - chance) / (total**2 - chance) if total**2 != chance else None


@dataclass
class _Tally:
    """`spans` and `relations` count by type, and by whether both curators gave the label."""

    sentences: int = 0
    spans: Counter[tuple[str, bool]] = field(default_factory=Counter)
    relations: Counter[tuple[str, bool]] = field(default_factory=Counter)
    tokens: Counter[tuple[frozenset[str], frozenset[str]]] = field(default_factory=Counter)
    mixups: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, text: str, start: int, one: Revision, other: Revision) -> None:
        ours, theirs = _comparable(one, other, one.labels.spans, other.labels.spans)
        self.spans.update((span.label, span in ours and span in theirs) for span in ours | theirs)
        self.mixups.update(
            (min(our.label, their.label), max(our.label, their.label))
            for our in ours - theirs
            for their in theirs - ours
            if our.ranges == their.ranges
        )
        unknown = (*one.unknown, *other.unknown)
        self.tokens.update(
            (_types_at(ours, first, last), _types_at(theirs, first, last))
            for first, last in tokenize(text, start)
            if not any(left < last and first < right for left, right in unknown)
        )
        links = _comparable(one, other, one.labels.relations or (), other.labels.relations or ())
        self.relations.update(
            (link.label, link in links[0] and link in links[1])
            for link in links[0] | links[1]
            # A relation between two sentences counts in the later one.
            if link.within(0, start + len(text))
        )

    def result(self, curators: tuple[str, ...]) -> Agreement:
        spans = {
            name: _figures(self.spans, [name], self._kappa_of(name))
            for name in sorted({name for name, _ in self.spans})
        }
        relations = {name: _figures(self.relations, [name]) for name, _ in sorted(self.relations)}
        return Agreement(
            curators,
            self.sentences,
            _figures(self.spans, spans, kappa(self.tokens)),
            _figures(self.relations, relations),
            spans,
            relations,
            [(*names, count) for names, count in self.mixups.most_common(_MIXUPS)],
        )

    def _kappa_of(self, name: str) -> float | None:
        table: Counter[tuple[bool, bool]] = Counter()
        for (ours, theirs), count in self.tokens.items():
            table[name in ours, name in theirs] += count
        return kappa(table)


def _comparable(
    one: Revision, other: Revision, ours: Collection[_Label], theirs: Collection[_Label]
) -> tuple[set[_Label], set[_Label]]:
    """Each side's labels, without those that the other side did not look for."""
    return (
        {label for label in ours if other.looked_for(label) or label in theirs},
        {label for label in theirs if one.looked_for(label) or label in ours},
    )


def _types_at(spans: Iterable[Span], start: int, end: int) -> frozenset[str]:
    return frozenset(s.label for s in spans for a, b in s.ranges if a < end and start < b)


def _figures(
    counts: Counter[tuple[str, bool]], names: Collection[str], by_token: float | None = None
) -> Figures:
    both, one = (sum(counts[name, shared] for name in names) for shared in (True, False))
    return Figures(both, one, by_token)
