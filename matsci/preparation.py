"""Getting a document ready to store or to tag."""

from dataclasses import replace

from matsci.documents import Document, Sentence
from matsci.errors import UserError
from matsci.limits import MAX_SENTENCE_CHARS
from matsci.text.sentences import keep_spans_whole, split_sentences


def with_sentences(document: Document) -> Document:
    """The document with sentences that cover its text and cut none of its spans."""
    text, bounds, covered = document.text, [], 0
    # Boundaries that came with the document stand, and whatever they leave out is split here.
    for start, end in (*document.sentences, (len(text), len(text))):
        if text[covered:start].strip():
            bounds += [(a + covered, b + covered) for a, b in split_sentences(text[covered:start])]
        if start < end:
            bounds.append((start, end))
        covered = max(covered, end)
    spans = [span for annotation in document.annotations for span in annotation.labels.spans]
    bounds = keep_spans_whole(bounds, spans)
    for start, end in bounds:
        if end - start > MAX_SENTENCE_CHARS:
            raise UserError(
                f'"{document.name}" has a sentence of {end - start:,} characters, which starts '
                f"{text[start : start + 30]!r}. The limit is {MAX_SENTENCE_CHARS:,}: break it up."
            )
    return replace(document, sentences=tuple(bounds))


def unlabelled_sentences(document: Document, key: str) -> list[Sentence]:
    """The sentences of a prepared document. `key` tells it from the others in a batch."""
    return [
        Sentence(key, position, start, document.text[start:end])
        for position, (start, end) in enumerate(document.sentences)
    ]
