import shutil
from dataclasses import replace

import pytest

from db import models, pool, retyping, schemas, settings
from db.opening import create_project
from db.requests import Adopt, Score, Train
from matsci import schema_changes
from matsci.documents import Sentence
from matsci.errors import UserError
from matsci.recipes import RECIPES
from matsci.schemas import load_schema
from tests.projects import add, document
from tests.tiny import shortened
from workers import train
from workers.runner import run_now
from workers.serving import Serving


def papers(first, last, material="Material"):
    return [
        document(
            f"d{n}", f"The urea was dried for {n} h.", [("urea", material), ("dried", "Operation")]
        )
        for n in range(first, last)
    ]


@pytest.fixture
def project(project, encoder, monkeypatch):
    for name in ("quick", "deep", "bilstm-crf"):
        monkeypatch.setitem(RECIPES, name, shortened(name, 30))
    settings.change(project, encoder=str(encoder))
    add(project, papers(0, 3))
    return project


@pytest.fixture
def other(tmp_path):
    created = create_project(tmp_path / "other", None)
    yield created
    created.close()


def suggested(project):
    sentence = Sentence("new", 0, 0, "The urea was dried for 7 h.")
    (labels,) = Serving(project, models.serving(project)).labels([sentence])
    return [span.label for span in labels.spans]


def test_a_model_spoilt_by_bad_labels_does_not_serve(project):
    add(project, papers(10, 16), split="dev")
    good = run_now(project, Train())
    add(project, papers(20, 40, "Number"))
    spoilt = run_now(project, Train())
    assert models.serving(project).id == good.id
    assert "does not serve" in spoilt.verdict
    assert good.span_f1 > spoilt.span_f1


def test_quick_rounds_build_on_the_tuned_encoder_until_it_is_rolled_back(project):
    plain, deep = run_now(project, Train()), run_now(project, Train("deep"))
    later = run_now(project, Train())
    assert later.tuned_in == deep.folder
    assert not (project.models / later.folder / "encoder").exists()
    models.promote(project, plain.id, "Rolled back.")
    assert run_now(project, Train()).tuned_in is None


def test_a_quick_round_does_not_displace_an_encoder_tuned_meanwhile(project):
    def tune_once(fraction, _):
        if fraction > 0.5 and not models.serving(project):
            run_now(project, Train("deep"))

    assert "another encoder" in train.run(project, Train(), tune_once).verdict
    assert models.serving(project).recipe == "deep"


def test_rounds_build_on_an_adopted_model(project, other):
    run_now(project, Train())
    run_now(other, Adopt(str(project.folder)))
    add(other, [document("new", "Nothing is marked here.", [])])
    add(other, papers(50, 51), split="dev")
    assert run_now(other, Train()).span_f1 == 1


def test_an_adopted_model_speaks_its_project_s_present_types(project, other):
    run_now(project, Train())
    history = schemas.load(project)
    old = next(kind for kind in history.schema.spans if kind.name == "Material")
    renamed = schema_changes.edit(history.schema, old, replace(old, name="Substance"))
    retyping.apply(project, renamed, history.version, "owner")
    run_now(other, Adopt(str(project.folder)))
    assert suggested(other) == ["Substance", "Operation"]


@pytest.mark.parametrize("recipes", [["quick"], ["deep", "quick"]])
def test_an_adopted_model_brings_the_encoder_that_its_project_made(
    project, other, encoder, recipes
):
    shutil.copytree(encoder, project.folder / "encoders" / "pretrained-1")
    settings.change(project, encoder="./encoders/pretrained-1")
    for recipe in recipes:
        run_now(project, Train(recipe))
    run_now(other, Adopt(str(project.folder)))
    shutil.rmtree(project.folder / "encoders")
    shutil.rmtree(project.models)
    assert suggested(other) == ["Material", "Operation"]
    add(other, papers(50, 51))
    assert bool(run_now(other, Train()).tuned_in) == ("deep" in recipes)


def test_adopting_word_vectors_leaves_the_encoder_alone_and_strange_types_are_told(project, other):
    run_now(project, Train("bilstm-crf"))
    schemas.add_types(other, load_schema("matscholar"))
    assert "knows none" in run_now(other, Adopt(str(project.folder))).verdict
    assert settings.load(other).encoder == ""


def test_word_vectors_rank_the_pool_where_no_encoder_loads(project, tmp_path):
    settings.change(project, encoder=str(tmp_path / "absent"))
    add(project, [document("raw", "The urea was dried for 9 h.")])
    with pytest.raises(UserError, match="could not be loaded"):
        run_now(project, Train())
    assert run_now(project, Train("bilstm-crf")).encoder == "word vectors"
    assert run_now(project, Score()) == 1
    assert pool.stale_count(project) == 0
