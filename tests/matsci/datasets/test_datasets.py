import io
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from matsci.datasets import DATASETS, copies, matscholar, mspt, read_dataset
from matsci.errors import UserError
from matsci.schemas import load_schema

SPLITS = ("test", "dev", "train")
MSPT = {
    name: content
    for split in SPLITS
    for name, content in {
        f"sfex-{split}-fnames.txt": f"{split}1\n",
        f"ner-{split}-fnames.txt": "train1\n",
        f"data/{split}1.txt": f"10.1000/x\nGels\nGel was dried in {split}.",
        f"data/{split}1.ann": "T1\tMaterial 15 18\tGel\nT2\tOperation 23 28\tdried\n"
        "E1\tOperation:T2 Participant_Material:T1\n",
    }.items()
}
MATSCHOLAR = {f"{split}.txt": f"ZnO B-MAT\nin O\n{split} O\n\n\nthin B-DSC\n" for split in SPLITS}
SOFC = {
    "docs/SOFC-Exp-Metadata.csv": "Document title\tDOI\tname\tPublication date\tlicense\tset\n"
    '"Two\nlines"\t10.1000/x\tP1\t23.01.2013\tCC BY\tdev\n',
    "texts/P1.txt": "Cells age.\nYSZ was tested.\nThanks.",
    "annotations/sentences/P1.csv": "1\t0\t0\t10\n2\t1\t11\t26\n",
    "annotations/frames/P1.csv": "SPAN\t1\tMATERIAL\t2\t0\t3\n"
    "SPAN\t2\tEXPERIMENT:current_exp\t2\t8\t14\nEXPERIMENT\t1\t2\n\telectrolyte_material\t1\n",
    "annotations/entity_types_and_slots/P1.csv": "2\t1\t0\t3\tB-MATERIAL\tB-electrolyte_material\n"
    "2\t2\t4\t7\tO\tO\n2\t3\t8\t14\tB-EXPERIMENT\tB-experiment_evoking_word\n",
}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(f"repository-abc/{name}", content)
    return packed.getvalue()


def load(dataset, source, folder):
    files = list(read_dataset(dataset, source, folder / "cache", lambda fraction, message: None))
    assert [file.error for file in files if file.error] == []
    assert files[-1].fraction == 1
    assert files[0].schema == load_schema(dataset.schema)
    return [document for file in files for document in file.documents], files[0].notes


def spans(document):
    return [(s.words(document.text), s.label) for s in document.annotations[0].labels.spans]


@pytest.fixture
def host(tmp_path, monkeypatch):
    """A folder, and the loopback address that serves it."""
    monkeypatch.setenv("no_proxy", "*")
    folder = tmp_path / "host"
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield folder, f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


def hosted_mspt(host, tmp_path):
    checksum = copies.checksum(mspt.CORPUS.find(write(tmp_path / "original", MSPT)))
    return replace(DATASETS["mspt"], urls=(f"{host[1]}/abc.zip",), checksum=checksum)


def test_every_data_set_is_pinned_and_credited():
    for dataset in DATASETS.values():
        assert dataset.licence and "doi:" in dataset.citation
        assert len(bytes.fromhex(dataset.checksum)) == 32
        assert all(url.startswith("https://") for url in dataset.urls)


def test_mspt_is_the_same_in_every_layout(tmp_path):
    by_split = {f"{n[5:].partition('1')[0]}/{n[5:]}": c for n, c in MSPT.items() if "data" in n}
    folders = write(tmp_path / "repository", MSPT), write(tmp_path / "splits", by_split)
    archive = write(tmp_path, {"copy.zip": zipped(MSPT)}) / "copy.zip"
    for source in (*folders, archive):
        documents, notes = load(DATASETS["mspt"], source, tmp_path)
        assert [(d.name, d.split) for d in documents] == [(f"{s}1", s) for s in SPLITS]
        assert documents[0].meta == {
            "doi": "10.1000/x",
            "title": "Gels",
            "dataset": "mspt",
            "licence": "MIT",
        }
        assert len(documents[0].annotations[0].labels.relations) == 1
        assert notes["local copies that differ from the published version"] == 1
    assert len({copies.checksum(mspt.CORPUS.find(folder)) for folder in folders}) == 1


def test_sofc_is_labelled_only_in_its_experiment_sentences(tmp_path):
    (document,), _ = load(DATASETS["sofc-exp"], write(tmp_path / "copy", SOFC), tmp_path)
    assert (document.split, document.sentences) == ("dev", ((0, 10), (11, 26)))
    assert document.meta == {
        "title": "Two lines",
        "doi": "10.1000/x",
        "year": 2013,
        "licence": "CC BY",
        "dataset": "sofc-exp",
    }
    assert spans(document) == [("YSZ", "MATERIAL"), ("tested", "EXPERIMENT")]
    assert document.annotations[0].unknown == ((0, 11), (26, 34))
    (link,) = document.annotations[0].labels.relations
    assert (link.head.label, link.label) == ("EXPERIMENT", "electrolyte_material")


def test_sofc_slots_type_each_mention_by_its_role(tmp_path):
    (document,), _ = load(DATASETS["sofc-exp-slots"], write(tmp_path / "copy", SOFC), tmp_path)
    assert spans(document) == [
        ("YSZ", "electrolyte_material"),
        ("tested", "experiment_evoking_word"),
    ]


def test_a_folder_that_is_no_whole_copy_is_refused(tmp_path):
    partial_copy = {name: content for name, content in MSPT.items() if name != "data/dev1.ann"}
    with pytest.raises(UserError, match=r"not a copy of mspt: it has no data/dev1\.ann"):
        load(DATASETS["mspt"], write(tmp_path / "copy", partial_copy), tmp_path)
    with pytest.raises(UserError, match="not a copy of sofc-exp"):
        load(DATASETS["sofc-exp"], tmp_path / "copy", tmp_path)


def test_a_download_is_checked_and_cached(tmp_path, host):
    dataset = hosted_mspt(host, tmp_path)
    write(host[0], {"abc.zip": zipped(MSPT)})
    documents, notes = load(dataset, None, tmp_path)
    assert (len(documents), notes) == (3, {})
    (cached,) = (tmp_path / "cache").rglob("*.zip")
    cached.write_bytes(b"spoilt")
    assert load(dataset, None, tmp_path)[0] == documents
    (host[0] / "abc.zip").unlink()
    assert load(dataset, None, tmp_path)[0] == documents


def test_matscholar_is_downloaded_file_by_file(tmp_path, host):
    checksum = copies.checksum(matscholar.CORPUS.find(write(host[0], MATSCHOLAR)))
    urls = tuple(f"{host[1]}/{name}" for name in MATSCHOLAR)
    documents, _ = load(
        replace(DATASETS["matscholar"], urls=urls, checksum=checksum), None, tmp_path
    )
    assert [(d.text, d.split) for d in documents[::2]] == [(f"ZnO in {s}", s) for s in SPLITS]
    assert spans(documents[0]) == [("ZnO", "MAT")]


@pytest.mark.parametrize(
    ("served", "cause"),
    [
        ({"abc.zip": zipped(MSPT | {"data/dev1.ann": ""})}, "does not match its checksum"),
        ({"abc.zip": zipped(MSPT)[:300]}, "does not match its checksum"),
        ({"other.zip": b""}, "could not be downloaded.*--from"),
    ],
    ids=["changed", "cut short", "missing"],
)
def test_a_bad_download_imports_nothing_and_is_not_kept(tmp_path, host, served, cause):
    write(host[0], served)
    with pytest.raises(UserError, match=cause):
        load(hosted_mspt(host, tmp_path), None, tmp_path)
    assert not list((tmp_path / "cache").rglob("*.zip"))
