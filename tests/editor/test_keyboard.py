from playwright.sync_api import expect

from matsci.schemas import load_schema
from tests.editor.papers import RELATIONS, SPANS, TEXT


def test_arrows_select_words_and_a_key_gives_their_type(edit):
    editor, paper = edit(TEXT)
    editor.press("ArrowRight", "ArrowRight", "n", *["ArrowRight"] * 3, "Shift+ArrowRight", "m")
    editor.save()
    assert paper.spans() == [SPANS[0], SPANS[2]]


def test_every_type_is_reached_by_its_key_or_by_its_name(edit):
    editor, _ = edit(TEXT, SPANS[:1])
    editor.press("Control+ArrowRight")
    for kind in load_schema("synthesis").spans:
        key = editor.root.locator(f'[data-type="{kind.name}"] kbd').inner_text()
        editor.press(key, "Escape", "Control+ArrowRight")
        expect(editor.spans).to_have_attribute("data-label", kind.name)
    editor.press("/")
    editor.page.keyboard.type("cond un\n")
    expect(editor.spans).to_have_attribute("data-label", "Condition-Unit")
    editor.press("Control+z")
    expect(editor.spans).to_have_attribute("data-label", "Reference")


def test_letters_in_a_row_spell_a_type_as_one_edit(edit):
    editor, _ = edit(TEXT, SPANS[:1])
    editor.page.evaluate("performance.now = () => 0")  # However slowly the keys arrive.
    editor.press("Control+ArrowRight", "m", "e", "t")
    expect(editor.spans).to_have_attribute("data-label", "Meta")
    editor.press("Control+z")
    expect(editor.spans).to_have_attribute("data-label", "Number")


def test_space_jumps_to_doubtful_items_and_keys_move_a_boundary(edit):
    editor, paper = edit(TEXT, SPANS, RELATIONS, doubtful=["water", "Next_Operation"])
    expect(editor.stage.locator(".card.doubtful")).to_contain_text("water")
    editor.press("Space", "[", "Space", "Delete", "Control+ArrowLeft", "Shift+ArrowRight", "}")
    editor.save()
    assert paper.spans()[4:] == [("DI water", "Material"), ("tirred overnight", "Operation")]
    assert paper.relations() == {*RELATIONS[:2], ("dissolved", "DI water", "Solvent_Material")}


def test_hints_jump_to_a_span_and_link_it(edit):
    editor, paper = edit(TEXT, SPANS, [])

    def type_hint(words):
        x, _ = editor.middle(words)
        hints = editor.root.locator("kbd.hint").all()
        left = [each for each in hints if editor.middle(each)[0] < x]
        editor.press(max(left, key=editor.middle).text_content())

    editor.press(".")
    type_hint("dissolved")
    editor.press(",")
    type_hint("water")
    editor.press("s", "ArrowLeft", ",")
    type_hint("stirred")
    editor.press("Shift+R")
    editor.save()
    assert paper.relations() == {RELATIONS[2], ("stirred", "dissolved", "Next_Operation")}


def test_undo_and_redo(edit):
    editor, _ = edit(TEXT, SPANS, RELATIONS)
    editor.press("Control+ArrowRight", "Delete")
    expect(editor.state).to_have_text("Unsaved edits")
    editor.press("Control+z")
    expect(editor.arcs).to_have_count(4)
    expect(editor.state).to_have_text("All saved")
    editor.press("Control+Shift+Z")
    expect(editor.arcs).to_have_count(3)


def test_streamlit_never_sees_a_key_and_help_opens(edit):
    editor, _ = edit(TEXT)
    editor.page.evaluate("seen = []; document.addEventListener('keydown', (e) => seen.push(e.key))")
    editor.press("r", "c", "?")
    expect(editor.root.get_by_role("dialog")).to_contain_text("Save and go on")
    editor.press("r", "Escape", "Shift+D")
    expect(editor.root.get_by_role("dialog")).to_contain_text("A value or a range")
    editor.press("Escape", "/", "c", "Escape")
    assert editor.page.evaluate("seen") == []
    editor.save()


def test_a_held_enter_saves_one_sentence(edit):
    editor, paper = edit("It was dried. It was ground. It was fired.")
    for _ in range(3):
        editor.page.keyboard.down("Enter")
    editor.page.keyboard.up("Enter")
    editor.wait_until_saved()
    assert [each.state for each in paper.sentences[:2]] == ["done", "open"]


def test_a_button_that_has_the_focus_does_not_turn_into_another(edit):
    editor, paper = edit(TEXT, SPANS, RELATIONS, doubtful=["Amount_Of"])
    editor.button("1 doubtful").press("Space")
    expect(editor.button("Reverse")).to_be_visible()
    assert editor.root.evaluate("(editor) => editor.matches(':focus')")
    editor.save()
    assert paper.relations() == set(RELATIONS)


def test_enter_saves_after_the_paper_was_opened(edit):
    editor, paper = edit(TEXT, meta={"doi": "10.1000/rods"})
    link = editor.root.get_by_role("link", name="10.1000/rods")
    link.evaluate("(link) => link.addEventListener('click', (event) => event.preventDefault())")
    link.click()
    assert editor.root.evaluate("(editor) => editor.matches(':focus')")
    editor.save()
    assert paper.sentences[0].state == "done"


def test_the_list_dims_with_the_drawing(edit):
    editor, _ = edit(TEXT, SPANS, RELATIONS)
    dimmed = editor.rows.and_(editor.root.locator(".dim"))
    editor.press("Control+ArrowRight", "Shift+L")
    expect(editor.stage.locator(".hint").first).to_be_visible()
    assert dimmed.count() == 0
    editor.press("Escape")
    expect(dimmed).to_have_count(3)


def test_tab_goes_past_the_search(edit):
    editor, _ = edit(TEXT)
    editor.press("/", "Tab")
    assert editor.button("Back Shift B").evaluate("(button) => button.matches(':focus')")
