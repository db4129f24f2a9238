"""Class labels as the rows of a table: finding what each row is about, and listing them all."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence

import msgspec

from db import guesses, marks, questions
from db.project import Project
from db.questions import Asked, Item
from db.requests import Request
from matsci.documents import Split
from matsci.formats.classes import GUESSED, Row
from matsci.triage import Unit

# Less than is ever kept of a paper's opening, so that a whole text matches its opening.
_COMPARED_CHARS = 2000


class Classes(Request, frozen=True):
    """Import a table of class labels. A row whose text is not in the project adds it.

    A `question` that does not exist is made from the table's classes, `unit` and `off_topic`.
    """

    path: str
    question: str = ""
    unit: Unit | None = None
    off_topic: tuple[str, ...] = ()
    split: Split | None = None
    columns: dict[str, str] = msgspec.field(default_factory=dict)
    overwrite: bool = False
    curator: str = ""


def rows(project: Project, asked: Asked, with_guesses: bool = False) -> Iterator[Row]:
    for each in reversed(marks.latest(project, asked)):
        if each.label:
            yield _row(each.item, each.label, "checked", each.curator, None)
    guessed = guesses.all_of(project, asked) if with_guesses else {}
    for item in questions.read_items(project, asked, list(guessed)):
        guess = guessed[item.id]
        yield _row(item, guess.label, GUESSED, "", round(guess.confidence, 3))


def match(project: Project, asked: Asked, lines: Mapping[int, Sequence[Row]]) -> dict[int, int]:
    """The item of each line that has one. A line may come in several spellings.

    A name alone is trusted only where the row has no text, as names repeat between projects.
    """
    wanted: dict[Hashable, list[tuple[int, int]]] = defaultdict(list)
    for line, spellings in lines.items():
        for row in spellings:
            for rank, key in enumerate(_keys(row.document, row.doi, row.start, row.text)):
                if key and (rank < 3 or not row.text):
                    wanted[key].append((line, rank))
    best: dict[int, tuple[int, int]] = {}
    for item in questions.read_items(project, asked):
        for key in _keys(item.name, item.doi, item.start, item.text):
            for line, rank in wanted.pop(key, ()):
                best[line] = min(best.get(line, (rank, item.id)), (rank, item.id))
    return {line: item for line, (_, item) in best.items()}


def _keys(name: str, doi: str, start: int | None, text: str) -> list[Hashable]:
    """The ways to know an item, the surest first."""
    words = " ".join(text[:_COMPARED_CHARS].split())
    return [
        words and name and ("both", name, start, words),
        words and ("text", words),
        doi and ("doi", doi.lower(), start),
        name and ("name", name, start),
    ]


def _row(item: Item, label: str, status: str, curator: str, confidence: float | None) -> Row:
    about = item.name, item.doi, item.title, item.split, item.start
    return Row(*about, label, status, curator, confidence, item.text)
