import io
import os

from db import uploads


def stored(project, names):
    folder = project.folder / uploads.receive(project, [(n, io.BytesIO(n.encode())) for n in names])
    return folder, [path for path in folder.rglob("*") if path.is_file()]


def test_no_name_leads_out_of_the_folder_or_over_another_file(project):
    names = ["../../project.db", "/etc/a.txt", "C:\\b.txt", "a.txt", "A.txt", "a.txt", "é" * 300]
    _, files = stored(project, names)
    assert sorted(path.read_text(encoding="utf-8") for path in files) == sorted(names)


def test_only_old_lots_are_removed(project):
    (old, _), (new, _) = stored(project, ["a.txt"]), stored(project, ["b.txt"])
    own = project.exports / "my own folder"
    own.mkdir(parents=True)
    for folder in (old.parent, own):
        os.utime(folder, (0, 0))
    uploads.remove_old(project)
    assert [folder.exists() for folder in (old, new, own)] == [False, True, True]
