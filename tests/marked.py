"""Labelled documents written inline, as in "[dried|Operation] at [80|Number] [°C|Unit]"."""

import re
from dataclasses import replace

from matsci.annotations import Labels, Relation, Span
from matsci.documents import Annotation, Document
from matsci.preparation import with_sentences
from matsci.schema import Schema, types_used

_MARK = re.compile(r"\[([^\[\]|]+)\|([\w-]+)\]")


def marked(text, *links, suggested=False):
    """A link is (head, relation, tail), where the ends count the spans from 0."""
    spans, removed = [], 0
    for mark in _MARK.finditer(text):
        start = mark.start() - removed
        spans.append(Span(start, start + len(mark[1]), mark[2]))
        removed += len(mark[0]) - len(mark[1])
    if suggested:
        spans = [replace(span, confidence=0.9 - 0.1 * place) for place, span in enumerate(spans)]
    relations = tuple(Relation(spans[head], spans[tail], label) for head, label, tail in links)
    annotation = Annotation(Labels(tuple(spans), relations), suggested=suggested)
    return with_sentences(Document("paper", _MARK.sub(r"\1", text), (annotation,)))


def imported_schema(document):
    """The schema that a project would take from this document: names, and nothing else."""
    return Schema().extended(types_used(each.labels for each in document.annotations))
