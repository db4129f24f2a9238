"""Nothing is lost."""

import json

from playwright.sync_api import expect

from db import accounts, corpus
from tests.editor.driver import Editor
from tests.editor.papers import RELATIONS, SPANS, TEXT
from tests.projects import add, document
from tests.serving import wait_for

MANY = " ".join(f"Sample {number} was dried." for number in range(30))


def states(paper, count):
    return [each.state for each in paper.sentences[:count]]


def test_fast_presses_are_each_stored_once(edit):
    editor, paper = edit(MANY)
    editor.press(*["Enter"] * 12)
    editor.shows("Sample 12 ")
    editor.wait_until_saved()
    assert [len(paper.history(index)) for index in range(13)] == [1] * 12 + [0]


def test_saves_wait_out_a_cut_link_and_a_lost_reply(edit):
    editor, paper = edit(MANY)

    def lose_reply(route):
        route.fetch()
        route.abort()

    editor.page.route("**/api/editor/saves*", lose_reply)
    editor.page.route("**/api/editor/next*", lambda route: route.abort())
    editor.press("Enter", "Enter", "Enter")
    expect(editor.state).to_have_text("3 waiting")
    editor.page.unroute_all(behavior="ignoreErrors")
    editor.wait_until_saved()
    assert [len(paper.history(index)) for index in range(4)] == [1, 1, 1, 0]


def test_a_reload_keeps_the_edits_and_the_place(edit):
    editor, paper = edit(f"It was dried. {TEXT}", SPANS, RELATIONS)
    editor.save()
    editor.click("overnight")
    editor.press("m")
    editor.page.reload()
    expect(editor.span("overnight")).to_be_visible()
    editor.save()
    assert paper.spans(1) == [*SPANS, ("overnight", "Material")]
    editor.shows("This ends")


def test_saves_wait_for_a_new_sign_in(edit, shared):
    project, server, context = shared
    editor, paper = edit(MANY)
    accounts.end_session(project, context.cookies()[0]["value"])
    editor.press("Enter", "Enter")
    expect(editor.root).to_contain_text("You are signed out")
    assert states(paper, 2) == ["open", "open"]
    context.request.get(server.link)
    editor.wait_until_saved()
    assert states(paper, 2) == ["done", "done"]


def test_a_rejected_save_holds_up_no_other_and_can_be_reopened(edit):
    editor, paper = edit(MANY, [("Sample 0", "Material")])

    def spoil(route):
        body = json.dumps(route.request.post_data_json).replace("Material", "Mystery")
        route.continue_(post_data=body)

    editor.page.route("**/api/editor/saves*", spoil)
    editor.press("Enter", "Enter", "Enter")
    expect(editor.page.get_by_test_id("rejected")).to_contain_text("no type Mystery")
    wait_for(lambda: editor.state.inner_text() and states(paper, 3) == ["open", "done", "done"])
    editor.page.unroute_all(behavior="ignoreErrors")
    editor.button("Reopen").click()
    editor.shows("Sample 0 ")
    editor.save()
    assert paper.spans() == [("Sample 0", "Material")]


def test_a_full_browser_store_stops_the_editor_from_moving_on(edit):
    editor, _ = edit(MANY)
    editor.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error(); }; }")
    editor.press("Enter")
    expect(editor.root).to_contain_text("storage is full")
    editor.shows("Sample 0 ")
    editor.page.reload()


def test_two_tabs_get_different_sentences(shared, tab):
    project, server, context = shared
    before = corpus.progress(project).labelled
    editors = [Editor(server.open(page)) for page in (tab, context.new_page())]
    for _ in range(3):
        for editor in editors:
            editor.save()
    editors[1].page.close()
    assert corpus.progress(project).labelled == before + 6


def test_a_sentence_saved_in_one_tab_leaves_the_other(edit, shared):
    _, server, context = shared
    first, paper = edit(MANY)
    second = Editor(server.open(context.new_page(), query=f"sentence={paper.sentences[0].id}"))
    second.click("dried")
    second.press("o", "Enter")
    expect(first.root).to_contain_text("in another tab")
    first.shows("Sample 1 ")
    second.page.close()


def test_saves_outlive_a_killed_server_and_a_closed_tab(project, serve, page):
    add(project, [document("many", MANY)])
    server = serve(project)
    editor = Editor(server.open(page))
    editor.shows("Sample 0 ")
    page.evaluate("""() => new MutationObserver(() => {
      if (document.querySelector("[data-testid=stDialog]")) window.interrupted = true;
    }).observe(document.body, { childList: true, subtree: true })""")
    server.kill()
    editor.press("Enter")
    page.wait_for_function("() => window.interrupted")
    expect(editor.root).to_be_focused()
    editor.click("dried")
    editor.press("o", "Enter")
    expect(editor.state).to_have_text("2 waiting")

    server.start()
    editor.wait_until_saved()
    expect(editor.root).to_be_focused()
    server.kill()
    editor.press("Enter")
    expect(editor.state).to_have_text("1 waiting")
    context = page.context
    page.close()

    editor = Editor(server.start().open(context.new_page()))
    editor.wait_until_saved()
    assert corpus.progress(project).labelled == 3
