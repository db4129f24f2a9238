import json

import pytest

from tests.projects import document, write_jsonl

TEXTS = [f"The urea was dried in lot {n}." for n in range(4)]


@pytest.fixture
def lab(matsci, tmp_path):
    kinds = ["Material", "Material", "Material", "Step"]
    papers = [
        document(f"d{n}", text, [("urea", kind), ("dried", "Step")], annotator="ana")
        for n, (text, kind) in enumerate(zip(TEXTS, kinds, strict=True))
    ]
    matsci("init lab")
    matsci(f"import lab {write_jsonl(tmp_path / 'ana.jsonl', papers)}")


def test_a_suspect_is_found_fixed_undone_and_restored(matsci, lab):
    (suspect,) = json.loads(matsci("suspects lab --top 5 --json"))
    assert [suspect[key] for key in ("document", "start", "end", "text")] == ["d3", 0, 28, TEXTS[3]]
    assert "Material in 3 of 3" in suspect["reason"]

    assert "d3: The [urea] was dried" in matsci("fix lab urea --to Material")
    assert len(json.loads(matsci("search lab ure --type Material --json"))) == 3
    matsci("fix lab urea --to Material --apply")
    assert json.loads(matsci("suspects lab --json")) == []
    matsci("fixes lab --undo 1")
    assert "undone" in matsci("fixes lab")

    lines = matsci(f"history lab {suspect['sentence']}").splitlines()
    revision = next(line.split()[0] for line in lines if "owner: Label “urea”" in line)
    assert "Restored" in matsci(f"history lab {suspect['sentence']} --restore {revision}")
    assert len(matsci("search lab --type Material").splitlines()) == 4


def test_agreement_between_imported_annotators(matsci, lab, tmp_path):
    papers = [document("d0", TEXTS[0], [("urea", "Material")], annotator="ben")]
    matsci(f"import lab {write_jsonl(tmp_path / 'ben.jsonl', papers)}")
    pair = json.loads(matsci("agreement lab --json"))[1]
    assert (pair["curators"], pair["spans"]["f1"]) == (["ana", "ben"], 2 / 3)
    assert "ana and ben" in matsci("agreement lab")


def test_a_version_without_text_is_made_whole_from_the_papers(matsci, lab, tmp_path):
    matsci("freeze lab v1 --licence CC0")
    assert "Licence of the labels: CC0" in matsci("versions lab v1")
    assert json.loads(matsci("versions lab --json"))[0]["sentences"] == 4
    matsci("export lab --version v1 -o whole.jsonl")
    matsci("export lab --version v1 --format no-text -o bare.jsonl")
    write_jsonl(tmp_path / "copies.jsonl", [document("x", text) for text in TEXTS[:3]])
    assert "1 more: d3" in matsci("add-text bare.jsonl copies.jsonl -o back.jsonl", fails=True)
    whole, back = ((tmp_path / name).read_text() for name in ("whole.jsonl", "back.jsonl"))
    assert back.splitlines() == whole.splitlines()[:3]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fix lab urea", "--to TYPE or --remove"),
        ("search lab --status fine", "no status"),
        ("history lab 99", "not in this project"),
        ("history lab 1 --restore x", "no revision"),
        ("add-text ana.jsonl ana.jsonl -o out.jsonl", "no-text export"),
    ],
)
def test_a_mistake_gets_one_line(matsci, lab, line, cause):
    assert cause in matsci(line, fails=True)
