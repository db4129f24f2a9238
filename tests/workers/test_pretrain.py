import json
from pathlib import Path

import pytest

from cli.pretrain import pretrain
from db import pretraining, settings
from db.embeddings import Embed
from db.pretraining import Pretrain
from db.requests import Train
from matsci.errors import UserError
from matsci.nn.masked_words import MaskedWords
from matsci.pretraining import Plan
from matsci.term_maps import Term
from tests.papers_to_triage import asked_of, mark
from tests.projects import add, document, write_jsonl
from workers.runner import run_now

PLAN = Plan(steps=4, batch_size=3, rate=1e-2, checkpoints=1)
SECRET = "Quixotic " * 50


@pytest.fixture(autouse=True)
def text(project, encoder):
    settings.change(project, encoder=str(encoder))
    add(project, [document("held", SECRET)], split="test")
    return asked_of(project, 20)


def test_test_documents_and_off_topic_papers_are_never_read(project, text, tmp_path):
    mark(project, text, {"p1": "off-topic"})
    texts = list(pretraining.texts(project))
    assert len(texts) == 19 and not any("Quixotic" in each or "zebu 1?" in each for each in texts)
    file = write_jsonl(
        tmp_path / "all.jsonl", [document("a", SECRET), document("b", "Sintered " * 50)]
    )
    done = run_now(project, Pretrain(Plan(steps=1, vocabulary=200), (str(file),)))
    assert "sintered" in done.report.overlap.examples
    assert "quixotic" not in done.report.overlap.examples


def test_the_result_serves_as_the_projects_encoder(project, capsys):
    pretrain(project.folder, steps=2, use=True, as_json=True)
    printed = json.loads(capsys.readouterr().out)
    assert (Path(printed["output"]) / "model.safetensors").exists() and len(printed["curve"]) == 3
    add(project, [document("gold", "TiO2 was dried.", [("TiO2", "Material")])])
    assert run_now(project, Train()).encoder == "./encoders/pretrained-1"
    assert len(run_now(project, Embed((Term("a"), Term("b"), Term("c")))).places) == 3


def test_the_same_request_resumes_and_nothing_is_overwritten(project, tmp_path):
    request, said = Pretrain(PLAN, output=str(tmp_path / "out")), []

    def stop(_fraction, message):
        if "step 3" in message:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_now(project, request, stop)
    assert run_now(project, request, lambda _, message: said.append(message)).finished
    assert said[0].startswith("Carrying on") and len(pretraining.listing(project)) == 1
    with pytest.raises(UserError, match="already exists"):
        run_now(project, request)


def test_two_processes_learn_what_one_does(project, encoder, tmp_path):
    learner = MaskedWords(str(encoder), False)
    learner.model.config.update({"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0})
    learner.save(tmp_path / "steady")
    one, two = (
        run_now(project, Pretrain(PLAN, encoder=str(tmp_path / "steady"), processes=count))
        for count in (1, 2)
    )
    curves = [[point.perplexity for point in run.report.curve] for run in (one, two)]
    assert curves[0][-1] != pytest.approx(curves[0][0], rel=0.01)
    assert curves[1] == pytest.approx(curves[0], rel=1e-3)
