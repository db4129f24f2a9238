"""The pages for quality, on one server. Each test keeps to sentences of its own."""

import hashlib

import pytest
from playwright.sync_api import expect

from db import accounts, settings, users, versions
from db.opening import create_project
from matsci.schema import Schema, SpanType
from tests.pages.controls import choose, tick_first_row, visit
from tests.projects import add, document, save, sentences
from tests.serving import Server, wait_for
from workers.runner import run_next

AWKWARD = "Li*x*CoO2 <b>![](/nothing.png)"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    schema = Schema((SpanType("Material"), SpanType("Step"), SpanType("Solvent")))
    project = create_project(tmp_path_factory.mktemp("quality") / "lab", schema)
    settings.change(project, twice_share=1.0)
    kinds = {"urea": ["Material"] * 3 + ["Step"], "water": ["Material"] * 3, "ceria": ["Material"]}
    add(
        project,
        [
            document(
                f"{word}{n}", f"The {word} is lot {n}.", [(word, kind)], meta={"title": AWKWARD}
            )
            for word, given in kinds.items()
            for n, kind in enumerate(given)
        ],
    )
    names = {"blind": f"Then Fe₂O₃ met {AWKWARD}.", "disputed": "Then ZnO was ground."}
    add(project, [document(name, text) for name, text in names.items()])
    ana, ben = (users.add(project, name, "curator") for name in ("ana", "ben"))
    blind, disputed = sentences(project)[-2:]
    save(project, blind, [("Fe₂O₃", "Solvent")], curator=ana, seconds=4)
    save(project, disputed, [("ZnO", "Material"), ("ground", "Step")], curator=ana)
    save(project, disputed, [("ZnO", "Material")], curator=ben)
    return project


@pytest.fixture(scope="module")
def server(lab):
    started = Server(lab.folder).start()
    yield started
    started.stop()


def work(project, lane):
    """Run the job that the page is about to queue. A real worker would also start training."""
    assert wait_for(lambda: run_next(project, lane)).status == "done"


def search(page, words):
    page.get_by_label("Words", exact=True).fill(words)
    page.keyboard.press("Enter")


def cells(page):
    return page.get_by_role("gridcell", include_hidden=True)


def shown(page):
    return page.locator(".matsci-sentence")


def test_search_and_history_show_text_as_typed_and_no_first_opinion(lab, server, page):
    token = accounts.start_session(lab, users.named(lab, "ben").curator)
    search(server.open(page, "search", token=token), "2O3")
    expect(shown(page)).to_have_text(f"Then Fe₂O₃ met {AWKWARD}.")
    expect(page.locator("u")).to_have_text("₂O₃")
    page.get_by_role("button", name="History").click()
    expect(page.get_by_text("Its history is hidden")).to_be_visible()
    expect(page.get_by_text("Solvent")).to_have_count(0)
    page.go_back()
    expect(page.get_by_label("Words", exact=True)).to_have_value("2O3")
    choose(page, "Span type", "Solvent")
    expect(page.get_by_text("No sentence matches.")).to_be_visible()


def test_a_fix_changes_the_ticked_and_is_undone(lab, server, page):
    search(server.open(page, "search"), "water")
    page.get_by_role("button", name="Fix these words everywhere").click()
    choose(page, "To", "Solvent")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("button", name="Change the 3 ticked")).to_be_visible()
    tick_first_row(page)
    page.get_by_role("button", name="Change the 2 ticked").click()
    expect(page.get_by_text("Sentences changed: 2", exact=True)).to_be_visible()
    page.get_by_role("button", name="Undo").first.click()
    expect(page.get_by_text("Sentences changed back: 2")).to_be_visible()


def test_a_preview_is_not_shown_under_other_words(server, page):
    server.open(page, "fix", "words=water")
    choose(page, "To", "Solvent")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("button", name="ticked")).to_be_visible()
    visit(page, "Search")
    search(page, "urea")
    page.get_by_role("button", name="Fix these words everywhere").click()
    expect(page.get_by_label("On these words")).to_have_value("urea")
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_role("button", name="ticked")).to_have_count(0)


def test_history_restores(lab, server, page):
    sentence = next(each for each in sentences(lab) if "ceria" in each.text)
    save(lab, sentence, [("ceria", "Step")], parent=sentence.gold)
    server.open(page, "history", f"sentence={sentence.id}")
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_text("Changed “ceria” (Step) to “ceria” (Material)")).to_be_visible()


def test_the_dashboard_and_agreement_lead_to_review(server, page):
    server.open(page, "dashboard")
    expect(page.get_by_text("9 of 10")).to_be_visible()
    expect(page.get_by_text("It is too early to tell")).to_be_visible()
    expect(cells(page).filter(has_text="ana").first).to_be_attached()
    server.open(page, "agreement")
    expect(cells(page).filter(has_text="66.7").first).to_be_attached()
    page.get_by_role("link", name="Settle 1 conflict").click()
    expect(page.get_by_test_id("opinion")).to_have_count(2)


def test_a_suspect_is_found_and_changed(lab, server, page):
    server.open(page, "suspects")
    page.get_by_role("button", name="Find suspects").click()
    work(lab, "suspects")
    expect(page.get_by_text("labelled Material in 3 of 3 other places")).to_be_visible()
    page.get_by_role("button", name="Change it").click()
    expect(page.get_by_text("No label is suspect.")).to_be_visible()


def test_a_version_is_frozen_and_downloaded(lab, server, page):
    server.open(page, "versions")
    page.get_by_label("Name", exact=True).fill("v1")
    page.get_by_role("button", name="Freeze", exact=True).click()
    work(lab, "export")
    expect(page.locator(".matsci-card")).to_contain_text(AWKWARD)
    page.get_by_role("button", name="Export", exact=True).click()
    work(lab, "export")
    link = page.get_by_role("link", name="Download", exact=True).get_attribute("href")
    (version,) = versions.listing(lab)
    assert hashlib.sha256(server.client().get(link).content).hexdigest() == version.checksum
