"""Freeze the checked labels as a named version, with its dataset card."""

import hashlib
import time
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from db import corpus, gold, schemas, survey, versions
from db.gold import Selection
from db.project import Project, batches
from db.versions import Freeze, Version
from matsci.cards import Card, Contents
from matsci.documents import SPLITS, Document
from matsci.errors import UserError
from matsci.formats.collector import collector_slowed
from matsci.formats.writing import write
from matsci.progress import Progress


def run(project: Project, request: Freeze, progress: Progress) -> Version:
    versions.check_name(project, request.name)
    history, total = schemas.load(project), corpus.progress(project).labelled
    contents, left_out = Contents(), Counter[str]()

    def documents() -> Iterator[Document]:
        for batch in batches(gold.documents(project, Selection(request.splits), left_out), 50):
            done = contents.total("sentences")
            progress(0.8 * min(done / max(total, 1), 1), f"Freezing, {done:,} sentences so far")
            sources = versions.import_names(project, [each.name for each in batch])
            for document in batch:
                contents.add(document, sources.get(document.name, ""))
                yield document

    project.cache.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=project.cache) as folder, collector_slowed():
        path = Path(folder, "version.jsonl")
        write("jsonl", documents(), history.schema, path)
        if not contents.total("documents"):
            raise UserError("There are no checked sentences to freeze. Label some first.")
        if schemas.load(project).version != history.version:
            raise UserError("The schema was changed just now. Freeze the version again.")
        with path.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
        progress(0.8, "Writing the dataset card")
        card = Card(
            request.name,
            request.note,
            request.licence,
            date.today(),
            checksum,
            history.schema,
            contents,
            left_out,
            survey.agreement(project, request.splits or SPLITS),
            survey.stamping(project)[0],
        )
        sizes = contents.total("documents"), contents.total("sentences")
        version = Version(
            request.name, request.note, request.curator, time.time(), *sizes, checksum
        )
        versions.add(project, version, card.markdown(), history.schema, path)
    return version
