"""Giving whole documents a model's suggestions."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from matsci.annotations import Labels
from matsci.documents import Annotation, Document, Sentence
from matsci.gold import combine
from matsci.preparation import unlabelled_sentences


def tagged(
    documents: Sequence[Document], label: Callable[[Sequence[Sentence]], Sequence[Labels]]
) -> Iterator[Document]:
    """Each prepared document with the suggestions of `label` as its only annotation."""
    groups = [unlabelled_sentences(each, str(key)) for key, each in enumerate(documents)]
    labels = iter(label([sentence for group in groups for sentence in group]))
    for document in documents:
        own = islice(labels, len(document.sentences))
        found = combine(list(zip(document.sentences, own, strict=True)))
        yield replace(document, annotations=(Annotation(found, suggested=True),))
