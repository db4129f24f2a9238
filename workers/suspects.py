"""Look for labels that are probably wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from db import schemas, settings, suspects
from db.pretraining import located
from db.project import Project
from matsci.annotations import Labels
from matsci.documents import Sentence
from matsci.errors import UserError
from matsci.progress import Progress, portion
from matsci.schema import Schema
from matsci.suspects import likeness, tagging, usage
from matsci.suspects.clues import LEAST_SENTENCES, Clue, folds
from matsci.suspects.ranking import rank
from matsci.values.table import implausible

_TAGGERS = 3
# Such a value looks just like a right one, so the other witnesses speak for it, with about -12.
_WEIGHT_OF_VALUE = 25.0


def run(project: Project, request: suspects.Suspects, progress: Progress) -> int:
    """Returns how many sentences were looked at."""
    edition, gold = suspects.settled(project)
    sentences = list(gold.values())
    progress(0.0, "Comparing the labels with each other")
    clues = [*usage.clues(sentences), *likeness.clues(sentences)]
    clues += _implausible(sentences, schemas.load(project).schema)
    try:
        clues += list(_tagged(project, sentences, portion(progress, 0.1, 1.0)))
        note = ""
    except UserError as error:
        note = f"No tagger could be trained, so the labels were only compared. {error}"
    suspects.store(project, edition, list(gold), rank(sentences, clues), note)
    return len(sentences)


def _implausible(sentences: Sequence[Sentence], schema: Schema) -> Iterator[Clue]:
    for index, sentence in enumerate(sentences):
        for span, reason in implausible(sentence, schema):
            yield Clue(index, (span.start, span.end), span.label, _WEIGHT_OF_VALUE, reason)


def _tagged(project: Project, sentences: Sequence[Sentence], progress: Progress) -> Iterator[Clue]:
    """Each sentence is judged by a tagger that was trained on others, and is then thrown away."""
    turns = list(folds(sentences, _TAGGERS))
    if not turns or not any(each.labels.spans for each in sentences):
        raise UserError(f"It takes {LEAST_SENTENCES} different sentences with spans.")
    # These load torch, which a small project can do without.
    from matsci.nn.devices import default_encoder
    from matsci.nn.training import train
    from matsci.recipes import RECIPES

    encoder = located(project, settings.load(project).encoder or default_encoder())
    bare = [replace(each, labels=Labels(each.labels.spans)) for each in sentences]
    for turn, (learnt, judged) in enumerate(turns):
        model = train(
            [bare[index] for index in learnt],
            recipe=RECIPES["quick"],
            encoder=encoder,
            cache=project.cache,
            progress=portion(progress, turn / _TAGGERS, (turn + 1) / _TAGGERS),
        )
        asked = [bare[index] for index in judged]
        views = zip(model.doubts(asked), model.predict(asked, relations=False), strict=True)
        for index, (doubts, prediction) in zip(judged, views, strict=True):
            yield from tagging.clues(index, sentences[index], doubts, prediction.labels)
