"""Writing one import's labels, sentence by sentence."""

import hashlib
import time
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from db import revisions, tables
from db.bulk_insert import insert_rows
from db.codec import encode_labels
from db.imports import ImportReport
from db.project import Project, write_batches
from matsci.annotations import Labels, Range
from matsci.documents import Annotation, Document
from matsci.gold import clip, distribute
from matsci.revisions import Revision


@dataclass(slots=True)
class Share:
    """What an import says about one sentence."""

    opinions: list[Revision] = field(default_factory=list)
    suggestion: Labels | None = None


def digest_of(document: Document) -> str:
    return hashlib.sha256(document.text.encode()).hexdigest()


class LabelIntake:
    def __init__(self, project: Project, import_id: int, report: ImportReport) -> None:
        self._project, self._import, self._report = project, import_id, report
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
