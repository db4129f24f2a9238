"""Tag files with the serving model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from db import models, schemas
from db.project import Project, batches
from db.requests import Predict, PredictReport
from matsci.documents import Annotation, Document
from matsci.errors import UserError
from matsci.formats.reading import read_paths
from matsci.formats.writing import write
from matsci.gold import combine
from matsci.preparation import unlabelled_sentences, with_sentences
from workers.runner import Progress
from workers.serving import Serving

_DOCUMENTS = 100


def run(project: Project, request: Predict, progress: Progress) -> PredictReport:
    serving = Serving(project, models.require_serving(project))
    refused: list[str] = []
    documents = _read(project, request, progress, refused)
    tagged = (each for batch in batches(documents, _DOCUMENTS) for each in _tag(serving, batch))
    schema = schemas.load(project).schema
    written = write("jsonl", tagged, schema, project.folder / request.output, request.overwrite)
    return PredictReport(written.documents, written.spans, written.relations, refused)


def _read(
    project: Project, request: Predict, progress: Progress, refused: list[str]
) -> Iterator[Document]:
    found, before = False, 0.0
    for file in read_paths([project.folder / path for path in request.paths], request.format):
        try:
            # Labels that came with a file must not steer its sentences, or they would leak in.
            documents = [with_sentences(replace(each, annotations=())) for each in file.documents]
        except UserError as error:
            refused.append(f"{file.name}: {error}")
            continue
        refused += [file.error] if file.error else []
        for done, document in enumerate(documents):
            progress(before + (file.fraction - before) * done / len(documents), "Tagging")
            found = True
            yield document
        before = file.fraction
    if not found:
        raise UserError(refused[0] if refused else "Those paths hold no text to tag.")


def _tag(serving: Serving, documents: Sequence[Document]) -> Iterator[Document]:
    groups = [unlabelled_sentences(each, str(key)) for key, each in enumerate(documents)]
    labels = iter(serving.labels([sentence for group in groups for sentence in group]))
    for document in documents:
        own = islice(labels, len(document.sentences))
        found = combine(list(zip(document.sentences, own, strict=True)))
        yield replace(document, annotations=(Annotation(found, suggested=True),))
