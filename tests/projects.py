"""Filling a project with text and labels, and running commands on it."""

import json
import secrets

from db import corpus, saves
from db.accounts import Curator
from db.requests import Ingest
from matsci.annotations import Labels, Relation, Span
from workers.runner import run_now

OWNER = Curator(1, "owner", "admin")


def document(name, text, spans=None, relations=None, **more):
    """A JSONL record. A span is (words, type), and a relation is (head words, tail words, type)."""
    record = {"id": name, "text": text, **more}
    if spans is not None:
        record["spans"] = [
            {"id": words, "start": text.index(words), "end": text.index(words) + len(words)}
            | {"label": label}
            for words, label in spans
        ]
    if relations is not None:
        record["relations"] = [{"head": h, "tail": t, "label": label} for h, t, label in relations]
    return record


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def add(project, records, split="train", **options):
    """Import JSONL records, and return the report."""
    path = write_jsonl(project.folder.parent / f"{secrets.token_hex(4)}.jsonl", records)
    report = run_now(project, Ingest((str(path),), split=split, **options))
    assert not report.refused
    return report


def sentences(project):
    papers, _ = corpus.find_documents(project, count=10_000)
    return [each for paper in papers for each in corpus.sentences_of(project, paper.id)]


def labels(sentence, spans=(), relations=()):
    """Labels for a stored sentence, given as `document` takes them."""
    starts = {words: sentence.start + sentence.text.index(words) for words, _ in spans}
    found = {words: Span(starts[words], starts[words] + len(words), kind) for words, kind in spans}
    links = tuple(Relation(found[head], found[tail], kind) for head, tail, kind in relations)
    return Labels(tuple(found.values()), links)


def save(project, sentence, spans=(), relations=(), curator=OWNER, **options):
    """Save as the editor would, and return the revision's id."""
    said = saves.Save(
        secrets.token_hex(8), sentence.id, labels(sentence, spans, relations), **options
    )
    assert saves.save_all(project, curator, [said]) == [None]
    return said.id
