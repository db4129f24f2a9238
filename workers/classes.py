"""Import a table of class labels."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from db import class_tables, marks, questions
from db.class_tables import Classes
from db.marks import Mark
from db.project import Project
from db.questions import Asked
from db.requests import Ingest
from db.revisions import new_id
from matsci.documents import Document
from matsci.errors import UserError
from matsci.formats import classes, writing
from matsci.formats.base import Source
from matsci.formats.classes import Row
from matsci.progress import Progress, portion
from matsci.schema import Schema
from matsci.triage import Question, Unit, checked, class_named
from workers import ingest


def run(project: Project, request: Classes, progress: Progress) -> dict[str, int]:
    """Returns counts, each under a phrase. Nothing is stored if any row is at fault."""
    source = _source(project, request)
    rows, unit = classes.read(source)
    asked = questions.find(project, request.question)
    question = asked.question if asked else _new_question(request, rows, request.unit or unit)
    _check_fit(request, question, unit)
    for line, row in rows.items():
        try:
            rows[line] = replace(row, label=class_named(question, row.label))
        except UserError as error:
            raise source.error(f"{error} Name a new question to import these.", line) from None
    asked = asked or questions.get(project, marks.ask(project, question))
    progress(0.1, "Matching rows to the project's text")
    texts = {n: classes.document_of(source, n, row, question.unit) for n, row in rows.items()}
    cleaned = {line: replace(rows[line], text=new.text) for line, new in texts.items() if new}
    lines = {line: [row, cleaned.get(line, row)] for line, row in rows.items()}
    items = class_tables.match(project, asked, lines)
    if new := [document for line, document in texts.items() if document and line not in items]:
        added = _add(project, request, source, new, portion(progress, 0.2, 0.8))
        source.notes["documents added"] = added
        items = class_tables.match(project, asked, lines)
    source.notes["rows that match nothing in the project left out"] = len(rows) - len(items)
    progress(0.9, "Storing the classes")
    said = defaultdict(set)
    for line, item in sorted(items.items()):
        said[item].add(rows[line].label)
    return _mark(project, request, asked, said) | +source.notes


def _source(project: Project, request: Classes) -> Source:
    if unknown := request.columns.keys() - set(classes.FIELDS):
        raise UserError(f'"{min(unknown)}" is not one of: {", ".join(classes.FIELDS)}.')
    path = project.folder / request.path
    files = [each for each in path.rglob("*") if each.is_file()] if path.is_dir() else [path]
    if len(files) != 1:
        raise UserError(f"{path.name} is a folder. Name one table.")
    return Source(files[0], files[0].name, request.columns)


def _new_question(request: Classes, rows: Mapping[int, Row], unit: Unit) -> Question:
    names = {row.label.casefold(): row.label for row in reversed(list(rows.values()))}
    found = tuple(names[key] for key in sorted(names))
    return checked(Question(request.question or "Class", found, request.off_topic, unit))


def _check_fit(request: Classes, question: Question, unit: Unit) -> None:
    if (request.unit or unit) != question.unit and (request.unit or unit == "sentence"):
        raise UserError(f'"{question.name}" is about {question.unit}s. Name a new question.')
    if {class_named(question, each) for each in request.off_topic} - set(question.off_topic):
        raise UserError(
            f'"{question.name}" exists. Change its off-topic classes on the Triage page.'
        )


def _add(
    project: Project, request: Classes, source: Source, new: Sequence[Document], progress: Progress
) -> int:
    with TemporaryDirectory() as folder:
        path = Path(folder, source.name)
        writing.write("jsonl", new, Schema(), path)
        adding = Ingest((str(path),), "text", request.split, "jsonl", curator=request.curator)
        report = ingest.run(project, adding, progress)
    if report.refused:
        raise UserError(report.refused[0])
    return report.documents


def _mark(
    project: Project, request: Classes, asked: Asked, said: Mapping[int, set[str]]
) -> dict[str, int]:
    before, _ = marks.labels(project, asked)
    new, notes = [], Counter[str]()
    for item, (label, *others) in said.items():
        if others:
            notes["texts left unmarked, because their rows disagree"] += 1
        elif before.get(item) == label:
            notes["texts already had that class"] += 1
        elif item in before and not request.overwrite:
            notes["texts keep the other class that they had (overwrite to change it)"] += 1
        else:
            new.append(Mark(new_id(), asked.id, item, label))
    stored = marks.save(project, request.curator, new, imported=True).count(None)
    return {f'marks stored for "{asked.question.name}"': stored, **notes}
