"""Train on MSPT with the command line, tag its raw test documents, and count every gold label."""

import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.gold import parser
from matsci.formats.reading import read_paths
from matsci.scoring import Score


def matsci(*arguments: object) -> None:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([Path(sys.executable).with_name("matsci"), *map(str, arguments)], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"matsci {arguments[0]}: {seconds:.1f} CPU seconds", flush=True)


def marked(path: Path) -> dict[str, set[object]]:
    labels = [
        (document.name, document.annotations[0].labels)
        for file in read_paths([path])
        for document in file.documents
    ]
    return {
        "spans": {(name, span) for name, own in labels for span in own.spans},
        "relations": {(name, link) for name, own in labels for link in own.relations or ()},
    }


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--keep", type=Path, help="an empty folder to leave the project in")
    arguments = options.parse_args()
    mspt = arguments.corpora / "mspt"
    with tempfile.TemporaryDirectory() as scratch:
        project, raw = arguments.keep or Path(scratch, "project"), Path(scratch, "raw")
        shutil.copytree(mspt / "test", raw, ignore=shutil.ignore_patterns("*.ann"))
        matsci("init", project, "--encoder", arguments.encoder)
        matsci("import", project, mspt / "train", "--split", "train")
        matsci("train", project)
        matsci("predict", project, raw, "-o", raw.with_suffix(".jsonl"))
        said, gold = marked(raw.with_suffix(".jsonl")), marked(mspt / "test")
    for layer, right in gold.items():
        hits = len(right & said[layer])
        score = Score.of(hits, len(said[layer]) - hits, len(right) - hits)
        print(f"{len(right):,} {layer}: F1 {score.f1:.1%}", end=" ")
        print(f"(precision {score.precision:.1%}, recall {score.recall:.1%})")


if __name__ == "__main__":
    main()
