from playwright.sync_api import expect

from db.accounts import Curator
from tests.editor.driver import Editor
from tests.editor.papers import RELATIONS, SPANS, TEXT
from tests.projects import save

ANA, BEN = Curator(8, "ana", "curator"), Curator(9, "ben", "curator")


def review(shared, tab, paper):
    editor = Editor(shared[1].open(tab, "review", f"sentence={paper.sentences[0].id}"))
    editor.shows("iron nitrate")
    return editor, tab.get_by_test_id("opinion")


def test_a_reviewer_mixes_two_opinions_and_the_relations_are_kept(shared, tab, paper):
    disputed = paper(TEXT)
    project, sentence = shared[0], disputed.sentences[0]
    save(project, sentence, SPANS[:5], RELATIONS[:3], curator=ANA)
    wider = [*SPANS[:4], ("DI water", "Material"), SPANS[5]]
    save(project, sentence, wider, [*RELATIONS[:2], RELATIONS[3]], curator=BEN)
    editor, opinions = review(shared, tab, disputed)
    expect(opinions).to_contain_text(["ana", "ben"])
    assert opinions.first.bounding_box()["y"] == opinions.last.bounding_box()["y"]

    editor.press("1")
    expect(editor.spans).to_have_count(5)
    for words in ("DI water", "stirred"):
        opinions.last.locator(".card.disputed", has_text=words).click()
    editor.save()
    assert disputed.sentences[0].state == "done"
    assert disputed.spans() == wider
    solvent = ("dissolved", "DI water", "Solvent_Material")
    assert disputed.relations() == {*RELATIONS[:2], solvent, RELATIONS[3]}


def test_a_flag_shows_its_note_and_is_settled(shared, tab, paper):
    flagged = paper(TEXT)
    said = {"curator": ANA, "status": "unsure", "note": "Is *DI* part of it?"}
    save(shared[0], flagged.sentences[0], SPANS, RELATIONS, **said)
    editor, opinions = review(shared, tab, flagged)
    expect(opinions).to_contain_text(said["note"])
    editor.save()
    assert (flagged.sentences[0].state, flagged.relations()) == ("done", set(RELATIONS))
