import shutil

import pytest

from db import fixes, settings, suspects
from db.accounts import Curator
from db.suspects import Suspects
from tests.projects import OWNER, add, document, save, sentences
from workers.runner import run_now

MATERIALS, STEPS = ["urea", "silica", "ceria"], ["dried", "stirred"]


def recipe(number, material=None, kind="Material"):
    material, step = material or MATERIALS[number % 3], STEPS[number % 2]
    spans = [(material, kind), (step, "Operation"), (str(number + 10), "Number")]
    text = f"The {material} was {step} for {number + 10} h."
    return document(f"d{number}", text, [span for span in spans if span[1]])


def listed(project):
    run_now(project, Suspects())
    return suspects.listing(project, 100)


@pytest.fixture
def small(project):
    add(
        project,
        [
            *(recipe(n, "urea") for n in range(4)),
            recipe(4, "urea", "Brand"),
            recipe(5, "urea", None),
        ],
    )


def test_a_small_project_is_checked_for_inconsistency(project, small):
    usual = "The same words are labelled Material in 4 of 5 other places."
    assert {each.document: each.reason for each in listed(project)} == {
        "d4": f"“urea” is labelled Brand. {usual}",
        "d5": f"“urea” is not labelled. {usual}",
    }
    assert "It takes 20" in suspects.inquiry(project).note


def test_a_suspect_is_corrected_or_acquitted_and_stays_off_the_list(project, small):
    missing, wrong = sorted(listed(project), key=lambda each: each.label or "")
    assert suspects.inquiry(project).is_current
    suspects.acquit(project, wrong)
    suspects.correct(project, OWNER, missing)
    assert suspects.count(project) == 0 and not suspects.inquiry(project).is_current
    assert listed(project) == []
    assert fixes.listing(project)[0].description == "Label “urea” as Material"


def test_a_first_opinion_is_neither_listed_nor_counted(project, small):
    settings.change(project, twice_share=1.0)
    add(project, [document("blind", "More urea was added.")])
    save(project, sentences(project)[-1], [("urea", "Meta")], curator=Curator(2, "ana", "curator"))
    assert [each.reason.endswith("of 5 other places.") for each in listed(project)] == [True, True]


def test_models_that_never_saw_a_label_doubt_it(project, encoder):
    shutil.copytree(encoder, project.folder / "encoders" / "pretrained-1")
    settings.change(project, encoder="./encoders/pretrained-1")
    add(project, [*map(recipe, range(30)), recipe(30, "titania", "Operation")])
    first = listed(project)[0]
    assert (first.document, first.better) == ("d30", "Material")
    assert "A model trained without this sentence" in first.reason
    assert suspects.inquiry(project).note == ""


def test_it_goes_on_without_an_encoder(project, tmp_path):
    settings.change(project, encoder=str(tmp_path / "missing"))
    add(project, [*map(recipe, range(30)), recipe(30, "titania", "Operation")])
    assert [each.document for each in listed(project)] == ["d30"]
    assert "No tagger could be trained" in suspects.inquiry(project).note


def test_an_implausible_value_is_a_suspect(project):
    spans = [("dried", "Operation"), ("9000", "Number"), ("°C", "Condition-Unit")]
    links = [("9000", "°C", "Number_Of"), ("°C", "dried", "Condition_Of")]
    add(project, [document("hot", "It was dried at 9000 °C.", spans, links)])
    (suspect,) = listed(project)
    assert "9000 °C" in suspect.reason
