"""Writing one import's documents and labels."""

import hashlib
import random
import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from sqlalchemy import Connection, Table, func, insert, select

from db import recuts, revisions, sentences, tables
from db.codec import encode, encode_labels
from db.imports import ImportReport
from db.project import Project, batches, write_batches
from db.sentences import StoredSentence
from matsci.annotations import Labels, Range
from matsci.documents import Annotation, Document, Split
from matsci.gold import clip, distribute
from matsci.revisions import Revision, resolve
from matsci.text.sentences import keep_spans_whole

_d = tables.documents.c
_s = tables.sentences.c
Rows = list[dict[str, Any]]

# Shuffled documents are dealt in this order, so a small project has something to train on.
_DEAL: tuple[Split, ...] = (*("train",) * 8, "dev", "test")
_SENTENCES_PER_BATCH = 2000
_SECTION_NAMES = {"title": "Title", "abstract": "Abstract", "caption": "Captions"}


@dataclass(frozen=True)
class _Incoming:
    document: Document
    source: str
    digest: str


class Intake:
    """Takes prepared documents one by one. `close` returns the older sentences that gained labels."""

    def __init__(self, project: Project, import_id: int, report: ImportReport) -> None:
        self._project, self._import, self._report = project, import_id, report
        self.notes: Counter[str] = Counter()
        self._waiting: list[_Incoming] = []
        self._waiting_sentences = 0
        self._repeats: list[_Incoming] = []
        self._now = time.time()
        self._revision_ids = (f"import-{import_id}-{number}" for number in count())
        self._copies: Counter[str] = Counter()
        with project.read() as connection:
            self._dealt = connection.scalar(select(func.count()).where(_d.split_drawn)) or 0

    def add(self, document: Document, source: str) -> None:
        digest = hashlib.sha256(document.text.encode()).hexdigest()
        self._waiting.append(_Incoming(document, source, digest))
        self._waiting_sentences += len(document.sentences)
        if self._waiting_sentences >= _SENTENCES_PER_BATCH:
            self._flush()

    def close(self) -> set[int]:
        self._flush()
        relabelled: set[int] = set()
        for batch in batches(self._repeats):
            self._make_room(batch)
        for batch in batches(self._repeats):
            relabelled |= self._add_to_known(batch)
        return relabelled

    def _flush(self) -> None:
        waiting, self._waiting, self._waiting_sentences = self._waiting, [], 0
        with self._project.read() as connection:
            splits = dict(_look_up(connection, _d.digest, _d.split, [e.digest for e in waiting]))
            new = []
            for each in waiting:
                if each.digest not in splits:
                    splits[each.digest] = each.document.split
                    new.append(each)
                    continue
                self._report.duplicates += 1
                self._repeats += [each] if each.document.annotations else []
                if each.document.split not in (None, splits[each.digest]):
                    self.notes["duplicates stay in the split that they were first given"] += 1
            names = self._unique_names(connection, [each.document.name for each in new])
        if new:
            self._store(new, names)

    def _store(self, new: Sequence[_Incoming], names: Sequence[str]) -> None:
        papers = list(map(self._document_row, new, names, self._splits(new)))
        ids = self._insert_numbered(tables.documents, papers)
        rows: Rows = []
        said: list[tuple[int, Revision]] = []
        offered: list[tuple[int, Labels]] = []
        for each, paper, document_id in zip(new, papers, ids, strict=True):
            document = each.document
            opinions, suggested = self._shares(document, document.sentences)
            for index, (start, end) in enumerate(document.sentences):
                outcome = resolve(opinions[index])
                said += [(len(rows), revision) for revision in opinions[index]]
                offered += [(len(rows), suggested[index])] if index in suggested else []
                self._report.labelled += bool(opinions[index])
                rows.append(
                    {
                        "document_id": document_id,
                        "import_id": self._import,
                        "start": start,
                        "end": end,
                        "text": document.text[start:end],
                        "split": paper["split"],
                        "section": _section_at(document, start),
                        "state": outcome.state,
                        "gold": outcome.gold.id if outcome.gold else None,
                        "draw": random.random(),
                    }
                )
        ids = self._insert_numbered(tables.sentences, rows)
        self._insert_labels(
            [(ids[row], revision) for row, revision in said],
            [(ids[row], labels) for row, labels in offered],
        )
        self._report.documents += len(new)
        self._report.sentences += len(rows)

    def _make_room(self, batch: Sequence[_Incoming]) -> None:
        """Merge stored sentences whose boundary would cut one of the new spans."""
        for each, stored in self._with_stored_sentences(batch):
            spans = [span for a in each.document.annotations for span in a.labels.spans]
            if keep_spans_whole([row.bounds for row in stored], spans) == [r.bounds for r in stored]:
                continue
            with self._project.write() as connection:
                stored = sentences.matching(connection, _s.document_id == stored[0].document_id)
                for start, end in keep_spans_whole([row.bounds for row in stored], spans):
                    old = [row for row in stored if start <= row.start < end] or stored[-1:]
                    if [row.bounds for row in old] != [(start, end)]:
                        recuts.replace_sentences(connection, old, [(min(start, old[0].start), end)])

    def _add_to_known(self, batch: Sequence[_Incoming]) -> set[int]:
        known = list(self._with_stored_sentences(batch))
        with self._project.read() as connection:
            history = revisions.histories(connection, {r.id for _, rows in known for r in rows})
        said: list[tuple[int, Revision]] = []
        offered: list[tuple[int, Labels]] = []
        for each, rows in known:
            opinions, suggested = self._shares(each.document, [row.bounds for row in rows])
            offered += [(rows[index].id, labels) for index, labels in suggested.items()]
            for row, new in zip(rows, opinions, strict=True):
                for revision in new:
                    if not any(_repeats(revision, old) for old in history[row.id]):
                        history[row.id].append(revision)
                        said.append((row.id, revision))
        self._insert_labels(said, offered)
        relabelled = {sentence for sentence, _ in said}
        self._report.labelled += len(relabelled)
        return relabelled

    def _with_stored_sentences(
        self, batch: Sequence[_Incoming]
    ) -> list[tuple[_Incoming, list[StoredSentence]]]:
        with self._project.read() as connection:
            ids = dict(_look_up(connection, _d.digest, _d.id, [each.digest for each in batch]))
            stored = sentences.by_document(connection, ids.values())
        return [(each, stored[ids[each.digest]]) for each in batch]

    def _shares(
        self, document: Document, bounds: Sequence[Range]
    ) -> tuple[list[list[Revision]], dict[int, Labels]]:
        """Each sentence's revisions, and the suggestions by sentence index."""
        opinions: list[list[Revision]] = [[] for _ in bounds]
        suggested: dict[int, Labels] = {}
        for annotation in document.annotations:
            for index, labels, unknown in _checked_shares(annotation, bounds):
                if annotation.suggested:
                    suggested[index] = labels
                    continue
                revision = Revision(
                    id=next(self._revision_ids),
                    sentence=0,
                    curator=annotation.annotator,
                    status="done",
                    labels=labels,
                    origin="import",
                    unknown=unknown,
                    import_id=self._import,
                    created_at=self._now,
                )
                opinions[index].append(revision)
        return opinions, suggested

    def _insert_labels(
        self, said: Sequence[tuple[int, Revision]], offered: Sequence[tuple[int, Labels]]
    ) -> None:
        rows = [revisions.row_of(each, None) | {"sentence_id": key} for key, each in said]
        for connection, batch in write_batches(self._project, rows):
            connection.execute(insert(tables.revisions), batch)
        rows = [
            {"sentence_id": key, "import_id": self._import, "labels": encode_labels(labels)}
            for key, labels in offered
        ]
        for connection, batch in write_batches(self._project, rows):
            connection.execute(insert(tables.suggestions), batch)
        self._report.suggested += len(offered)

    def _insert_numbered(self, table: Table, rows: Rows) -> list[int]:
        """Insert rows and return their ids, which rise in order while we hold the write lock."""
        ids: list[int] = []
        for connection, batch in write_batches(self._project, rows):
            connection.execute(insert(table), batch)
            newest = select(table.c.id).order_by(table.c.id.desc()).limit(len(batch))
            ids += sorted(connection.scalars(newest))
        return ids

    def _splits(self, new: Sequence[_Incoming]) -> list[Split]:
        undecided = sum(each.document.split is None for each in new)
        dealt = [_DEAL[turn % len(_DEAL)] for turn in range(self._dealt, self._dealt + undecided)]
        self._dealt += undecided
        random.shuffle(dealt)
        return [each.document.split or dealt.pop() for each in new]

    def _unique_names(self, connection: Connection, wanted: Sequence[str]) -> list[str]:
        taken = {name for name, _ in _look_up(connection, _d.name, _d.id, wanted)}
        names = []
        for first_choice in wanted:
            name = first_choice
            while name in taken:
                self._copies[first_choice] += 1
                name = f"{first_choice}-{self._copies[first_choice] + 1}"
                taken.update(connection.scalars(select(_d.name).where(_d.name == name)))
            self.notes["documents renamed, because their name was taken"] += name != first_choice
            taken.add(name)
            names.append(name)
        return names

    def _document_row(self, incoming: _Incoming, name: str, split: Split) -> dict[str, Any]:
        document = incoming.document
        return {
            "import_id": self._import,
            "name": name,
            "digest": incoming.digest,
            "split": split,
            "split_drawn": document.split is None,
            "title": str(document.meta.get("title") or ""),
            "doi": str(document.meta.get("doi") or ""),
            "source": incoming.source,
            "meta": encode(dict(document.meta)),
            "sections": encode(document.sections),
            "text": document.text,
        }


def _look_up(
    connection: Connection, key: Any, value: Any, wanted: Sequence[str]
) -> Iterator[tuple[Any, Any]]:
    for batch in batches(wanted):
        yield from connection.execute(select(key, value).where(key.in_(batch))).all()


def _checked_shares(
    annotation: Annotation, bounds: Sequence[Range]
) -> Iterator[tuple[int, Labels, tuple[Range, ...]]]:
    """The index, labels and unknown stretches of each sentence that the annotation speaks of."""
    gaps = sorted(annotation.unknown)
    gap_ends = [end for _, end in gaps]
    for index, labels in enumerate(distribute(annotation.labels, bounds)):
        start, end = bounds[index]
        nearby = gaps[bisect_right(gap_ends, start) : bisect_right(gap_ends, end) + 1]
        unknown = clip(nearby, start, end)
        if unknown == ((start, end),):
            # In an unchecked sentence, the far end of another sentence's relation is no label.
            links = [link for link in labels.relations or () if not link.within(start, end)]
            if set(labels.spans) <= {each for link in links for each in (link.head, link.tail)}:
                continue
        yield index, labels, unknown


def _repeats(new: Revision, old: Revision) -> bool:
    """Whether an imported revision brings nothing that the older one lacks."""
    if new.curator not in ("", old.curator) or old.status != "done":
        return False
    same_relations = new.labels.relations is None or (
        old.labels.relations is not None and set(new.labels.relations) == set(old.labels.relations)
    )
    return same_relations and set(new.labels.spans) == set(old.labels.spans)


def _section_at(document: Document, offset: int) -> str:
    index = bisect_right(document.sections, offset, key=lambda section: section.start) - 1
    if index < 0 or document.sections[index].end <= offset:
        return ""
    section = document.sections[index]
    return _SECTION_NAMES.get(section.kind, section.title)
