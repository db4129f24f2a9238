from playwright.sync_api import expect

from tests.editor.papers import RELATIONS, SPANS, TEXT


def test_enter_accepts_the_suggestions_and_moves_on(edit):
    editor, paper = edit(TEXT, SPANS, RELATIONS)
    assert editor.sentence.inner_text() == TEXT
    expect(editor.root).to_be_focused()
    editor.save()
    editor.shows("This ends")
    assert (paper.spans(), paper.relations()) == (SPANS, set(RELATIONS))


def test_spans_are_added_by_dragging_clicking_or_double_clicking(edit):
    editor, paper = edit(TEXT)
    editor.select("ron nitr")
    editor.root.locator('[data-type="Material"]').click()
    editor.page.mouse.dblclick(*editor.middle("dissolved"))
    editor.press("o")
    editor.click("0.811")
    editor.press("n")
    editor.save()
    assert paper.spans() == [SPANS[0], SPANS[2], SPANS[3]]


def test_a_span_is_relabelled_or_deleted_with_its_relations(edit):
    editor, paper = edit(TEXT, SPANS, RELATIONS)
    editor.span("iron nitrate").click()
    editor.root.locator('[data-type="Nonrecipe-Material"]').click()
    editor.span("stirred").click()
    editor.button("Delete").click()
    editor.span("water").click(button="right")
    editor.save()
    assert paper.spans() == [*SPANS[:2], ("iron nitrate", "Nonrecipe-Material"), SPANS[3]]
    assert paper.relations() == set(RELATIONS[:2])


def test_a_handle_moves_a_boundary_over_a_suggestion_and_keeps_relations(edit):
    editor, paper = edit(TEXT, [*SPANS, ("DI", "Material-Descriptor")], RELATIONS)
    editor.span("water").click()
    editor.drag(editor.root.locator('[data-edge="start"]'), "DI")
    editor.save()
    assert paper.spans() == [*SPANS[:4], ("DI water", "Material"), SPANS[5]]
    assert ("dissolved", "DI water", "Solvent_Material") in paper.relations()


def test_selecting_over_a_suggestion_corrects_it(edit):
    editor, paper = edit(TEXT, SPANS, RELATIONS)
    editor.select("DI water")
    editor.press("m")
    editor.save()
    assert paper.spans() == [*SPANS[:4], ("DI water", "Material"), SPANS[5]]
    assert len(paper.relations()) == len(RELATIONS)


def test_alt_selects_characters_and_offsets_count_code_points(edit):
    editor, paper = edit("The 𝛼-Fe2O3 and 𝛽-MnO2 were mixed.")
    editor.page.keyboard.down("Alt")
    editor.select("Fe2")
    editor.page.keyboard.up("Alt")
    editor.press("m")
    editor.select("𝛽-MnO2")
    editor.press("m")
    editor.save()
    assert paper.spans() == [("Fe2", "Material"), ("𝛽-MnO2", "Material")]


def test_spans_nest(edit):
    editor, paper = edit(TEXT, SPANS, RELATIONS)
    editor.click("iron", click_count=2)
    editor.root.locator('[data-type="Nonrecipe-Material"]').click()
    assert not editor.collisions()
    editor.save()
    assert {("iron", "Nonrecipe-Material"), *SPANS} == set(paper.spans())


def test_one_drag_makes_a_typed_relation_in_the_allowed_direction(edit):
    editor, paper = edit(TEXT, SPANS, [])
    editor.drag(editor.span("0.811"), editor.span("g"))
    editor.drag(editor.span("iron nitrate"), editor.span("g"))
    editor.drag(editor.span("0.811"), editor.span("water"))
    expect(editor.root).to_contain_text("No relation type links Number and Material")
    editor.save()
    assert paper.relations() == set(RELATIONS[:2])


def test_a_relation_is_retyped_reversed_or_deleted(edit):
    editor, paper = edit(TEXT, SPANS, RELATIONS)
    editor.arcs.get_by_text("Solvent_Material").click()
    editor.root.locator('[data-type="Participant_Material"]').click()
    editor.arcs.get_by_text("Next_Operation").click()
    editor.button("Reverse").click()
    editor.rows.filter(has_text="amount").click()
    editor.press("Delete")
    editor.save()
    assert paper.relations() == {
        RELATIONS[0],
        ("dissolved", "water", "Participant_Material"),
        ("stirred", "dissolved", "Next_Operation"),
    }


def test_a_type_that_the_search_found_can_be_clicked(edit):
    editor, _ = edit(TEXT)
    editor.click("overnight")
    editor.root.get_by_label("Find a type").fill("cond")
    editor.root.locator('[data-type="Condition-Misc"]').click(delay=50)
    assert editor.spans.all_text_contents() == ["overnight Condition-Misc"]
    editor.save()
