"""How many of the corpora's values are read, and how quickly the results page gets its data.

python -m benchmarks.values read --corpora PATH [--sample 200]
python -m benchmarks.values speed --corpora PATH [--sentences 1000000]
"""

import argparse
import json
import random
import re
import resource
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import func, insert, literal, select

from db import results, saves, sentences, settings, tables, values
from db.accounts import Curator
from db.opening import create_project
from db.project import Project
from db.requests import Ingest
from db.results import Filter
from matsci.annotations import Labels
from matsci.datasets import DATASETS, read_dataset
from matsci.documents import SPLITS, Document
from matsci.preparation import with_sentences
from matsci.schema import Schema
from matsci.schemas import load_schema
from matsci.values.reading import NO_UNIT, WORDS
from matsci.values.table import Value, values_of
from workers.runner import run_now

_DIGIT = re.compile(r"\d")


def rows_of(corpora: Path, name: str) -> Iterator[tuple[Document, Value]]:
    dataset = DATASETS[name]
    schema = load_schema(dataset.schema)
    for file in read_dataset(dataset, corpora / name, Path(), lambda *_: None):
        for document in file.documents:
            for row in values_of(with_sentences(document), schema):
                yield document, row


def read(corpora: Path, sample: int, seed: int) -> None:
    """A value is numeric if it has a digit. The sample is of those that were read."""
    readings = []
    print(
        "| corpus | split | numeric values | read | of those with a unit | in words |\n"
        + "| --- " * 6
        + "|"
    )
    for name in ("mspt", "sofc-exp"):
        rows = list(rows_of(corpora, name))
        for split in (*SPLITS, "all"):
            own = [row for paper, row in rows if split in (paper.split, "all")]
            numeric = [row for row in own if _DIGIT.search(row.value)]
            share = sum(not row.unread for row in numeric) / len(numeric)
            with_unit = [row for row in numeric if row.unread != NO_UNIT]
            of_these = sum(not row.unread for row in with_unit) / len(with_unit)
            words = sum(row.unread == WORDS for row in own)
            cells = f"{len(numeric):,} | {share:.1%} | {of_these:.1%} | {words:,}"
            print(f"| {name} | {split} | {cells} |")
        print(f"\n{Counter(row.unread for row in numeric if row.unread).most_common()}\n")
        readings += [(paper.text, r) for paper, r in rows if r.si_unit and _DIGIT.search(r.value)]
    for text, row in random.Random(seed).sample(readings, sample):
        before, after = text[max(row.start - 25, 0) : row.start], text[row.end : row.end + 15]
        found = f"{row.quantity} {row.qualifier} {row.si_min} to {row.si_max} {row.si_unit}"
        print(f"{before}[{row.value}]{after} -> {found}".replace("\n", " "))


def speed(corpora: Path, size: int) -> None:
    with TemporaryDirectory() as folder:
        project = create_project(Path(folder, "project"), Schema())
        report = run_now(project, Ingest((str(corpora / "mspt"),), dataset="mspt"))
        timed(f"first build, {report.sentences:,} sentences", lambda: catch_up(project))
        multiply(project, -(-size // report.sentences))
        print(f"{results.count(project, Filter()).total():,} values")
        timed("opening the page", lambda: draw(project, Filter()))
        timed("with unchecked values", lambda: draw(project, Filter(None)))
        question = Filter(True, "temperature", ("Ti",), subject="calcin")
        timed("calcination temperatures of titanium", lambda: draw(project, question))
        timed("one element", lambda: draw(project, Filter(elements=("Ti",))))
        timed("span counts", lambda: results.spans_by_section(project, True))
        with project.read() as connection:
            first = sentences.get(connection, 3)
        save = saves.Save("fix", first.id, Labels(), settles=True)
        assert saves.save_all(project, Curator(1, "owner", "admin"), [save]) == [None]
        timed("taking in a fix", lambda: catch_up(project))
        print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000} MB")
        project.close()


def multiply(project: Project, times: int) -> None:
    """Copy the documents, sentences and derived rows in SQL, as deriving them would take long."""
    documents, stride = tables.documents.c, 1000
    copied = (tables.documents, tables.sentences, values.quantities, values.span_counts)
    with project.write() as connection:
        for copy in range(1, times):
            for table in copied:
                key = documents.id if table is tables.documents else table.c.document_id
                changed = {key.name: key + copy * stride}
                if table is tables.documents:
                    changed |= {n: documents[n] + literal(f"-{copy}") for n in ("name", "digest")}
                columns = [each for each in table.c if each.name != "id" or each is key]
                rows = select(*(changed.get(each.name, each) for each in columns))
                connection.execute(insert(table).from_select(columns, rows.where(key < stride)))
        print(f"{connection.scalar(select(func.count(tables.sentences.c.id))):,} sentences")
        marks = select(tables.settings.c.value).where(tables.settings.c.name == "tabulated")
        passed = json.loads(connection.scalar(marks)) | {"document": times * stride}
        settings.store(connection, tabulated=passed)


def catch_up(project: Project) -> None:
    while values.catch_up(project, suggested=False) is not None:
        pass


def draw(project: Project, wanted: Filter) -> None:
    """Every query behind one drawing of the page."""
    catch_up(project)
    commonest = results.quantity_counts(project, wanted.checked).most_common(1)[0][0]
    results.count(project, wanted)
    results.distribution(project, replace(wanted, quantity=wanted.quantity or commonest))
    list(results.find(project, wanted, 0, 100))


def timed(what: str, work: Callable[[], object]) -> None:
    wall, processor = time.perf_counter(), time.process_time()
    work()
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{what}: {wall:.2f} s ({processor:.2f} s of processor time)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["read", "speed"])
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--sample", type=int, default=0, help="Print this many readings to check.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sentences", type=int, default=1_000_000)
    options = parser.parse_args()
    if options.measure == "read":
        read(options.corpora, options.sample, options.seed)
    else:
        speed(options.corpora.absolute(), options.sentences)
