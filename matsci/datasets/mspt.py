"""MSPT: brat files, in the split that its authors call `sfex`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from matsci.datasets.corpus import READING_ORDER, Corpus, Files, find_file, read_file
from matsci.formats.reading import FileResult


def _find(folder: Path) -> Files:
    """The authors' repository lists each split in a file. Other copies have a folder for each."""
    files: Files = {}
    for split in READING_ORDER:
        found = find_file(folder, f"sfex-{split}-fnames.txt", f"{split}/*.ann")
        if found.suffix == ".ann":
            home, stems = found.parent, [path.stem for path in found.parent.glob("[!.]*.ann")]
        else:
            home, stems = found.with_name("data"), found.read_text("utf-8-sig").split()
        for stem in sorted(stems):
            files |= {f"{split}/{name}": home / name for name in (f"{stem}.ann", f"{stem}.txt")}
    return files


def _read(files: Files) -> Iterator[FileResult]:
    for number, (name, path) in enumerate(files.items(), 1):
        if path.suffix == ".ann":
            split = next(split for split in READING_ORDER if name.startswith(split))
            yield replace(read_file(path, "brat", split), fraction=(number + 1) / len(files))


CORPUS = Corpus(_find, _read)
