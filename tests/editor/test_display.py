import random

import pytest
from playwright.sync_api import expect

from matsci.schemas import load_schema
from tests.editor.papers import RELATIONS, SPANS, TEXT


def test_the_screen_says_what_is_marked_and_where_it_is_from(edit):
    meta = {"title": "Hematite rods", "doi": "10.1000/rods"}
    editor, _ = edit(TEXT, SPANS, RELATIONS, meta=meta)
    expect(editor.spans).to_have_text([f"{words} {label}" for words, label in SPANS])
    expect(editor.rows.nth(1)).to_have_text("0.811 g → iron nitrate, amount")
    for text in (*meta.values(), "This ends paper", "labelled"):
        expect(editor.root).to_contain_text(text)

    editor.span("water").click()
    expect(editor.spans.and_(editor.root.locator(":not(.dim)"))).to_contain_text(
        ["dissolved", "water"]
    )
    expect(editor.stage.locator(".card.dim")).to_have_count(4)

    editor.root.locator('[data-type="Brand"]').hover()
    expect(editor.root).to_contain_text("The supplier of a chemical")
    editor.press("Shift+T")
    expect(editor.page.get_by_test_id("bio-tags")).to_contain_text(
        "ironB-MaterialnitrateI-Material"
    )


def test_text_shows_as_typed(edit, tab):
    text = "Li*x*CoO2 <b>and</b> ![](/seen.png) <img src=/seen.png> were mixed."
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    editor, _ = edit(text, [("Li*x*CoO2 <b>", "Material")], meta={"title": "<i>Title</i>"})
    assert editor.sentence.inner_text() == text
    expect(editor.root).to_contain_text("<i>Title</i>")
    assert not [url for url in asked if "seen.png" in url]


@pytest.mark.parametrize("width", [1100, 1600])
def test_no_label_covers_anything_in_a_crowded_sentence(edit, tab, width):
    schema, chance = load_schema("synthesis"), random.Random(width)
    words = [f"w{number:02}" for number in range(70)]
    spans = [(word, chance.choice(schema.spans).name) for word in words]
    spans += [("w10 w11 w12", "Material"), ("w11 w12 w13 w14", "Meta")]
    relations = [(*chance.sample(words, 2), chance.choice(schema.relations).name) for _ in words]
    tab.set_viewport_size({"width": width, "height": 800})
    editor, _ = edit(" ".join(words) + " were mixed.", spans, relations)
    expect(editor.spans).to_have_count(72)
    assert editor.arcs.count() >= 69
    assert not editor.collisions()
