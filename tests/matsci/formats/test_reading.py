"""Folders, archives, recognition, limits and files too large to hold."""

import io
import json
import zipfile

import pytest

from matsci import limits
from matsci.formats import spool
from matsci.formats.reading import read_paths
from matsci.formats.writing import write
from matsci.schema import Schema
from tests.labelled import labelled, read, refusal, save, spans_of


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


FILES = {
    "set/a.txt": "ZnO was dried.",
    "set/a.ann": "T1\tMat 0 3\tZnO\n",
    "set/b.txt": "Plain words, with no labels.",
    "set/c.dat": "urea B-Mat\nmelts O\n",
    "set/.DS_Store": b"\0\0\0\1Bud1",
    "set/README.md": "About this folder.",
    "set/figure.png": b"\x89PNG" + bytes(50),
    "set/empty.txt": "\n",
    "__MACOSX/set/._a.txt": b"\0\5\26\7",
}


@pytest.mark.parametrize("packing", ["folder", "zip", "zip in a zip"])
def test_formats_are_told_from_the_content_and_strays_are_left_out(tmp_path, packing):
    path = tmp_path / "in"
    if packing == "folder":
        for name, content in FILES.items():
            save(path / name, content)
    else:
        save(path, zipped(FILES if packing == "zip" else {"inner.zip": zipped(FILES)}))
    files = list(read_paths([path]))
    assert [file.format for file in files if not file.skipped] == ["brat", "text", "conll"]
    assert sum(bool(file.skipped) for file in files) == 5
    assert spans_of(d for file in files for d in file.documents) == [
        ("ZnO", "Mat"),
        ("urea", "Mat"),
    ]
    assert [file.fraction for file in files] == sorted(file.fraction for file in files)


def test_a_bad_file_does_not_stop_the_others(tmp_path):
    save(tmp_path / "a.jsonl", '{"text": ')
    save(tmp_path / "b.txt", "Words.")
    bad, good = read_paths([tmp_path])
    assert (bool(bad.error), len(good.documents)) == (True, 1)


def test_a_folder_linked_into_itself_is_read_once(tmp_path):
    save(tmp_path / "a.txt", "Words.")
    (tmp_path / "again").symlink_to(tmp_path)
    assert len(read(tmp_path)) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_kept_exactly(tmp_path, encoding):
    text = " Held at 80 °C – 5 µm.\r\n\r\nDried.\n"
    (document,) = read(save(tmp_path / "note.txt", text.encode(encoding)))
    assert (document.name, document.text) == ("note", text)


@pytest.mark.parametrize(
    ("top", "meta"),
    [
        ("10.1000/x1\nThin films\n", {"doi": "10.1000/x1", "title": "Thin films"}),
        ("https://doi.org/10.1000/x1\r\nIt was mixed.\r\n", {"doi": "10.1000/x1"}),
        ("10.1000/x1 gives the method.\n", {}),
    ],
)
def test_a_text_that_opens_with_its_doi_is_known_by_it(tmp_path, top, meta):
    (document,) = read(save(tmp_path / "a.txt", f"{top}It was dried.".encode()))
    assert (document.text, document.meta) == (f"{top}It was dried.", meta)


def test_an_archive_never_writes_outside_its_folder(tmp_path):
    for name in ("../escaped.txt", "..\\escaped.txt", str(tmp_path / "escaped.txt")):
        assert "points outside" in refusal(save(tmp_path / "a.zip", zipped({name: "Words."})))
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


def test_archives_past_a_limit_or_damaged_are_refused(tmp_path):
    swollen = zipped({"a.txt": bytes(limits.SMALL_ARCHIVE_BYTES + 1)})
    assert "would unpack to" in refusal(save(tmp_path / "a.zip", swollen))
    nested = "Words."
    for _ in range(limits.MAX_ARCHIVE_DEPTH + 1):
        nested = zipped({"a.zip": nested})
    assert "nest deeper" in refusal(save(tmp_path / "a.zip", nested))
    assert "damaged" in refusal(save(tmp_path / "a.zip", zipped(FILES)[:200]))


def test_a_file_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    assert "the limit is" in refusal(save(tmp_path / "a.txt", "More than ten bytes."))


def test_text_with_no_sentence_end_is_refused(tmp_path):
    assert "a sentence passes the limit" in refusal(save(tmp_path / "a.txt", "word " * 300_000))


def test_a_very_long_text_is_cut_between_sentences_and_loses_nothing(tmp_path):
    text = "".join(f"Batch {number} was held at 80 °C. " for number in range(50_000))
    documents = read(save(tmp_path / "book.txt", text))
    assert [document.name for document in documents] == ["book-1", "book-2"]
    assert "".join(document.text for document in documents) == text
    assert documents[1].text.startswith("Batch")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("one_line", [False, True])
def test_records_across_many_blocks_are_read_whole(tmp_path, encoding, one_line):
    texts = ["plain " * 100_000, *(f"{number} µm " * 40 for number in range(2_000))]
    lines = [json.dumps({"text": text}, ensure_ascii=False) for text in texts]
    content = f"[{','.join(lines)}]" if one_line else "\n".join(lines)
    assert [d.text for d in read(save(tmp_path / "a.json", content.encode(encoding)))] == texts


def test_a_fault_far_into_a_file_has_its_line(tmp_path):
    content = '{"text": "%s"}\n' % ("word " * 50) * 3_000 + '{"text": oops}\n'
    assert refusal(save(tmp_path / "a.jsonl", content)).startswith("a.jsonl line 3001:")


def test_a_spool_on_disk_gives_back_what_it_took(monkeypatch):
    monkeypatch.setattr(spool, "_CHARS_IN_MEMORY", 150)
    spans, links = {"ZnO": "Mat", "dried": "Step"}, [("dried", "On", "ZnO")]
    documents = [labelled(f"d{n}", "ZnO dried", spans, links, meta={"n": [n]}) for n in range(5)]
    held = spool.spooled(documents)
    assert held.on_disk
    assert (len(held), held[-1], held[1:3]) == (5, documents[4], documents[1:3])
    held.append(documents[0])
    assert list(held) == [*documents, documents[0]]


def test_a_file_that_is_not_utf8_is_reported(tmp_path):
    (file,) = read_paths([save(tmp_path / "a.txt", "Milled to 5 µm.".encode("cp1252"))])
    assert list(file.notes) == ["files that could not be UTF-8, read as windows-1252"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.nbib", "PMID- 1\nAB  - Urea melts.\n"), ("a.enw", "%0 Thesis\n%X Urea melts.\n")],
)
def test_reference_files_that_are_not_read_are_not_taken_for_prose(tmp_path, name, content):
    assert "Save it as RIS" in refusal(save(tmp_path / name, content))


def test_exported_tables_of_spans_are_not_taken_for_abstracts(tmp_path):
    write("csv", [labelled("a", "Urea melts.", {"Urea": "Material"})], Schema(), tmp_path / "out")
    assert ["not read" in file.skipped for file in read_paths([tmp_path / "out"])] == [True, True]
