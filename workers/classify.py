"""Train a question's classifier on its marks, and guess the class of everything else."""

import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from db import guesses, marks, questions
from db.guesses import Classify, Guess
from db.pretraining import located
from db.project import Project, batches
from db.questions import Asked
from db.settings import load as load_settings
from matsci.documents import SPLITS
from matsci.errors import UserError
from matsci.nn.classifier import Classifier, Marked, train_quick, train_tuned
from matsci.nn.devices import default_encoder
from matsci.progress import Progress, portion
from matsci.triage import SCHEDULES, Assessment, assess, chance_off_topic, likeliest

_LOT = 64
_LEAST_SECONDS = 10
"""How long a round guesses before it gives way, so that a quick curator does not starve it."""


def run(project: Project, request: Classify, progress: Progress) -> Assessment | None:
    asked = questions.get(project, request.question)
    saved = _folder(project, asked) / str(asked.round)
    is_fresh = asked.assessment and not guesses.wants_training(project, asked)
    if request.scheduled and is_fresh and saved.exists():
        classifier = Classifier.load(saved)
    else:
        asked, classifier = _train(project, asked, portion(progress, 0.0, 0.5))
    waiting, newest_import = guesses.stale(project, asked)
    started = time.monotonic()
    for number, lot in enumerate(batches(questions.read_items(project, asked, waiting), _LOT)):
        done = number * _LOT
        progress(0.5 + done / len(waiting) / 2, f"Classifying, {done:,} of {len(waiting):,}")
        chances = classifier.chances([item.reading for item in lot])
        guessed = [_guess(asked, item.id, own) for item, own in zip(lot, chances, strict=True)]
        may_yield = request.scheduled and time.monotonic() - started > _LEAST_SECONDS
        if not guesses.store(project, asked, guessed) or (
            may_yield and guesses.wants_training(project, asked)
        ):
            return asked.assessment
    guesses.end_round(project, asked, newest_import)
    return asked.assessment


def _train(project: Project, asked: Asked, progress: Progress) -> tuple[Asked, Classifier]:
    question, (labels, learnt) = asked.question, marks.labels(project, asked)
    if len(set(labels.values())) < 2:
        raise UserError(f'"{question.name}" needs marks of two classes before it can learn.')
    splits: dict[str, list[tuple[str, int]]] = {split: [] for split in SPLITS}
    for item in questions.read_items(project, asked, list(labels)):
        splits[item.split].append((item.reading, question.classes.index(labels[item.id])))
    encoder = load_settings(project).encoder or default_encoder()
    progress(0.0, f"Loading {encoder}")
    settings = (len(question.classes), located(project, encoder), SCHEDULES[question.method])
    taught: Marked
    if question.method == "quick":
        taught = scored = [each for own in splits.values() for each in own]
        classifier, chances = train_quick(taught, *settings, project.cache, progress)
    else:
        taught, scored = splits["train"], splits["test"] or splits["dev"]
        if not taught:
            raise UserError("No marked item is in the train split. Mark more, or use quick.")
        # Dev may choose the epoch only when something else gives the score.
        dev = splits["dev"] if splits["test"] else []
        classifier = train_tuned(taught, dev, *settings, progress=progress)
        chances = classifier.chances([text for text, _ in scored])
    held_out = [(question.classes[c], own) for (_, c), own in zip(scored, chances, strict=True)]
    asked = guesses.begin_round(
        project, asked, assess(question, encoder, len(taught), held_out), learnt
    )
    shutil.rmtree(_folder(project, asked), ignore_errors=True)
    if question.method == "tuned":
        classifier.save(_folder(project, asked) / str(asked.round))
    return asked, classifier


def _guess(asked: Asked, item: int, chances: Sequence[float]) -> Guess:
    threshold = asked.assessment.threshold if asked.assessment else None
    keeps_out = threshold is not None and chance_off_topic(asked.question, chances) > threshold
    return Guess(item, *likeliest(asked.question, chances), keeps_out)


def _folder(project: Project, asked: Asked) -> Path:
    """Where a tuned classifier waits for new text. Without it, the job trains again."""
    return project.cache / "classifiers" / str(asked.id)
