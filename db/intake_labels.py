"""Writing one import's labels, on its own sentences and on those of duplicate documents."""

import hashlib
import time
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from sqlalchemy import select

from db import recuts, revisions, sentences, tables
from db.bulk_insert import insert_rows
from db.codec import encode_labels
from db.imports import ImportReport
from db.project import Project, write_batches
from db.sentences import StoredSentence
from matsci.annotations import Labels, Range
from matsci.documents import Annotation, Document
from matsci.formats.spool import in_lots
from matsci.gold import clip, distribute
from matsci.revisions import Revision
from matsci.text.sentences import keep_spans_whole

_d = tables.documents.c


@dataclass(slots=True)
class Share:
    """What an import says about one sentence."""

    opinions: list[Revision] = field(default_factory=list)
    suggestion: Labels | None = None


def digest_of(document: Document) -> str:
    return hashlib.sha256(document.text.encode()).hexdigest()


class LabelIntake:
    def __init__(
        self, project: Project, import_id: int, report: ImportReport, notes: Counter[str]
    ) -> None:
        self._project, self._import, self._report, self._notes = project, import_id, report, notes
        self._now = time.time()
        self._ids = (f"import-{import_id}-{number}" for number in count())

    def shares(self, document: Document, bounds: Sequence[Range]) -> list[Share]:
        shares = [Share() for _ in bounds]
        for annotation in document.annotations:
            for index, labels, unknown in _checked_shares(annotation, bounds):
                if annotation.suggested:
                    shares[index].suggestion = labels
                    continue
                revision = Revision(
                    id=next(self._ids),
                    sentence=0,
                    curator=annotation.annotator,
                    status="done",
                    labels=labels,
                    origin="import",
                    unknown=unknown,
                    import_id=self._import,
                    created_at=self._now,
                )
                shares[index].opinions.append(revision)
        return shares

    def store(self, shares: Sequence[tuple[int, Share]]) -> None:
        """Store each share under its sentence's id."""
        said = (
            revisions.row_of(revision, None) | {"sentence_id": sentence}
            for sentence, share in shares
            for revision in share.opinions
        )
        for connection, batch in write_batches(self._project, said):
            insert_rows(connection, tables.revisions, batch)
        offered = [
            {"sentence_id": sentence, "import_id": self._import, "labels": encode_labels(labels)}
            for sentence, share in shares
            if (labels := share.suggestion)
        ]
        for connection, batch in write_batches(self._project, offered):
            insert_rows(connection, tables.suggestions, batch)
        self._report.suggested += len(offered)

    def add_to_known(self, duplicates: Sequence[Document]) -> set[int]:
        """Add what is new in the labels of documents already stored, and return those sentences."""
        # Joining sentences carries only visible labels along, so every join comes first.
        for lot in in_lots(duplicates):
            for document, stored in self._with_stored_sentences(lot):
                self._make_room(document, stored)
        relabelled: set[int] = set()
        for lot in in_lots(duplicates):
            relabelled.update(self._add_news(self._with_stored_sentences(lot)))
        return relabelled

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
            same_document = tables.sentences.c.document_id == stored[0].document_id
            stored = sentences.matching(connection, same_document)
            starts = [row.start for row in stored]
            for start, end in keep_spans_whole([row.bounds for row in stored], spans):
                old = stored[bisect_left(starts, start) : bisect_left(starts, end)]
                if [row.bounds for row in old] != [(start, end)]:
                    recuts.replace_sentences(connection, old, [(start, end)])
                    self._notes["sentences joined or stretched, so as not to cut a span"] += 1

    def _add_news(self, known: Sequence[tuple[Document, list[StoredSentence]]]) -> list[int]:
        with self._project.read() as connection:
            history = revisions.histories(connection, {r.id for _, rows in known for r in rows})
        news = []
        for document, rows in known:
            shares = self.shares(document, [row.bounds for row in rows])
            for row, share in zip(rows, shares, strict=True):
                before = history[row.id]
                share.opinions = [new for new in share.opinions if _is_news(new, before)]
                if share.opinions and all(old.import_id != self._import for old in before):
                    self._report.labelled += 1
                before += share.opinions
                news.append((row.id, share))
        self.store(news)
        return [sentence for sentence, share in news if share.opinions]


def _checked_shares(
    annotation: Annotation, bounds: Sequence[Range]
) -> Iterator[tuple[int, Labels, tuple[Range, ...]]]:
    """The index, labels and unknown stretches of each sentence that the annotation speaks of."""
    gaps = sorted(annotation.unknown)
    gap_ends = [end for _, end in gaps]
    for index, labels in enumerate(distribute(annotation.labels, bounds)):
        start, end = bounds[index]
        nearby = gaps[bisect_right(gap_ends, start) : bisect_right(gap_ends, end) + 1]
        unknown = clip(nearby, start, end) if nearby else ()
        if unknown == ((start, end),):
            # In an unchecked sentence, the far end of another sentence's relation is no label.
            links = [link for link in labels.relations or () if not link.within(start, end)]
            if set(labels.spans) <= {each for link in links for each in (link.head, link.tail)}:
                continue
        yield index, labels, unknown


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
        ):
            return False
    return True
