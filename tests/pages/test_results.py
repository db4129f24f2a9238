"""The results page and the box for trying the model, on one server."""

import csv
import sys

import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from db import jobs, settings, values
from db.opening import create_project
from db.requests import Train
from matsci.recipes import RECIPES
from matsci.schemas import load_schema
from tests.heating import HEATED, heated
from tests.pages.controls import choose, tick_first_row, visit
from tests.projects import add
from tests.serving import Server, wait_for
from tests.tiny import shortened
from workers.runner import run_now

AWKWARD = 'Ti*O2<b>&"\\'


@pytest.fixture(scope="module")
def server(tmp_path_factory, encoder):
    folder = tmp_path_factory.mktemp("results") / "lab"
    project = create_project(folder, load_schema("synthesis"), str(encoder))
    settings.change(project, retrain_every=1000, unaided_share=0.0)
    papers = [heated("awkward", AWKWARD, 300), heated("zinc", "ZnO", 350)]
    add(project, papers + [heated(f"p{heat}", "TiO2", heat) for heat in range(400, 800, 50)])
    add(project, [heated("offered", "BaTiO3", 900)], mode="suggestions")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(RECIPES, "quick", shortened("quick", 80))
        run_now(project, Train())
    project.close()
    started = Server(folder, worker=True).start()
    yield started
    started.stop()


def test_a_filtered_row_is_checked_in_the_editor_and_shows_in_the_table(server, page):
    server.open(page, "results")
    expect(page.get_by_text("10 values.")).to_be_visible()
    page.get_by_role("combobox", name="Elements").fill("barium")
    page.get_by_role("option", name="Ba (barium)").click()
    page.keyboard.press("Escape")
    expect(page.get_by_text("No value matches.")).to_be_visible()
    page.get_by_text("Checked and unchecked").click()
    expect(page.get_by_text("1 value, 1 unchecked.")).to_be_visible()
    expect(page.get_by_text("Temperature (°C)")).to_be_visible()
    tick_first_row(page)
    page.get_by_role("button", name="Open in the editor").click()
    expect(page.get_by_test_id("sentence")).to_contain_text("BaTiO3")
    with page.expect_response(lambda reply: "/saves" in reply.url):
        page.keyboard.press("Enter")
    page.get_by_role("link", name="Results").click()
    expect(page.get_by_text("1 value.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download", exact=True).click()
    (row,) = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert (row["document"], row["si_min"], row["checked"]) == ("offered", "1173.15", "True")


def test_a_procedure_is_drawn_with_its_words_intact_and_spans_are_counted(server, page):
    server.open(page, "results")
    page.get_by_text("Procedures").click()
    graph = page.get_by_test_id("stGraphVizChart")
    for words in ("1. calcined", AWKWARD, "300 °C"):
        expect(graph.get_by_text(words, exact=True)).to_be_visible()
    page.get_by_text("Span counts").click()
    expect(page.get_by_test_id("stVegaLiteChart").first).to_contain_text("Condition-Unit")


def test_a_search_leaves_the_choice_of_labels_alone(server, page):
    server.open(page, "results").get_by_text("Checked and unchecked").click()
    expect(page.get_by_text("some are wrong")).to_be_visible()
    visit(page, "Search")
    choose(page, "Status", "Checked")
    expect(page.locator(".matsci-sentence").first).to_be_visible()
    visit(page, "Results")
    expect(page.get_by_role("radio", name="Checked and unchecked")).to_be_checked()


def test_the_page_opens_before_the_table_catches_up(project, monkeypatch):
    steps = []
    monkeypatch.setattr("pages.visit.served_project", lambda: project)
    monkeypatch.setattr(values, "catch_up", lambda *_: steps.append(1))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # AppTest replaces it.
    app = AppTest.from_string("from pages import results\nresults.render()")
    app.session_state["pages"] = {}
    app.run(timeout=60)
    assert not app.exception
    assert (app.title[0].value, steps) == ("Results", [])


def test_with_no_worker_the_table_fills_and_new_papers_are_drawn(project, serve, page):
    add(project, [heated(f"p{heat}", "TiO2", heat) for heat in range(300, 1300)])
    add(project, [heated("offered", "BaTiO3", 900)], mode="suggestions")
    serve(project).open(page, "results")
    expect(page.get_by_text("1,000 values.")).to_be_visible()
    assert not jobs.active(project)
    page.get_by_text("Unchecked", exact=True).first.click()
    page.get_by_text("Procedures").click()
    expect(page.get_by_test_id("stGraphVizChart")).to_contain_text("BaTiO3")


def test_pasted_text_is_tagged(server, page):
    server.open(page, "try")
    page.get_by_role("textbox").fill(HEATED.format("TiO2", 500))

    def tag():
        page.get_by_role("button", name="Tag it").click()
        page.locator("mark, [role=alert]").first.wait_for()
        return page.locator("mark").count()

    wait_for(tag)
    expect(page.get_by_test_id("stGraphVizChart")).to_contain_text("500 °C")
