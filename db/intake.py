"""Writing one import's documents and sentences."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Table, func, select

from db import tables
from db.bulk_insert import insert_rows
from db.codec import encode
from db.imports import Amendments, ImportReport
from db.intake_duplicates import Duplicates
from db.intake_labels import LabelIntake, Share, digest_of
from db.project import Project, batches, write_batches
from matsci.documents import Coverage, Document, Split
from matsci.revisions import resolve

_d = tables.documents.c
Rows = list[dict[str, Any]]

# Shuffled documents are dealt in this order, so a small project has something to train on.
_DEAL: tuple[Split, ...] = (*("train",) * 8, "dev", "test")
_SENTENCES_PER_BATCH = 2000


@dataclass(frozen=True, slots=True)
class _Incoming:
    document: Document
    source: str
    digest: str


class Intake:
    """Takes prepared documents one by one, and stores them in batches."""

    def __init__(self, project: Project, import_id: int, report: ImportReport) -> None:
        self._project, self._import, self._report = project, import_id, report
        self.notes: Counter[str] = Counter()
        self._labels = LabelIntake(project, import_id, report)
        self._duplicates = Duplicates(project, import_id, self._labels, report, self.notes)
        self._waiting: list[_Incoming] = []
        self._waiting_sentences = 0
        self._copies: Counter[str] = Counter()
        with project.read() as connection:
            self._dealt = connection.scalar(select(func.count()).where(_d.split_drawn)) or 0

    def add(self, document: Document, source: str) -> None:
        self._waiting.append(_Incoming(document, source, digest_of(document)))
        self._waiting_sentences += len(document.sentences)
        if self._waiting_sentences >= _SENTENCES_PER_BATCH:
            self._flush()

    def close(self, coverage: Coverage) -> Amendments:
        """Store the rest, and return what the last commit must change in older documents."""
        self._flush()
        return self._duplicates.store(coverage)

    def _flush(self) -> None:
        waiting, self._waiting, self._waiting_sentences = self._waiting, [], 0
        with self._project.read() as connection:
            splits = dict(_look_up(connection, _d.digest, _d.split, [e.digest for e in waiting]))
            new = []
            for each in waiting:
                if each.digest in splits:
                    self._duplicates.add(each.document, splits[each.digest])
                else:
                    splits[each.digest] = each.document.split
                    new.append(each)
            names = self._unique_names(connection, [each.document.name for each in new])
        if new:
            self._store(new, names)

    def _store(self, new: Sequence[_Incoming], names: Sequence[str]) -> None:
        papers = list(map(self._document_row, new, names, self._splits(new)))
        ids = self._insert_numbered(tables.documents, papers)
        rows: Rows = []
        shares: list[Share] = []
        for each, paper, document_id in zip(new, papers, ids, strict=True):
            document = each.document
            own = self._labels.shares(document, document.sentences)
            shares += own
            for (start, end), share in zip(document.sentences, own, strict=True):
                outcome = resolve(share.opinions)
                rows.append(
                    {
                        "document_id": document_id,
                        "import_id": self._import,
                        "start": start,
                        "end": end,
                        "text": document.text[start:end],
                        "split": paper["split"],
                        "section": document.section_at(start),
                        "state": outcome.state,
                        "gold": outcome.gold.id if outcome.gold else None,
                        "draw": random.random(),
                    }
                )
        ids = self._insert_numbered(tables.sentences, rows)
        self._labels.store(list(zip(ids, shares, strict=True)))
        self._report.documents += len(new)
        self._report.sentences += len(rows)
        self._report.labelled += sum(bool(share.opinions) for share in shares)

    def _insert_numbered(self, table: Table, rows: Rows) -> list[int]:
        """Insert rows and return their ids, which rise in order while we hold the write lock."""
        ids: list[int] = []
        for connection, batch in write_batches(self._project, rows):
            insert_rows(connection, table, batch)
            newest = select(table.c.id).order_by(table.c.id.desc()).limit(len(batch))
            ids += sorted(connection.scalars(newest).all())
        return ids

    def _splits(self, new: Sequence[_Incoming]) -> list[Split]:
        undecided = sum(each.document.split is None for each in new)
        dealt = [_DEAL[turn % len(_DEAL)] for turn in range(self._dealt, self._dealt + undecided)]
        self._dealt += undecided
        random.shuffle(dealt)
        return [each.document.split or dealt.pop() for each in new]

    def _unique_names(self, connection: Connection, wanted: Sequence[str]) -> list[str]:
        taken = {name for name, _ in _look_up(connection, _d.name, _d.id, wanted)}
        names, pending = list(wanted), list(range(len(wanted)))
        while True:
            clashing = []
            for index in pending:
                if names[index] in taken:
                    self._copies[wanted[index]] += 1
                    names[index] = f"{wanted[index]}-{self._copies[wanted[index]] + 1}"
                    clashing.append(index)
                else:
                    taken.add(names[index])
            if not (pending := clashing):
                break
            tried = [names[index] for index in pending]
            taken.update(name for name, _ in _look_up(connection, _d.name, _d.id, tried))
        renamed = sum(name != first for name, first in zip(names, wanted, strict=True))
        self.notes["documents renamed, because the name was taken"] += renamed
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
