"""Import and export speed through the whole command, beside Label Studio and at larger sizes.

python -m benchmarks.formats_speed --mspt PATH --label-studio VENV
python -m benchmarks.formats_speed --mspt PATH --sizes 25000 100000
"""

import argparse
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.label_studio import label_studio
from matsci.annotations import Labels, Relation, Span
from matsci.documents import Annotation, Document
from matsci.formats.reading import read_paths
from matsci.formats.writing import WRITERS, write
from matsci.preparation import with_sentences
from matsci.schema import Schema

MATSCI = Path(sys.executable).with_name("matsci")
# An installed program keeps its bytecode, and does not compile its source at every start.
ENV = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} s CPU), {self.megabytes:.0f} MB"


def matsci(*arguments: object) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen([MATSCI, *map(str, arguments)], stderr=subprocess.DEVNULL, env=ENV)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"matsci failed with {arguments}")
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - start, cpu, usage.ru_maxrss / 1024)


def asked(server: psutil.Process, request: Callable[..., object], *arguments: object) -> Cost:
    start, cpu = time.perf_counter(), sum(server.cpu_times()[:2])
    request(*arguments)
    cpu = sum(server.cpu_times()[:2]) - cpu
    return Cost(time.perf_counter() - start, cpu, server.memory_info().rss / 2**20)


def labelled_sentences(mspt: Path, count: int, relations: bool = True) -> Iterator[Document]:
    """MSPT's sentences over and over, each made distinct by a number in front."""
    papers = [with_sentences(each) for file in read_paths([mspt]) for each in file.documents]
    places = [(paper, bounds) for paper in papers for bounds in paper.sentences]
    for number, (paper, (start, end)) in enumerate(islice(cycle(places), count)):
        prefix = f"Batch {number}: "
        labels = paper.annotations[0].labels.inside(start, end)
        moved = {span: _moved(span, len(prefix) - start) for span in labels.spans}
        links = tuple(
            Relation(moved[link.head], moved[link.tail], link.label)
            for link in labels.relations or ()
            if link.within(start, end)
        )
        annotation = Annotation(Labels(tuple(moved.values()), links if relations else None))
        yield Document(f"s{number}", prefix + paper.text[start:end], (annotation,))


def _moved(span: Span, shift: int) -> Span:
    return replace(span, start=span.start + shift, end=span.end + shift, fragments=())


def beside_label_studio(mspt: Path, venv: Path, folder: Path, rounds: int) -> None:
    """Both tools import the same Label Studio file. Its server is already up, and ours starts."""
    tasks = folder / "tasks.json"
    written = write("labelstudio", labelled_sentences(mspt, 10_000), Schema(), tasks)
    print(f"10,000 sentences, {written.spans:,} spans, {written.relations:,} relations\n")
    plain = folder / "spans.json"
    write("labelstudio", labelled_sentences(mspt, 10_000, relations=False), Schema(), plain)
    costs: dict[str, list[tuple[Cost, Cost]]] = defaultdict(list)
    with label_studio(venv) as peer:
        server = psutil.Process(peer.pid)
        for turn in range(rounds):
            for job, path in (("import, spans only", plain), ("import", tasks)):
                project = folder / f"{path.stem}-{turn}"
                key = peer.create_project("Speed", path.with_suffix(".config.xml").read_text())
                matsci("init", project)
                theirs = asked(server, peer.import_tasks, key, path)
                costs[job].append((theirs, matsci("import", project, path)))
            for kind, format in (("JSON", "labelstudio"), ("CONLL2003", "conll")):
                output = project / f"out{WRITERS[format].suffix}"
                theirs = asked(server, peer.export, key, kind)
                ours = matsci("export", project, "--format", format, "-o", output)
                costs[f"export as {format}"].append((theirs, ours))
            assert (project / "out.json").read_bytes().count(b'"annotations"') == 10_000
            summary = peer.client.get(f"/api/projects/{key}/").json()
            assert summary["total_annotations_number"] == 10_000
    print("| job | time | Label Studio | MatSci Curator | times faster |")
    print("| --- | --- | --- | --- | --- |")
    for job, pairs in costs.items():
        for name, field in (("wall", "seconds"), ("CPU", "cpu_seconds")):
            slow, fast = (median(getattr(pair[n], field) for pair in pairs) for n in (0, 1))
            print(f"| {job} | {name} | {slow:.1f} s | {fast:.2f} s | {slow / fast:.1f} |")


def at_sizes(mspt: Path, sizes: list[int], folder: Path) -> None:
    print("| one file of | sentences | import | export |\n| --- | --- | --- | --- |")
    for format in ("jsonl", "conll", "text"):
        for size in sizes:
            path, project = folder / f"{size}.{format}", folder / f"{format}-{size}"
            if format == "text":
                with path.open("w", encoding="utf-8") as file:
                    file.writelines(f"{each.text} " for each in labelled_sentences(mspt, size))
            else:
                write(format, labelled_sentences(mspt, size), Schema(), path)
            matsci("init", project)
            taken = matsci("import", project, path)
            output = ("-o", project / "out", "--include-unlabelled")
            given = matsci("export", project, "--format", format, *output)
            print(f"| {format} | {size:,} | {taken} | {given} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mspt", type=Path, required=True, help="The MSPT corpus, as brat.")
    parser.add_argument("--label-studio", type=Path, help="Its virtual environment.")
    parser.add_argument("--rounds", type=int, default=3, help="The median of these is given.")
    parser.add_argument("--sizes", type=int, nargs="*", default=[], help="Numbers of sentences.")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        if options.label_studio:
            beside_label_studio(options.mspt, options.label_studio, Path(folder), options.rounds)
        if options.sizes:
            at_sizes(options.mspt, options.sizes, Path(folder))


if __name__ == "__main__":
    main()
