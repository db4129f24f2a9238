"""A newcomer's first hour, in a real browser, with a real worker."""

import json
from itertools import cycle, islice

from playwright.sync_api import expect

from db import corpus, models, pool, queue, settings
from db.opening import create_project
from tests.serving import wait_for

MATERIALS = ["titania", "zirconia", "urea", "silica", "ceria", "alumina"]
STEPS = ["dried", "calcined", "stirred", "milled", "washed"]
TEXTS = [
    f"The {material} was {step} for {hours} h."
    for hours, material, step in zip(range(2, 32), cycle(MATERIALS), cycle(STEPS))
]
_WORD = """(sentence, word) => {
  const nodes = document.createTreeWalker(sentence, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode()) {
    const at = nodes.currentNode.data.indexOf(word);
    if (at < 0) continue;
    const range = new Range();
    range.setStart(nodes.currentNode, at);
    range.setEnd(nodes.currentNode, at + word.length);
    return range.getBoundingClientRect().toJSON();
  }
}"""


def mark(page, word, key):
    box = page.get_by_test_id("sentence").evaluate(_WORD, word)
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["left"] + 2, middle)
    page.mouse.down()
    page.mouse.move(box["right"] - 2, middle, steps=3)
    page.mouse.up()
    page.keyboard.press(key)


def correct_and_save(page):
    sentence = page.get_by_test_id("sentence")
    number, shown = sentence.get_attribute("data-sentence-id"), sentence.text_content()
    material, step = (next(w for w in words if w in shown) for words in (MATERIALS, STEPS))
    mark(page, material, "m")
    mark(page, step, "o")
    expect(page.get_by_test_id("span")).to_have_count(2)
    page.keyboard.press("Enter")
    expect(sentence).not_to_have_attribute("data-sentence-id", number)
    return {(material, "Material"), (step, "Operation")}


def test_import_correct_retrain_rank_and_export(tmp_path, encoder, serve, page):
    project = create_project(tmp_path / "project", encoder=str(encoder))
    settings.change(project, unaided_share=0.0)
    (tmp_path / "paper.txt").write_text(" ".join(TEXTS))
    serve(project, worker=True).open(page)

    page.get_by_role("button", name="Use this schema").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "paper.txt")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_test_id("sentence")).to_contain_text("titania")
    expect(page.get_by_test_id("span")).to_have_count(0)

    made = [correct_and_save(page) for _ in range(3)]
    wait_for(lambda: corpus.progress(project).labelled == 3)
    wait_for(lambda: models.serving(project) and not pool.stale_count(project))
    ranked = [each.text for each in queue.top(project, 30)]
    assert sorted(ranked) == sorted(TEXTS[3:])
    assert ranked != TEXTS[3:]

    # These words were never corrected, so only the model can have suggested them.
    unseen = corpus.sentence_at(project, "paper", len(" ".join(islice(TEXTS, 4))) + 1)
    page.goto(f"{page.url.split('?')[0]}?sentence={unseen}")
    expect(page.get_by_test_id("sentence")).to_contain_text("ceria")
    expect(page.get_by_test_id("span").first).to_be_visible()

    page.get_by_role("link", name="Models", exact=True).click()
    expect(page.get_by_text("3 sentences", exact=True)).to_be_visible()
    page.get_by_role("link", name="Export", exact=True).click()
    page.get_by_role("button", name="Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    (paper,) = map(json.loads, download.value.path().read_text().splitlines())
    exported = {(paper["text"][s["start"] : s["end"]], s["label"]) for s in paper["spans"]}
    assert exported == set().union(*made)
