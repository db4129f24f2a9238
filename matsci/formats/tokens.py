"""Between text with offsets and sentences of tokens, for the formats that list tokens."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from matsci.annotations import Labels, Range, Span
from matsci.documents import Annotation, Document, Split
from matsci.formats.parts import Part
from matsci.text.bio import to_spans
from matsci.text.sentences import keep_spans_whole, split_sentences
from matsci.text.tokens import tokenize

UNKNOWN = "_"
"""The tag of a token that nobody checked."""


@dataclass(frozen=True, slots=True)
class TaggedSentence:
    """`tokens` count within `text`. Each of the `layers` has one tag for each token."""

    text: str
    tokens: Sequence[Range]
    layers: Sequence[Sequence[str]]


def tokenized(part: Part) -> Iterator[tuple[list[Range], list[Span]]]:
    """Each sentence's tokens and spans. Tokens are cut at span edges, so that no span moves."""
    pending = sorted(part.spans, key=lambda span: span.start, reverse=True)
    for start, end in keep_spans_whole(part.sentences or split_sentences(part.text), part.spans):
        spans = []
        while pending and pending[-1].start < end:
            spans.append(pending.pop())
        cuts = [edge for span in spans for edge in (span.start, span.end)]
        if tokens := tokenize(part.text[start:end], start, cuts):
            yield tokens, spans


def joined(words: Sequence[str], layers: Sequence[Sequence[str]]) -> TaggedSentence:
    """A sentence whose own spacing is not known."""
    tokens, start = [], 0
    for word in words:
        end = start + len(word)
        tokens.append((start, end))
        start = end + 1
    return TaggedSentence(" ".join(words), tokens, layers)


def document_of(
    name: str, sentences: Iterable[TaggedSentence], split: Split | None = None
) -> Document:
    """One document with a sentence on each line. Tags say nothing about relations."""
    texts: list[str] = []
    ranges: list[Range] = []
    spans: list[Span] = []
    unknown: list[Range] = []
    offset, checked = 0, False
    for sentence in sentences:
        tokens = sentence.tokens
        if offset:
            tokens = [(start + offset, end + offset) for start, end in tokens]
        for tags in sentence.layers:
            spans += to_spans(tokens, tags)
        tags = sentence.layers[0]
        checked = checked or tags.count(UNKNOWN) < len(tags)
        if UNKNOWN in tags:
            gaps = to_spans(tokens, ["I-?" if tag == UNKNOWN else "O" for tag in tags])
            unknown += [(gap.start, gap.end) for gap in gaps]
        texts.append(sentence.text)
        ranges.append((offset, offset + len(sentence.text)))
        offset += len(sentence.text) + 1
    annotations = (Annotation(Labels(tuple(spans)), unknown=tuple(unknown)),) if checked else ()
    return Document(name, "\n".join(texts), annotations, split=split, sentences=tuple(ranges))


def standard_tag(tag: str) -> str | None:
    """The tag as `to_spans` knows it, or None if it is no BIO, BIOES, BILOU or BMES tag."""
    if tag in ("O", "o"):
        return "O"
    if tag in ("", "_", "-", "?"):
        return UNKNOWN
    prefix = tag[0].upper().replace("M", "I")
    if prefix in "BIESLU" and tag[1:2] in ("-", "_") and tag[2:].strip():
        return f"{prefix}-{tag[2:].strip()}"
    return f"{tag}-Entity" if tag in ("B", "I") else None
