from playwright.sync_api import expect

from db import off_topic, questions
from matsci.triage import RELEVANCE
from tests.papers_to_triage import abstracts, marked
from tests.projects import add
from tests.serving import wait_for

# Each key is chosen for the abstract that is on the screen, and all are pressed in one tick.
BURST = """(article, count) => {
  for (let pressed = 0; pressed < count; pressed++) {
    const { textContent } = article.getRootNode().querySelector("article");
    const key = textContent.includes("glass") ? "1" : "2";
    dispatchEvent(new KeyboardEvent("keydown", { key }));
  }
}"""


def test_no_mark_is_lost_or_misplaced_in_a_burst_or_an_outage(project, serve, page):
    add(project, abstracts(60))
    server = serve(project)
    server.open(page, "triage").get_by_role("button", name="relevant or not").click()
    abstract = page.get_by_test_id("abstract")
    abstract.evaluate(BURST, 25)
    (asked,) = questions.listing(project)
    wait_for(
        lambda: page.get_by_test_id("unsent").text_content() and len(marked(project, asked)) == 25
    )

    page.route("**/triage/saves*", lambda route: route.abort())
    abstract.evaluate(BURST, 3)
    expect(page.get_by_test_id("unsent")).to_have_text("3 marks to send")
    page.reload()
    expect(page.get_by_test_id("unsent")).to_have_text("3 marks to send")
    page.unroute("**/triage/saves*")
    expect(page.get_by_test_id("unsent")).to_have_text("All saved")
    stored = marked(project, asked)
    assert len(stored) == 28
    assert stored == {name: RELEVANCE.classes[int(name[1:]) % 2] for name in stored}

    name = abstract.get_by_role("heading").text_content()
    page.keyboard.down("2")
    page.keyboard.down("2")  # The key is held, and repeats.
    page.keyboard.up("2")
    page.keyboard.press("Backspace")
    expect(abstract.get_by_role("heading")).to_have_text(name)
    page.keyboard.press("1")
    expect(page.get_by_test_id("unsent")).to_have_text("All saved")
    assert marked(project, asked) == stored | {name: "relevant"}
    assert off_topic.count(project).by_curators == [*stored.values()].count("off-topic")
