"""What a model has met in training."""

from collections.abc import Sequence
from dataclasses import dataclass

from matsci.nn.examples import Example
from matsci.nn.traits import common_traits
from matsci.schema import types_used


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
