"""What triage costs in a large project: python -m benchmarks.triage [--sentences N]

The text is made up, and the guesses are drawn at random. Times are CPU times.
"""

import argparse
import random
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from sqlalchemy import insert, update

from db import guesses, imports, marks, off_topic, questions, queue, schemas, tables
from db.opening import create_project
from db.project import batches
from db.revisions import new_id
from matsci.schemas import load_schema
from matsci.triage import RELEVANCE, Question

PER_PAPER = 20
OFF_TOPIC = 0.99


def fill(project, papers: int) -> None:
    lot = imports.begin(project, "made up", "", schemas.load(project).version)
    both = {"import_id": lot, "split": "train", "text": "The powder was dried."}
    paper = {
        "split_drawn": True,
        "title": "",
        "doi": "",
        "source": "",
        "meta": "{}",
        "sections": "[]",
    }
    for ids in batches(range(1, papers + 1)):
        named = [{"id": n, "name": str(n), "digest": new_id(), **both, **paper} for n in ids]
        own = [
            {"document_id": n, "start": k, "end": k + 1, "draw": random.random(), **both}
            for n in ids
            for k in range(PER_PAPER)
        ]
        with project.write() as connection:
            connection.execute(insert(tables.documents), named)
            connection.execute(insert(tables.sentences).values(state="open", section=""), own)
    with project.write() as connection:
        connection.execute(update(tables.imports).values(status="done"))


def timed(title: str, action, times: int = 9) -> None:
    seconds = []
    for _ in range(times):
        started = time.process_time()
        action()
        seconds.append(time.process_time() - started)
    print(f"{title}: {1000 * median(seconds):,.1f} ms", flush=True)


def measure(project, papers: int) -> None:
    asked = questions.get(project, marks.ask(project, RELEVANCE))
    of_sentences = Question("Mood", ("a", "b"), unit="sentence")
    by_sentence = questions.get(project, marks.ask(project, of_sentences))

    def take():
        assert queue.take(project, "ana", queue.Ask("tab", 10))

    def guess_all():
        for ids in batches(range(1, papers + 1)):
            out = OFF_TOPIC * papers
            said = [guesses.Guess(n, "off-topic", random.random(), n <= out) for n in ids]
            guesses.store(project, asked, said)

    def mark():
        paper = random.randint(1, papers)
        marks.save(project, "ana", [marks.Mark(new_id(), asked.id, paper, "relevant")])

    timed("Next sentences to label, nothing kept out", take)
    timed("Next abstracts, no classifier", lambda: guesses.next_items(project, asked, "ana", 30))
    timed("Next sentences to mark", lambda: guesses.next_items(project, by_sentence, "ana", 30))
    timed(f"Keeping out {OFF_TOPIC:.0%} of the papers", guess_all, 1)
    timed(f"Next sentences to label, {OFF_TOPIC:.0%} kept out", take)
    timed("Next abstracts, least certain", lambda: guesses.next_items(project, asked, "ana", 30))
    timed("Counting the papers kept out", lambda: off_topic.count(project))
    timed("Storing a mark", mark)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--sentences", type=int, default=1_000_000)
    papers = options.parse_args().sentences // PER_PAPER
    with TemporaryDirectory() as folder:
        project = create_project(Path(folder, "project"), load_schema("synthesis"))
        fill(project, papers)
        measure(project, papers)
        project.close()


if __name__ == "__main__":
    main()
