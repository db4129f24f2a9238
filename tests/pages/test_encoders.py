from playwright.sync_api import expect

from db import settings
from tests.papers_to_triage import abstracts
from tests.projects import add, document
from tests.serving import wait_for
from workers.runner import run_next


def test_an_encoder_is_pretrained_chosen_and_mapped(project, encoder, serve, page):
    settings.change(project, encoder=str(encoder))
    spans = [("TiO2", "Material"), ("Li*x*O", "Material"), ("dried", "Operation"), ("5", "Number")]
    add(project, [*abstracts(10), document("gold", "TiO2 and Li*x*O dried at 5 K.", spans)])
    server = serve(project)
    server.open(page, "pretraining").get_by_role("button", name="Pretrain", exact=True).click()
    assert wait_for(lambda: run_next(project, "pretrain")).status == "done"
    page.get_by_role("button", name="Use this encoder").click()
    expect(page.get_by_text("The project's encoder")).to_be_visible()

    server.open(page, "embeddings").get_by_role("combobox", name="Start from").click()
    page.get_by_role("option", name="The project's entities").click()
    expect(page.get_by_text("How many of the commonest")).to_be_visible()
    page.get_by_role("button", name="Draw the map").click()
    assert wait_for(lambda: run_next(project, "embed")).status == "done"
    expect(page.get_by_text("3 terms, as ./encoders/pretrained-1 reads them")).to_be_visible()
    dot = page.locator("[aria-roledescription=circle][aria-label*='Li*x*O']")
    dot.click()
    expect(page.get_by_role("combobox", name="Nearest to")).to_have_value("Li*x*O")
