"""What a model has met in training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from matsci.nn.examples import Example
from matsci.nn.traits import common_traits
from matsci.schema import types_used
from matsci.schema_history import Renames, tombstone


@dataclass(frozen=True)
class Inventory:
    """The types, the words' traits, and the kinds of pair that get linked.

    A kind of pair is the head's type, the tail's type, and whether they are in two sentences.
    """

    spans: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()
    pairs: tuple[tuple[str, str, bool], ...] = ()
    traits: tuple[int, ...] = ()

    def extended(self, examples: Sequence[Example]) -> "Inventory":
        sentences = [example.sentence for example in examples]
        used = types_used(sentence.labels for sentence in sentences)
        spans = used.spans.union(self.spans)
        pairs = {
            (link.head.label, link.tail.label, not link.within(sentence.start, sentence.end))
            for sentence in sentences
            for link in sentence.labels.relations or ()
            if {link.head.label, link.tail.label} <= spans
        }
        return Inventory(
            tuple(sorted(spans)),
            tuple(sorted(used.relations.union(self.relations))),
            tuple(sorted(pairs.union(self.pairs))),
            common_traits((word for each in examples for word in each.words), self.traits),
        )

    def renamed(self, renames: Renames) -> "Inventory":
        """Each type keeps its place, which its weights go by. Merged ones share a name."""

        def now(names: Mapping[str, str | None], name: str) -> str:
            return names.get(name, name) or tombstone(name, 0)

        return Inventory(
            tuple(now(renames.spans, name) for name in self.spans),
            tuple(now(renames.relations, name) for name in self.relations),
            tuple((now(renames.spans, a), now(renames.spans, b), c) for a, b, c in self.pairs),
            self.traits,
        )
