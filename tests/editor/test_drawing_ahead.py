"""The next sentence is drawn before Enter, and must open as if it had not been."""

import pytest
from playwright.sync_api import expect

STEPS = (
    "The gel was dried. "
    "The powder was fired in a slow stream of dry air for two days, and left in the furnace."
)
SPANS = [("dried", "Operation"), ("powder", "Material"), ("fired", "Operation")]


@pytest.fixture
def editor(edit):
    editor, _ = edit(STEPS, SPANS, [("fired", "powder", "Participant_Material")])
    expect(editor.ahead.locator(".arc-label")).to_have_count(1)
    return editor


def test_it_is_out_of_sight_and_then_opens_without_being_drawn_again(editor):
    expect(editor.spans).to_have_text(["dried Operation"])
    expect(editor.root.locator("[data-sentence-id]")).to_have_count(1)
    assert "Material" not in editor.root.locator(".desk").inner_text()
    card = editor.ahead.locator(".card").first.element_handle()
    assert not card.is_visible()
    editor.save()
    assert card.is_visible()
    editor.span("powder").click()
    expect(editor.stage.locator(".handle")).to_have_count(2)


def test_it_follows_the_save_that_opens_it(editor):
    editor.drag(editor.span("dried"), editor.stage.locator(".far", has_text="fired"))
    editor.press("Enter")
    editor.shows("powder")
    expect(editor.arcs).to_have_count(2)
    expect(editor.rows).to_have_count(2)


def test_it_follows_the_window(editor):
    expect(editor.ahead.locator(".line")).to_have_count(1)
    editor.page.set_viewport_size({"width": 760, "height": 900})
    editor.save()
    expect(editor.stage.locator(".line")).to_have_count(2)
    assert not editor.collisions()


def test_a_relation_in_its_list_can_be_picked(editor):
    editor.save()
    editor.rows.click()
    editor.press("Delete")
    expect(editor.arcs).to_have_count(0)


def test_a_long_one_opens_at_its_top_and_says_that_there_is_more(edit):
    slowly = "slowly " * 190
    editor, _ = edit(f"It was cut {slowly}today. It was dried {slowly}today.")
    editor.page.set_viewport_size({"width": 800, "height": 600})
    expect(editor.ahead).to_contain_text("It was dried")
    more = editor.button("More of this sentence")
    expect(more).to_be_visible()
    editor.press(*["PageDown"] * 9)
    expect(more).to_be_hidden()
    editor.save()
    expect(more).to_be_visible()
    expect(editor.stage.locator(".line").first).to_be_in_viewport()
