"""SOFC-Exp: whole papers, in which only the sentences about an experiment are fully labelled."""

import csv
import io
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from matsci.annotations import Labels, Range, Relation, Span
from matsci.datasets.corpus import Corpus, Files, find_file
from matsci.documents import SPLITS, Annotation, Document
from matsci.errors import UserError
from matsci.formats.base import Source
from matsci.formats.checks import checked
from matsci.formats.papers.paper import describe
from matsci.formats.papers.scripts import clean
from matsci.formats.reading import FileResult
from matsci.text.bio import to_spans

_METADATA = "SOFC-Exp-Metadata.csv"
_TABLES = ("sentences", "frames", "entity_types_and_slots")

_Labeller = Callable[[Files, str, dict[str, int]], Labels]
"""Takes a paper's name, and where each of its sentences starts."""


def _find(folder: Path) -> Files:
    files = {_METADATA: find_file(folder, _METADATA)}
    home = find_file(folder, "annotations/frames").parent.parent
    for text in sorted(home.glob("texts/[!.]*.txt")):
        files[f"texts/{text.stem}"] = text
        for table in _TABLES:
            files[f"{table}/{text.stem}"] = home / "annotations" / table / f"{text.stem}.csv"
    return files


def _read(labeller: _Labeller, files: Files) -> Iterator[FileResult]:
    papers = list(
        csv.DictReader(
            io.StringIO(Source(files[_METADATA], _METADATA).text, newline=""),
            delimiter="\t",
            restval="",
        )
    )
    for number, about in enumerate(papers, 1):
        name = about.get("name", _METADATA)
        try:
            source = Source(files[f"texts/{name}"], name)
            documents = tuple(checked(source, [_document(labeller, files, source, about)]))
        except (KeyError, ValueError, IndexError, UserError):
            yield FileResult(
                name, error=f"{name}: its files are missing or damaged. Copy them again."
            )
        else:
            yield FileResult(name, "sofc-exp", documents, fraction=number / len(papers))


def _document(labeller: _Labeller, files: Files, source: Source, about: dict[str, str]) -> Document:
    rows = _rows(files[f"sentences/{source.name}"])
    sentences = {key: (int(start), int(end)) for key, _, start, end in rows}
    labels = labeller(files, source.name, {key: start for key, (start, _) in sentences.items()})
    experiments = [sentences[key] for key, is_experiment, *_ in rows if is_experiment == "1"]
    return Document(
        source.name,
        source.text,
        (Annotation(labels, unknown=_gaps(experiments, len(source.text))),),
        describe(
            clean(about["Document title"]),
            about["DOI"],
            about["Publication date"],
            about["license"],
        ),
        SPLITS[SPLITS.index(about["set"])],
        tuple(sentences.values()),
    )


def _frames(files: Files, name: str, starts: dict[str, int]) -> Labels:
    """Entities, with a relation from each experiment's word to what fills each of its slots."""
    spans: dict[str, Span] = {}
    relations = []
    trigger = ""
    for row in _rows(files[f"frames/{name}"]):
        match row:
            case ["SPAN", key, kind, sentence, start, end, *_]:
                label, _, mention = kind.partition(":")
                edges = starts[sentence] + int(start), starts[sentence] + int(end)
                attributes = (("mention", mention),) if mention else ()
                spans[key] = Span(*edges, label, attributes=attributes)
            case ["EXPERIMENT", _, key]:
                trigger = key
            case ["LINK", label, head, tail]:
                relations.append(Relation(spans[head], spans[tail], label))
            case ["", slot, tail]:
                relations.append(Relation(spans[trigger], spans[tail], slot))
            case _:
                raise ValueError(row)
    return Labels(tuple(sorted(spans.values())), tuple(dict.fromkeys(relations)))


def _slots(files: Files, name: str, starts: dict[str, int]) -> Labels:
    rows = _rows(files[f"entity_types_and_slots/{name}"])
    tokens = [(starts[row[0]] + int(row[2]), starts[row[0]] + int(row[3])) for row in rows]
    return Labels(tuple(to_spans(tokens, [row[5] for row in rows])))


def _gaps(ranges: list[Range], length: int) -> tuple[Range, ...]:
    edges = [0, *(edge for pair in ranges for edge in pair), length]
    return tuple(gap for gap in zip(edges[::2], edges[1::2], strict=True) if gap[0] < gap[1])


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in Source(path, path.name).lines if line.strip()]


ENTITIES = Corpus(_find, partial(_read, _frames))
SLOTS = Corpus(_find, partial(_read, _slots))
