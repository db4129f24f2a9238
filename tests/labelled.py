"""Small labelled documents, and reading them back by their words."""

import json

from matsci.annotations import Labels, Relation, Span
from matsci.documents import Annotation, Document
from matsci.formats.reading import read_paths


def labelled(name, text, spans, relations=None, annotator="", **fields):
    """`spans` maps words to a type, and `relations` lists head words, type and tail words."""
    found = {
        words: Span(text.index(words), text.index(words) + len(words), label)
        for words, label in spans.items()
    }
    links = relations and [Relation(found[h], found[t], label) for h, label, t in relations]
    labels = Labels(tuple(sorted(found.values())), None if links is None else tuple(links))
    return Document(name, text, (Annotation(labels, annotator),), **fields)


def spans_of(documents):
    return sorted(
        (span.words(document.text), span.label)
        for document in documents
        for annotation in document.annotations
        for span in annotation.labels.spans
    )


def relations_of(documents):
    return sorted(
        (link.head.words(document.text), link.label, link.tail.words(document.text))
        for document in documents
        for annotation in document.annotations
        for link in annotation.labels.relations or ()
    )


def save(path, content):
    """Write bytes, text, or a list of records as JSON lines."""
    if isinstance(content, list):
        content = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in content)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(path, format=None):
    files = list(read_paths([path], format))
    assert [file.error for file in files if file.error] == []
    return [document for file in files for document in file.documents]


def refusal(path, format=None):
    (file,) = read_paths([path], format)
    assert not file.documents
    assert "\n" not in file.error
    return file.error
