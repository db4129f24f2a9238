"""Reading the files that a job names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from db.project import Project
from matsci.formats.reading import FileResult, read_paths
from matsci.progress import Progress


def read_files(
    project: Project,
    names: Sequence[str],
    format: str | None = None,
    columns: Mapping[str, str] | None = None,
    progress: Progress | None = None,
) -> Iterator[FileResult]:
    paths = [project.folder / name for name in names]
    # The folder that holds uploaded files is ours, and means nothing to the user.
    uploaded = len(paths) == 1 and paths[0].is_relative_to(project.uploads)
    ours = f"{paths[0].name}/" if uploaded else ""

    def watch(fraction: float, name: str) -> None:
        if progress:
            progress(fraction, f"Reading {name.removeprefix(ours)}")

    for file in read_paths(paths, format, columns, watch):
        error = file.error and file.error.removeprefix(ours)
        yield replace(file, name=file.name.removeprefix(ours), error=error)
