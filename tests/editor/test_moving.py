from playwright.sync_api import expect

from tests.editor.driver import Editor
from tests.projects import add, document

STEPS = "The gel was dried. The powder was fired. It was then milled."
OPERATIONS = [("dried", "Operation"), ("fired", "Operation"), ("milled", "Operation")]


def test_skip_flag_and_junk(edit):
    editor, paper = edit(STEPS)
    editor.press("Shift+S", "Shift+U")
    editor.page.keyboard.type("Which powder?\n")
    editor.button("Junk").click()
    editor.shows("This ends")
    editor.wait_until_saved()
    assert [each.state for each in paper.sentences] == ["open", "unsure", "junk", "open"]
    assert paper.history(1)[-1].note == "Which powder?"


def test_edits_wait_in_a_skipped_sentence(edit):
    editor, _ = edit(STEPS)
    editor.click("gel")
    editor.press("m", "Shift+S")
    editor.shows("powder")
    editor.press("Shift+B")
    expect(editor.spans).to_have_text(["gel Material"])


def test_an_earlier_save_is_changed(edit):
    editor, paper = edit(STEPS, OPERATIONS)
    editor.press("Enter", "Enter", "Shift+B", "Shift+B", "ArrowRight", "ArrowRight", "m")
    expect(editor.span("gel")).to_be_visible()
    editor.save()
    assert paper.spans() == [("gel", "Material"), OPERATIONS[0]]
    assert paper.sentences[0].state == "done"
    editor.press("Shift+H")
    expect(editor.root.get_by_role("dialog")).to_be_visible()
    editor.press("ArrowDown", "Enter")
    editor.shows("powder")


def test_a_relation_reaches_another_sentence_and_shows_there(edit):
    editor, paper = edit(STEPS, OPERATIONS, [])
    editor.drag(editor.span("dried"), editor.stage.locator(".far", has_text="fired"))
    editor.save()
    assert paper.relations() == {("dried", "fired", "Next_Operation")}
    expect(editor.rows).to_have_text(["dried → fired, next operation"])
    editor.arcs.click(button="right")
    editor.save()
    assert paper.relations(0) == paper.relations(1) == set()


def test_merging_and_splitting_keep_saved_and_unsaved_labels(edit):
    editor, paper = edit(STEPS, OPERATIONS, [("dried", "fired", "Next_Operation")])
    editor.save()
    editor.click("powder")
    editor.press("m", "<")
    editor.shows("dried. The powder")
    expect(editor.spans).to_have_count(3)
    editor.click("powder")
    editor.press("Shift+X")
    expect(editor.sentence).to_have_text("The gel was dried. The")
    editor.press("Enter")
    editor.shows("powder was fired.")
    editor.save()
    assert paper.spans(0) == OPERATIONS[:1]
    assert paper.spans(1) == [("powder", "Material"), OPERATIONS[1]]
    assert paper.relations(1) == {("dried", "fired", "Next_Operation")}


def test_a_correction_shows_in_the_very_next_sentence(edit):
    editor, _ = edit("We used DI water. It was washed in DI water. Then DI water was added.")
    editor.select("DI water")
    editor.press("m", "Enter")
    editor.shows("washed")
    expect(editor.spans).to_have_text(["DI water Material"])
    editor.press("Enter")
    editor.shows("added")
    expect(editor.spans).to_have_text(["DI water Material"])


def test_the_queue_says_why_and_offers_the_skipped_at_its_end(project, serve, page):
    add(project, [document("a", "It was dried. It was fired."), document("b", "It was cut.")])
    editor = Editor(serve(project).open(page))
    expect(page.get_by_test_id("reason")).to_contain_text("no model has ranked")
    editor.press("Shift+S", "Enter", "Enter")
    editor.button("you skipped").click()
    editor.shows("dried")
    editor.press("Enter")
    expect(editor.root).to_contain_text("Every sentence is labelled")
