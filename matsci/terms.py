"""Terms: words with a known type, which improve suggestions without waiting for a model."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from matsci.annotations import Labels, Span
from matsci.gold import follow
from matsci.text.tokens import tokenize

_CONFIDENCE = 0.8
_MODEL_IS_SURE = 0.9


@dataclass(frozen=True, slots=True)
class Term:
    """`wrong` says that these words are not of this type. A `fresh` term is a correction that
    the model has not yet learnt from, so it overrules the model."""

    words: str
    label: str
    wrong: bool = False
    fresh: bool = False

    @property
    def first_token(self) -> str:
        start, end = tokenize(self.words)[0]
        return self.words[start:end].lower()


def corrections(text: str, start: int, shown: Labels, saved: Labels) -> list[Term]:
    """What a curator's edits to one sentence say about the same words elsewhere."""
    kept = {(span.words(text, start), span.label) for span in saved.spans}
    removed = {(span.words(text, start), span.label) for span in shown.spans} - kept
    added = {
        (span.words(text, start), span.label)
        for span in set(saved.spans) - set(shown.spans)
        if not span.fragments
    }
    return [
        Term(words, label, wrong, fresh=True)
        for wrong, found in ((True, removed), (False, added))
        for words, label in sorted(found)
        if words.strip()
    ]


def apply_terms(text: str, start: int, suggested: Labels, terms: Iterable[Term]) -> Labels:
    """Suggestions changed by the terms, given oldest first. Relations follow their spans."""
    latest = {term.words: term for term in terms}
    spans = [
        span
        for span in suggested.spans
        if not (term := latest.get(span.words(text, start)))
        or not (term.wrong and term.fresh and term.label == span.label)
    ]
    placed: list[Span] = []
    for match, term in _matches(text, start, latest.values()):
        clashes = [span for span in spans if span.overlaps(match.start, match.end)]
        if all(span not in placed and _gives_way(span, match, term) for span in clashes):
            same = next((span for span in clashes if span == match), match)
            spans = [span for span in spans if span not in clashes] + [same]
            placed.append(same)
    if set(spans) == set(suggested.spans):
        return suggested
    own = set(suggested.spans)
    relations = [
        replace(link, head=head, tail=tail)
        for link in suggested.relations or ()
        if (head := follow(link.head, spans) if link.head in own else link.head)
        and (tail := follow(link.tail, spans) if link.tail in own else link.tail)
        and head != tail
    ]
    return Labels(tuple(sorted(spans)), tuple(dict.fromkeys(relations)))


def _matches(text: str, offset: int, terms: Iterable[Term]) -> list[tuple[Span, Term]]:
    """Where the terms stand on token edges, longest first."""
    tokens = tokenize(text)
    ends = {end for _, end in tokens}
    found = [
        (Span(offset + start, offset + end, term.label, confidence=_CONFIDENCE), term)
        for term in terms
        if not term.wrong
        for start, _ in tokens
        if (end := start + len(term.words)) in ends and _same_words(text[start:end], term.words)
    ]
    return sorted(found, key=lambda pair: pair[0].start - pair[0].end)


def _same_words(found: str, words: str) -> bool:
    # Case tells Co from CO, so only the capital that opens a sentence is let through.
    return found == words or (len(words) > 3 and words.islower() and found == words.capitalize())


def _gives_way(span: Span, match: Span, term: Term) -> bool:
    doubted = (span.confidence or 0) < _MODEL_IS_SURE
    return span.within(match.start, match.end) and (term.fresh or doubted)
