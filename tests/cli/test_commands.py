import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.projects import document, write_jsonl
from tests.serving import MATSCI
from workers.supervisor import LANES


def labelled(count):
    materials = ["titania", "urea", "silica", "ceria"]
    return [
        document(
            f"d{n}",
            f"The {materials[n % 4]} was dried for {n} h.",
            [(materials[n % 4], "Material"), ("dried", "Step")],
            [("dried", materials[n % 4], "Of")],
        )
        for n in range(count)
    ]


def test_the_loop_from_the_command_line(matsci, tmp_path, encoder):
    write_jsonl(tmp_path / "train.jsonl", labelled(16)[:12])
    write_jsonl(tmp_path / "test.jsonl", labelled(16)[12:])
    text = "𝛼 came first.\r\nThe urea was dried for 90 h.  "
    (tmp_path / "new.txt").write_bytes(text.encode())
    matsci(f"init lab --encoder {encoder}")
    matsci("import lab train.jsonl new.txt --split train")
    matsci("import lab test.jsonl --split test")
    matsci("worker lab --once")
    assert len(list((tmp_path / "lab" / "backups").glob("*-scheduled.zip"))) == 1

    status = json.loads(matsci("status lab --json"))
    assert (status["documents"], status["sentences"], status["labelled"]) == (17, 18, 16)
    assert json.loads(matsci("evaluate lab --json"))["spans"]["micro"]["f1"] > 0.8
    waiting = json.loads(matsci("queue lab --json"))
    assert {text[each["start"] : each["end"]] for each in waiting} == {e["text"] for e in waiting}
    assert [each["document"] for each in waiting] == ["new", "new"]

    matsci("init second")
    matsci("adopt second lab")
    matsci("predict second new.txt -o tagged.jsonl")
    tagged = json.loads((tmp_path / "tagged.jsonl").read_bytes())
    assert (tagged["id"], tagged["text"]) == ("new", text)
    assert ("urea", "Material") in {
        (text[s["start"] : s["end"]], s["label"]) for s in tagged["spans"]
    }
    assert "already exists" in matsci("predict second new.txt -o tagged.jsonl", fails=True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("status nowhere", "is not a project"),
        ("init lab", "already a project"),
        ("init other --schema nonsense", "built-in"),
        ("import lab missing.txt", "does not exist"),
        ("import lab steps.jsonl", "no type Step"),
        ("export lab --format pdf -o out", 'no format "pdf"'),
        ("export lab -o out.conll", "--format"),
        ("export lab -o steps.jsonl --until 9999-12-31", "already exists"),
        ("import lab steps.jsonl --column abstract=Notes", 'no field "abstract"'),
        ("export lab -o out.jsonl --curator ann", 'Nobody called "ann"'),
        ("export lab -o lab/project.db --format jsonl --overwrite", "project's database"),
        ("predict lab steps.jsonl -o lab/project.db --overwrite", "project's database"),
        ("import lab steps.jsonl --as gould", "'gould' is not one of"),
        ("import lab", "Missing argument"),
        ("status lab --jsno", "No such option"),
        ("datasets mspt", "Name a project"),
        ("worker lab --leave depe", 'no lane "depe"'),
        ("train lab", "No training sentence"),
        ("train lab --recipe slow", 'no recipe "slow"'),
        ("evaluate lab", "No model"),
    ],
)
def test_a_mistake_gets_one_line(matsci, tmp_path, line, cause):
    write_jsonl(tmp_path / "steps.jsonl", labelled(1))
    matsci("init lab --schema synthesis")
    message = matsci(line, fails=True)
    assert cause in message
    assert "\n" not in message


def test_the_manual_names_every_lane_that_can_be_left():
    manual = (Path(__file__).parents[2] / "docs" / "deployment.md").read_text(encoding="utf-8")
    table = manual.partition("| lane | work |")[2].partition("\n\n")[0]
    assert set(re.findall(r"`(\w+)`", table)) == set(LANES)


def test_neither_the_commands_nor_the_web_app_load_torch(project):
    loaded = (
        "import sys, importlib, app, cli.main; cli.main.build(); "
        "[importlib.import_module(f'pages.{page[1]}') for page in app.PAGES]; "
        "sys.exit('torch' in sys.modules)"
    )
    setup = f"import os; os.environ['MATSCI_PROJECT'] = {str(project.folder)!r}; "
    subprocess.run([sys.executable, "-c", setup + loaded], check=True)
    status = subprocess.run([*MATSCI, "status", project.folder, "--json"], capture_output=True)
    assert json.loads(status.stdout)["sentences"] == 0
