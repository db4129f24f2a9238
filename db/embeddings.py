"""The request for a map of terms, and the project's own entities as terms."""

from collections import Counter, defaultdict

from db import gold
from db.project import Project
from db.requests import Request
from matsci.documents import SPLITS
from matsci.term_maps import Arrow, Term


class Embed(Request, frozen=True):
    """Map the `terms`, and this many of the project's commonest `entities` of the `types`."""

    terms: tuple[Term, ...] = ()
    arrows: tuple[Arrow, ...] = ()
    entities: int = 0
    types: tuple[str, ...] = ()
    encoder: str = ""

    @property
    def lane(self) -> str:
        return "embed"


def commonest_entities(project: Project, count: int, types: tuple[str, ...] = ()) -> list[Term]:
    """The words that curators have labelled most often, each under its usual type."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for sentences in gold.snapshot(project, SPLITS).sentences.values():
        for sentence in sentences:
            for span in sentence.labels.spans:
                words = span.words(sentence.text, sentence.start)
                # Bare numbers would crowd out everything that has a meaning.
                if (not types or span.label in types) and any(map(str.isalpha, words)):
                    uses[words][span.label] += 1
    ranked = sorted(uses.items(), key=lambda use: -use[1].total())[:count]
    return [Term(words, labels.most_common(1)[0][0]) for words, labels in ranked]
