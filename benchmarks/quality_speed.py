"""How long search, fixes, history and the dashboard take in a large project.

The project repeats the MSPT papers until it has a million sentences, a tenth of them labelled.

    python -m benchmarks.quality_speed --corpora DIR
"""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from db import corpus, fixes, history, search, survey, suspects
from db.accounts import OWNER, Curator
from db.opening import create_project, is_project, open_project
from db.project import Project
from db.requests import Ingest
from db.search import Query
from matsci.datasets import DATASETS, read_dataset
from matsci.documents import Document
from matsci.fixes import Fix
from matsci.formats.writing import write
from matsci.patterns import Pattern
from matsci.preparation import with_sentences
from matsci.schemas import load_schema
from workers.runner import run_now

QUERIES = {
    "a common word": Query(Pattern.parse("water")),
    "part of a formula": Query(Pattern.parse("Fe2O3")),
    "a word that is nowhere": Query(Pattern.parse("ethanoz")),
    "a formula that is nowhere": Query(Pattern.parse("C987")),
    "a number that is nowhere": Query(Pattern.parse("98765")),
    "a symbol, by case and whole": Query(Pattern.parse("Er", True, True)),
    "a phrase that is nowhere": Query(Pattern.parse('"water the was"')),
    "a common type": Query(Pattern(), "Material"),
    "a rare type and a word": Query(Pattern.parse("water"), "Apparatus-Property-Type"),
    "a status that none has": Query(Pattern(), states=("unsure",)),
    "a curator who has done none": Query(Pattern(), curator="nobody"),
    "one paper": Query(Pattern(), paper="paper-77777"),
}


def papers(corpora: Path, cache: Path, sentences: int) -> Iterator[Document]:
    files = read_dataset(DATASETS["mspt"], corpora / "mspt", cache, lambda *_: None)
    originals = [with_sentences(document) for file in files for document in file.documents]
    for number, paper in enumerate(cycle(originals)):
        if sentences <= 0:
            return
        sentences -= len(paper.sentences)
        text, (start, _) = f"{paper.text.rstrip()} {number}", paper.sentences[-1]
        yield replace(
            paper,
            name=f"paper-{number}",
            text=text,
            sentences=(*paper.sentences[:-1], (start, len(text))),
            annotations=paper.annotations if number // len(originals) % 10 == 0 else (),
        )


def build(folder: Path, corpora: Path, sentences: int) -> Project:
    project = create_project(folder, load_schema("synthesis"))
    path = folder / "papers.jsonl"
    write("jsonl", papers(corpora, project.cache, sentences), load_schema("synthesis"), path)
    run_now(project, Ingest((str(path),), add_types=True))
    path.unlink()
    return project


def timed(what: str, action: Callable[..., Any], *arguments: Any) -> Any:
    wall, processor = time.perf_counter(), time.process_time()
    result = action(*arguments)
    print(f"| {what} | {time.perf_counter() - wall:.2f} | {time.process_time() - processor:.2f} |")
    return result


def first_page(project: Project, query: Query) -> None:
    search.hits(project, search.find(project, query, OWNER, 501)[:20], query.pattern, OWNER)


def measure(project: Project) -> None:
    now, owner = corpus.progress(project), Curator(1, OWNER, "admin")
    print(f"{now.sentences:,} sentences, {now.labelled:,} labelled\n")
    print("| Step | Seconds | Processor seconds |\n| --- | --- | --- |")
    for name, query in QUERIES.items():
        timed(f"Search: {name}", first_page, project, query)
    timed("Search: list the curators", corpus.curators, project)
    preview = timed("Fix: preview 2,000", fixes.preview, project, Fix("water", new="Meta"))
    result = timed("Fix: apply them", fixes.apply, project, owner, preview, preview.matches)
    timed("History: the latest changes", history.latest, project, 20)
    timed("History: one sentence", history.of, project, preview.matches[0].sentence.id, OWNER)
    timed("Fix: undo", fixes.undo, project, owner, result.fix)
    timed("Dashboard: the background job", run_now, project, survey.Survey())
    timed("Dashboard: read its figures", survey.last_taken, project)
    timed("Suspects: count them", suspects.count, project)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True, help="The folder that holds mspt.")
    parser.add_argument("--sentences", type=int, default=1_000_000)
    parser.add_argument("--project", type=Path, help="Keep the project here, or use it again.")
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        folder = options.project or Path(temporary, "project")
        if is_project(folder):
            measure(open_project(folder))
        else:
            measure(build(folder, options.corpora, options.sentences))


if __name__ == "__main__":
    main()
