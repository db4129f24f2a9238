"""Questions that give a paper or a sentence one class, and when a guess may keep a paper out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from matsci.documents import Section
from matsci.errors import UserError
from matsci.limits import MAX_TYPE_NAME_CHARS
from matsci.recipes import Schedule
from matsci.scoring import matthews, score_classes

Unit = Literal["document", "sentence"]
Method = Literal["quick", "tuned"]

KEYS = "123456789abcdefghijklmnopqrstuvwxyz"
"""The key of each class, in order."""

METHODS: dict[Method, str] = {
    "quick": "Retrains in seconds, on top of an encoder that stays as it is.",
    "tuned": "MatSciBERT's classifier, which tunes the encoder. It takes minutes to hours.",
}
SCHEDULES: dict[Method, Schedule] = {
    "quick": Schedule(30, 256, 0.1, min_steps=100, max_steps=1000, weight_decay=0.0, clip=0.0),
    "tuned": Schedule(10, 16, 3e-4, 5e-5, min_steps=100, weight_decay=0.0, keep_best=True),
}

WANTED_MARKS = 19
"""So many on-topic marks are the fewest that can show a risk as low as one in twenty."""
_LEAST_CERTAINTY = 0.8
_OPENING_CHARS = 2500


@dataclass(frozen=True)
class Question:
    """A paper whose class is `off_topic` stays out of the labelling queue."""

    name: str
    classes: tuple[str, ...]
    off_topic: tuple[str, ...] = ()
    unit: Unit = "document"
    method: Method = "quick"


RELEVANCE = Question("Relevance", ("relevant", "off-topic"), ("off-topic",))
FAMILY = Question(
    "Material family",
    ("glasses and ceramics", "metallic glasses", "alloys", "cement and concrete", "off-topic"),
    ("off-topic",),
)


@dataclass(frozen=True)
class Assessment:
    """A classifier, and how it did on `scored` marks that it had not learnt from.

    It keeps a paper out when the chance of being off-topic passes `threshold`, if there is one.
    """

    encoder: str
    marks: int
    scored: int
    accuracy: float
    f1: dict[str, float]
    matthews: float
    threshold: float | None

    def line(self) -> str:
        learnt = f"The classifier ({self.encoder}) has learnt from {self.marks:,} marks."
        if not self.scored:
            return learnt
        return (
            f"{learnt} It was right on {self.accuracy:.0%} of {self.scored:,} that were held out "
            f"from it (Matthews correlation {self.matthews:.2f})."
        )


def checked(question: Question) -> Question:
    """The question with tidy names, if it makes sense."""
    name, *classes = (" ".join(each.split()) for each in (question.name, *question.classes))
    if not all(0 < len(each) <= MAX_TYPE_NAME_CHARS for each in (name, *classes)):
        raise UserError(
            f"A question or a class needs a name of 1 to {MAX_TYPE_NAME_CHARS} letters."
        )
    if not 2 <= len(classes) <= len(KEYS):
        raise UserError(f"A question needs 2 to {len(KEYS)} classes, not {len(classes):,}.")
    if len({each.casefold() for each in classes}) < len(classes):
        raise UserError("Two classes have the same name.")
    question = replace(question, name=name, classes=tuple(classes))
    off_topic = {class_named(question, each) for each in question.off_topic}
    if off_topic and question.unit == "sentence":
        raise UserError("Only a question about papers can have an off-topic class.")
    if len(off_topic) == len(classes):
        raise UserError("At least one class must be on topic.")
    return replace(question, off_topic=tuple(each for each in classes if each in off_topic))


def class_named(question: Question, name: str) -> str:
    wanted = " ".join(name.split()).casefold()
    for each in question.classes:
        if each.casefold() == wanted:
            return each
    known = ", ".join(question.classes)
    raise UserError(f'"{question.name}" has no class "{name[:60]}". Its classes are: {known}.')


def abstract_of(text: str, sections: Sequence[Section]) -> str:
    """A paper's abstract or, where none is known, its opening."""
    abstract = "\n\n".join(text[s.start : s.end] for s in sections if s.kind == "abstract").strip()
    if abstract or len(text) <= _OPENING_CHARS:
        return abstract or text
    return f"{text[:_OPENING_CHARS]}…"


def likeliest(question: Question, chances: Sequence[float]) -> tuple[str, float]:
    return max(zip(question.classes, chances, strict=True), key=lambda pair: pair[1])


def chance_off_topic(question: Question, chances: Sequence[float]) -> float:
    return sum(chances[question.classes.index(each)] for each in question.off_topic)


def assess(
    question: Question, encoder: str, marks: int, held_out: Sequence[tuple[str, Sequence[float]]]
) -> Assessment:
    """`held_out` pairs a marked class with the chances given by a classifier that never saw it."""
    said = [likeliest(question, chances)[0] for _, chances in held_out]
    scores = score_classes([marked for marked, _ in held_out], said)
    f1 = {name: score.f1 for name, score in scores.by_type.items()}
    threshold = _threshold(question, held_out)
    return Assessment(encoder, marks, len(said), scores.micro.f1, f1, matthews(scores), threshold)


def _threshold(question: Question, held_out: Sequence[tuple[str, Sequence[float]]]) -> float | None:
    """A chance that at most one in twenty on-topic papers passes: a conformal bound."""
    on_topic = (chances for marked, chances in held_out if marked not in question.off_topic)
    risks = sorted((chance_off_topic(question, chances) for chances in on_topic), reverse=True)
    if not question.off_topic or len(risks) < WANTED_MARKS:
        return None
    return max(risks[(len(risks) + 1) // (WANTED_MARKS + 1) - 1], _LEAST_CERTAINTY)
