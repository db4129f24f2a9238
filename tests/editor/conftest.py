"""One server and one browser profile for most tests. Each test brings a paper of its own."""

import secrets

import pytest
from playwright.sync_api import expect

from db import corpus, settings
from db.opening import create_project
from matsci.schemas import load_schema
from tests.editor.driver import Editor
from tests.editor.papers import Paper
from tests.projects import add, document
from tests.serving import Server


@pytest.fixture(scope="session")
def shared(tmp_path_factory, browser):
    project = create_project(
        tmp_path_factory.mktemp("editor") / "project", load_schema("synthesis")
    )
    settings.change(project, unaided_share=0.0)
    # The queue is never empty, so that a paper's last sentence has one after it.
    add(project, [document(f"filler{n}", f"Filler number {n} is here.") for n in range(40)])
    server = Server(project.folder).start()
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(60_000)
    yield project, server, context
    context.close()
    server.stop()
    project.close()


@pytest.fixture
def tab(shared):
    """A page on the shared server. An error in the editor's code fails the test."""
    page, errors = shared[2].new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.evaluate("localStorage.clear()")
    page.close()
    assert not errors


@pytest.fixture
def paper(shared):
    """Imports a paper, with its labels as suggestions unless `mode` says otherwise."""
    project = shared[0]

    def imported(text, spans=None, relations=None, mode="suggestions", doubtful=(), **more):
        name = secrets.token_hex(4)
        record = document(name, f"{text} This ends paper {name}.", spans, relations, **more)
        for mark in (*record.get("spans", ()), *record.get("relations", ())):
            if mode == "suggestions":
                mark["confidence"] = 0.4 if mark.get("id", mark["label"]) in doubtful else 0.99
        add(project, [record], mode=mode)
        (found,), _ = corpus.find_documents(project, name)
        return Paper(project, found.id)

    yield imported
    # Corrections made in one test must not become suggestions in the next.
    with project.write() as connection:
        connection.exec_driver_sql("DELETE FROM terms")


@pytest.fixture
def edit(shared, tab, paper):
    """Imports a paper as `paper` does, and opens it in the editor."""

    def opened(text, *labels, **more):
        imported = paper(text, *labels, **more)
        editor = Editor(shared[1].open(tab, query=f"document={imported.id}"))
        expect(editor.sentence).to_be_visible()
        return editor, imported

    return opened
