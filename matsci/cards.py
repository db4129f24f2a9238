"""A dataset card: what a frozen version holds, how sound its labels are, and where it came from."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from textwrap import shorten

from matsci.agreement import Agreement, Figures
from matsci.datasets import DATASETS
from matsci.documents import SPLITS, Document
from matsci.schema import RelationType, Schema, SpanType
from matsci.stamping import Stamping
from matsci.wording import counted

_PAPERS_LISTED = 300
# An import is named after all of its files.
_NAME_CHARS = 300
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$#]|(?<![^\W_])_|_(?![^\W_])")
_UNITS = ("documents", "sentences", "spans", "relations")


@dataclass
class Contents:
    """Counts of a version's documents as they go by. The first three are by name and split."""

    totals: Counter[tuple[str, str]] = field(default_factory=Counter)
    spans: Counter[tuple[str, str]] = field(default_factory=Counter)
    relations: Counter[tuple[str, str]] = field(default_factory=Counter)
    sources: Counter[tuple[str, str]] = field(default_factory=Counter)
    papers: list[list[str]] = field(default_factory=list)

    def add(self, document: Document, source: str) -> None:
        """`source` is the name of the import that brought the document."""
        (annotation,), split = document.annotations, document.split or "train"
        spans, relations = annotation.labels.spans, annotation.labels.relations or ()
        checked = len(set(document.sentences) - set(annotation.unknown))
        for unit, count in zip(_UNITS, (1, checked, len(spans), len(relations)), strict=True):
            self.totals[unit, split] += count
        self.spans.update((span.label, split) for span in spans)
        self.relations.update((link.label, split) for link in relations)
        given = DATASETS[source].licence if source in DATASETS else "Not stated"
        title, doi, licence = (str(document.meta.get(k) or "") for k in ("title", "doi", "licence"))
        self.sources[shorten(source, _NAME_CHARS), licence or given] += 1
        if title or doi:
            self.papers.append([title or document.name, doi, licence or given])

    def total(self, unit: str) -> int:
        return sum(self.totals[unit, split] for split in SPLITS)


@dataclass(frozen=True)
class Card:
    """`left_out` counts what the version does not hold, by the reason."""

    name: str
    note: str
    licence: str
    day: date
    checksum: str
    schema: Schema
    contents: Contents
    left_out: Mapping[str, int]
    agreement: Sequence[Agreement]
    stamping: Stamping

    def markdown(self) -> str:
        blocks = (*self._about(), *self._counts(), *self._soundness(), *self._sources())
        return "\n\n".join(filter(None, blocks)) + "\n"

    def _about(self) -> Iterator[str]:
        yield f"# {_plain(self.name)}"
        yield _plain(self.note)
        yield (
            f"- Frozen on {self.day} with MatSci Curator.\n"
            f"- Licence of the labels: {_plain(self.licence or 'not stated')}\n"
            f"- SHA-256 of the `jsonl` export: `{self.checksum}`"
        )

    def _counts(self) -> Iterator[str]:
        yield "## Contents"
        totals = ([unit.capitalize(), *_by_split(self.contents.totals, unit)] for unit in _UNITS)
        yield _table(["", *SPLITS, "all"], totals)
        yield "Only checked sentences count. The others are listed in each document's `unchecked`."
        # What follows a colon is advice for whoever exports, and not for the card's readers.
        notes = (counted(count, what.partition(":")[0]) for what, count in self.left_out.items())
        yield "\n".join(f"- {_plain(note)}" for note in notes)
        yield _types("Span type", self.schema.spans, self.contents.spans)
        yield _types("Relation type", self.schema.relations, self.contents.relations)

    def _soundness(self) -> Iterator[str]:
        yield "## Agreement"
        if self.agreement:
            yield from _agreement(self.agreement)
        else:
            yield "No sentence was labelled independently by two curators."
        if self.stamping.verdict != "too few":
            aided, unaided = self.stamping.aided, self.stamping.unaided
            yield (
                f"Suggested spans match the saved ones with an F1 of {100 * aided.f1:.1f} in the "
                f"{aided.sentences:,} dev and test sentences where curators saw them, and "
                f"{100 * unaided.f1:.1f} in the {unaided.sentences:,} where they were withheld. "
                f"The 95% interval of the difference is ±{100 * self.stamping.margin:.1f}."
            )

    def _sources(self) -> Iterator[str]:
        sources, papers = self.contents.sources, self.contents.papers
        yield "## Sources and licences"
        rows = ([*about, f"{count:,}"] for about, count in sources.most_common())
        yield _table(["Import", "Licence of the text", "Documents"], rows)
        for name in sorted({source for source, _ in sources} & DATASETS.keys()):
            yield f"For {name}, cite: {_plain(DATASETS[name].citation)}"
        yield (
            "The text remains under its own terms. The `no-text` export holds offsets alone, and "
            "`matsci add-text` fills it in from your own copies of the papers."
        )
        yield _table(["Paper", "DOI", "Licence"], papers[:_PAPERS_LISTED])
        if len(papers) > _PAPERS_LISTED:
            yield f"The other {len(papers) - _PAPERS_LISTED:,} are named in each document's `meta`."


def _agreement(pairs: Sequence[Agreement]) -> Iterator[str]:
    yield (
        "Measured on independent opinions, before review. F1 counts exact matches, a relation "
        "needs both of its spans to match, and kappa is Cohen's, over tokens."
    )
    rows = (
        [each.title, f"{each.sentences:,}", *_figures(each.spans), _figures(each.relations)[0]]
        for each in pairs
    )
    yield _table(["Curators", "Sentences", "Span F1", "Kappa", "Relation F1"], rows)
    types = (*pairs[0].span_types.items(), *pairs[0].relation_types.items())
    rows = ([name, f"{each.both:,}", f"{each.one:,}", *_figures(each)] for name, each in types)
    yield _table(["Type", "Given by both", "Given by one", "F1", "Kappa"], rows)


def _figures(figures: Figures) -> list[str]:
    return [figures.f1_in_words, figures.kappa_in_words]


def _types(
    title: str, kinds: Iterable[SpanType | RelationType], counts: Counter[tuple[str, str]]
) -> str:
    rows = ([kind.name, *_by_split(counts, kind.name), kind.definition] for kind in kinds)
    return _table([title, *SPLITS, "all", "Definition"], rows)


def _by_split(counts: Counter[tuple[str, str]], name: str) -> list[str]:
    each = [counts[name, split] for split in SPLITS]
    return [f"{count:,}" for count in (*each, sum(each))]


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    body = [list(map(_plain, row)) for row in rows]
    lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))
    return "\n".join(lines) if body else ""


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
