"""What an import adds to documents that are already stored: their new labels."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from sqlalchemy import Connection, exists, func, select, update

from db import recuts, revisions, schemas, sentences, tables
from db.imports import Amendments, ImportReport
from db.intake_labels import LabelIntake, digest_of
from db.project import Project, batches
from db.sentences import StoredSentence
from db.triage_tables import marks
from matsci.annotations import Labels, Relation, Span
from matsci.documents import Coverage, Document, Split
from matsci.formats.spool import Spool, in_lots
from matsci.revisions import Revision, resolve
from matsci.text.sentences import keep_spans_whole

_d = tables.documents.c
_r = tables.revisions.c
_s = tables.sentences.c
_SPLIT_KEPT = "duplicates left in their earlier split"


class Duplicates:
    def __init__(
        self,
        project: Project,
        import_id: int,
        labels: LabelIntake,
        report: ImportReport,
        notes: Counter[str],
    ) -> None:
        self._project, self._import, self._labels = project, import_id, labels
        self._report, self._notes = report, notes
        self._labelled = Spool()
        self._asked_splits: dict[str, Split] = {}

    def add(self, document: Document, stored_split: Split | None) -> None:
        self._report.duplicates += 1
        if document.annotations:
            self._labelled.append(document)
        if document.split and document.split != stored_split:
            if any(not each.suggested for each in document.annotations):
                self._asked_splits.setdefault(digest_of(document), document.split)
            else:
                self._notes[_SPLIT_KEPT] += 1

    def store(self, coverage: Coverage) -> Amendments:
        """Store the labels that are new. `coverage` has the types as they will be at the end."""
        # Joining sentences carries only visible labels along, so every join comes first.
        for lot in in_lots(self._labelled):
            for document, stored in self._with_stored_sentences(lot):
                self._make_room(document, stored)
        relabelled: set[int] = set()
        for lot in in_lots(self._labelled):
            relabelled.update(self._add_news(self._with_stored_sentences(lot)))
        with self._project.read() as connection:
            return Amendments(
                self._states(connection, relabelled, coverage),
                self._moves(connection),
                connection.scalar(select(func.max(_r.number))) or 0,
            )

    def _with_stored_sentences(
        self, documents: Sequence[Document]
    ) -> list[tuple[Document, list[StoredSentence]]]:
        digests = list(map(digest_of, documents))
        with self._project.read() as connection:
            found = connection.execute(select(_d.digest, _d.id).where(_d.digest.in_(digests)))
            ids = dict(found.all())
            stored = sentences.by_document(connection, ids.values())
        return [(each, stored[ids[key]]) for each, key in zip(documents, digests, strict=True)]

    def _make_room(self, document: Document, stored: Sequence[StoredSentence]) -> None:
        """Join stored sentences whose boundary would cut one of the new spans."""
        spans = [span for each in document.annotations for span in each.labels.spans]
        bounds = [row.bounds for row in stored]
        if keep_spans_whole(bounds, spans) == bounds:
            return
        with self._project.write() as connection:
            stored = sentences.matching(connection, _s.document_id == stored[0].document_id)
            starts = [row.start for row in stored]
            for start, end in keep_spans_whole([row.bounds for row in stored], spans):
                old = stored[bisect_left(starts, start) : bisect_left(starts, end)]
                if [row.bounds for row in old] != [(start, end)]:
                    (new,) = recuts.replace_sentences(connection, old, [(start, end)])
                    # Our own labels still take their types from the import, once it ends.
                    ours = (_r.sentence_id == new) & (_r.import_id + 0 == self._import)
                    unset = update(tables.revisions).values(schema_id=None, covers=None)
                    connection.execute(unset.where(ours))
                    self._notes["sentences joined or stretched, so as not to cut a span"] += 1

    def _add_news(self, known: Sequence[tuple[Document, list[StoredSentence]]]) -> list[int]:
        with self._project.read() as connection:
            history = _histories(connection, {row.id for _, rows in known for row in rows})
        news = []
        for document, rows in known:
            shares = self._labels.shares(document, [row.bounds for row in rows])
            for row, share in zip(rows, shares, strict=True):
                before = history[row.id]
                share.opinions = [new for new in share.opinions if _is_news(new, before)]
                if share.opinions and all(old.import_id != self._import for old in before):
                    self._report.labelled += 1
                before += share.opinions
                news.append((row.id, share))
        self._labels.store(news)
        return [sentence for sentence, share in news if share.opinions]

    def _states(
        self, connection: Connection, relabelled: Collection[int], coverage: Coverage
    ) -> list[tuple[int, str, str | None]]:
        """Each sentence with the state and gold that it will have when our labels show."""
        covers = schemas.history(connection).version + 1
        states: list[tuple[int, str, str | None]] = []
        for batch in batches(sorted(relabelled)):
            for sentence, history in _histories(connection, batch).items():
                shown = [
                    replace(each, covers=covers, coverage=coverage)
                    if each.import_id == self._import
                    else each
                    for each in history
                ]
                outcome = resolve(shown)
                states.append((sentence, outcome.state, outcome.gold.id if outcome.gold else None))
        return states

    def _moves(self, connection: Connection) -> list[tuple[int, Split]]:
        """A split that was only drawn gives way to the one that the first labels come with."""
        others = (_r.status != "skipped") & (func.coalesce(_r.import_id, 0) != self._import)
        labelled = exists().where(_s.document_id == _d.id, _r.sentence_id == _s.id, others)
        marked = exists().where(marks.c.document_id == _d.id)
        free = select(_d.id, _d.digest).where(_d.split_drawn, ~labelled, ~marked)
        moves = [
            (document, self._asked_splits[digest])
            for batch in batches(self._asked_splits)
            for document, digest in connection.execute(free.where(_d.digest.in_(batch)))
        ]
        self._notes["unlabelled documents moved to the split given with their labels"] += len(moves)
        self._notes[_SPLIT_KEPT] += len(self._asked_splits) - len(moves)
        return moves


def _histories(connection: Connection, sentence_ids: Iterable[int]) -> dict[int, list[Revision]]:
    """Each sentence's revisions, oldest first, with those of the import under way."""
    found: dict[int, list[Revision]] = defaultdict(list)
    for batch in batches(sentence_ids):
        keys = select(_r.id).where(_r.sentence_id.in_(batch)).order_by(_r.number)
        for revision in revisions.by_id(connection, connection.scalars(keys).all()).values():
            found[revision.sentence].append(revision)
    return found


def _is_news(new: Revision, history: Iterable[Revision]) -> bool:
    """Whether an imported revision brings anything that none of the older ones has."""
    spans, links = set(new.labels.spans), new.labels.relations
    for old in history:
        known = old.labels.relations
        if (
            new.curator in ("", old.curator)
            and old.status == "done"
            and old.unknown in ((), new.unknown)
            and spans == set(old.labels.spans)
            and (links is None or (known is not None and set(links) == set(known)))
            and _details(new.labels) <= _details(old.labels)
        ):
            return False
    return True


def _details(labels: Labels) -> set[tuple[Span | Relation, object]]:
    """The attributes and notes, which two equal labels need not share."""
    items: tuple[Span | Relation, ...] = (*labels.spans, *(labels.relations or ()))
    return {(item, each) for item in items for each in (*item.attributes, item.note) if each}
