"""Relations follow the spans, with a real worker and a tiny model."""

from playwright.sync_api import expect

from db import live, settings
from matsci.documents import Sentence
from tests.editor.driver import Editor
from tests.projects import add, document
from tests.serving import wait_for

MATERIALS = ["urea", "silica", "titania", "alumina", "ceria"]


def lesson(number):
    material, heat = MATERIALS[number % 5], str(100 + 10 * number)
    spans = [(material, "Material"), ("dried", "Operation"), (heat, "Number")]
    relations = [
        ("dried", material, "Recipe_Target"),
        (heat, "K", "Number_Of"),
        ("K", "dried", "Condition_Of"),
    ]
    text = f"The {material} was dried at {heat} K."
    return document(f"d{number}", text, [*spans, ("K", "Condition-Unit")], relations)


def test_relations_are_suggested_again_except_those_ruled_on(project, encoder, serve, page):
    settings.change(project, encoder=str(encoder))
    add(project, [document("new", "The urea was dried at 95 K.")])
    editor = Editor(serve(project, worker=True).open(page))
    editor.shows("urea")
    add(project, [lesson(number) for number in range(40)])

    # The first model leaves the open sentence alone until it is asked.
    expect(editor.root).to_contain_text("The model is ready", timeout=300_000)
    expect(editor.spans).to_have_count(0)
    editor.press("Shift+N")
    expect(editor.arcs).to_have_count(3)
    wait_for(lambda: live.ask(project, "relate", [Sentence("new", 0, 0, "Ready?")]))

    editor.arcs.get_by_text("Condition_Of").click(button="right")
    editor.arcs.get_by_text("Recipe_Target").click()
    editor.root.locator('[data-type="Solvent_Material"]').click()
    editor.span("95").click()
    editor.press("Delete")
    expect(editor.arcs).to_have_text(["Solvent_Material"])
    editor.press("n")
    expect(editor.arcs).to_have_text(["Solvent_Material", "Number_Of"])
