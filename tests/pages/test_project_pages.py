"""The corpus, import, models, schema and settings pages, on one server."""

import pytest
from playwright.sync_api import expect

from db import corpus, gold, models, schemas, settings
from db.opening import create_project
from db.requests import Ingest, Train
from matsci.schema import Schema, SpanType
from matsci.schemas import load_schema
from tests import projects
from tests.pages.controls import choose, tick_first_row, visit
from tests.projects import document, write_jsonl
from tests.serving import Server, wait_for
from workers.runner import run_next, run_now

AWKWARD = "Li*x*CoO2 <b>-> ![](/nothing.png) was dried."


@pytest.fixture(scope="module")
def lab(tmp_path_factory, encoder):
    schema = Schema((SpanType("Material"), SpanType("Step")))
    project = create_project(tmp_path_factory.mktemp("pages") / "lab", schema, str(encoder))
    spans = [("urea", "Material"), ("dried", "Step")]
    projects.add(
        project, [document(f"t{n}", f"The urea was dried {n} h.", spans) for n in range(6)]
    )
    unseen = [("Li*x*CoO2 <b>", "Material"), ("dried", "Step")]
    projects.add(project, [document("awkward", AWKWARD, unseen)], split="dev")
    for seed in range(2):
        run_now(project, Train(seed=seed))
    settings.change(project, retrain_every=1000)
    return project


@pytest.fixture(scope="module")
def server(lab):
    started = Server(lab.folder, worker=True).start()
    yield started
    started.stop()


def test_the_corpus_shows_text_as_typed_and_opens_the_editor(server, page):
    server.open(page, "corpus")
    page.get_by_label("Find by name").fill("awk")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Documents 1 to 1 of 1")).to_be_visible()
    tick_first_row(page)
    expect(page.locator(".matsci-sentence")).to_contain_text("-> ![](/nothing.png) was dried")
    page.get_by_role("button", name="Open", exact=True).click()
    expect(page.get_by_test_id("sentence")).to_have_text(AWKWARD)


def test_the_models_page_shows_mistakes_and_rolls_back(lab, server, page):
    server.open(page, "models")
    example = page.locator(".matsci-sentence").first.inner_text()
    assert example.replace("Material", "").replace("Step", "") == AWKWARD
    page.get_by_role("tab", name="Learning").click()
    expect(page.get_by_text("Keep labelling")).to_be_visible()
    page.get_by_role("tab", name="All models").click()
    page.get_by_role("button", name="Serve model 1").click()
    expect(page.get_by_text("Model 1 now serves.")).to_be_visible()
    assert models.serving(lab).id == 1


def test_an_import_maps_types_reports_a_bad_file_and_is_undone(lab, server, page, tmp_path):
    good = write_jsonl(tmp_path / "good.jsonl", [document("new", "ZnO grew.", [("ZnO", "MAT")])])
    (tmp_path / "bad.jsonl").write_text('{"id": "a", "text": "Fine."}\n{"id": "b", "text": \n')
    before = corpus.progress(lab).sentences
    server.open(page, "import")
    page.locator("input[type=file]").set_input_files([good, tmp_path / "bad.jsonl"])
    expect(page.get_by_role("alert")).to_contain_text("bad.jsonl line 2")
    choose(page, "Unknown type 1", "Material")
    choose(page, "Split", "test")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(
        page.get_by_text("1 sentences labelled").or_(page.get_by_text("1 sentence labelled"))
    ).to_be_visible()
    (added,) = gold.snapshot(lab, ["test"]).sentences["test"]
    assert [span.label for span in added.labels.spans] == ["Material"]
    tick_first_row(page)
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_text("The import is undone.")).to_be_visible()
    assert corpus.progress(lab).sentences == before


def test_an_import_s_report_makes_way_for_the_next_files(project, serve, page, tmp_path):
    for name in ("first", "second"):
        (tmp_path / f"{name}.txt").write_text(f"The {name} gel was dried.")
    serve(project, worker=True).open(page, "import")
    page.locator("input[type=file]").set_input_files(tmp_path / "first.txt")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("1 new document")).to_be_visible()
    page.locator("input[type=file]").set_input_files(tmp_path / "second.txt")
    expect(page.get_by_role("button", name="Import", exact=True)).to_be_visible()
    expect(page.get_by_text("1 new document")).to_have_count(0)


def test_a_download_stays_with_the_format_that_made_it(server, page):
    server.open(page, "export").get_by_role("combobox", name="Format").click()
    page.get_by_role("option", name="conll").click()
    page.get_by_role("button", name="Export", exact=True).click()
    download = page.get_by_role("link", name="Download", exact=True)
    expect(download).to_be_visible()
    visit(page, "Corpus")
    visit(page, "Export")
    expect(download).to_be_visible()
    assert page.get_by_role("combobox", name="Format").input_value().startswith("conll")
    page.get_by_role("combobox", name="Format").click()
    page.get_by_role("option", name="brat").click()
    expect(download).to_have_count(0)


def test_an_empty_project_swaps_its_schema_and_cannot_train(project, serve, page):
    serve(project).open(page).get_by_role("button", name="Choose another schema").click()
    page.get_by_text("matscholar", exact=True).click()
    expect(page.get_by_text("Relations: none.")).to_be_visible()
    page.get_by_role("button", name="Use this schema").click()
    expect(page.get_by_text("Step 2 of 2")).to_be_visible()
    assert schemas.load(project).schema == load_schema("matscholar")
    visit(page, "Models")
    expect(page.get_by_role("button", name="Train now").first).to_be_disabled()


def test_pasted_text_keeps_its_name_and_leads_to_a_schema(serve, page, tmp_path):
    bare = create_project(tmp_path / "bare", Schema())
    serve(bare).open(page, "import").get_by_text("Pasted text").click()
    page.get_by_role("textbox", name="Text").fill(AWKWARD)
    page.get_by_role("textbox", name="Name").fill("Ni/YSZ: <b>")
    page.get_by_role("button", name="Import", exact=True).click()
    assert wait_for(lambda: run_next(bare, Ingest().lane)).status == "done"
    page.get_by_role("link", name="Start labelling").click()
    page.get_by_role("button", name="Use this schema").click()
    expect(page.get_by_test_id("sentence")).to_have_text(AWKWARD)
    assert [each.name for each in corpus.find_documents(bare)[0]] == ["Ni/YSZ: <b>"]


def test_a_type_is_added_and_renamed(lab, server, page):
    server.open(page, "schema")
    page.get_by_role("textbox", name="Name").fill("*Solvent*")
    page.get_by_role("button", name="Add the span type").click()
    expect(page.get_by_text("Added *Solvent*.").first).to_be_visible()
    choose(page, "Change a span type", "Step")
    expect(page.get_by_role("textbox", name="Name")).to_have_value("Step")
    page.get_by_role("textbox", name="Name").fill("Operation")
    page.get_by_role("button", name="Save the type").click()
    wait_for(lambda: "Operation" in schemas.load(lab).schema.coverage.spans)
    first = gold.snapshot(lab, ["train"]).sentences["train"][0]
    assert [span.label for span in first.labels.spans] == ["Material", "Operation"]


def test_settings_refuse_a_bad_schedule_and_keep_a_good_one(lab, server, page):
    server.open(page, "settings")
    schedule = page.get_by_role("textbox", name="Also retrain on a schedule")
    for text, answer in (("often", "not a cron schedule"), ("30 6 * * 1", "settings are saved")):
        schedule.fill(text)
        page.get_by_role("button", name="Save settings").click()
        expect(page.get_by_text(answer)).to_be_visible()
    assert settings.load(lab).quick_schedule == "30 6 * * 1"
