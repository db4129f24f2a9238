import os
import shutil

os.environ["OMP_NUM_THREADS"] = "1"
os.environ["HF_HUB_OFFLINE"] = "1"

import pytest

from db.opening import create_project
from matsci.schemas import load_schema
from tests.serving import Server
from tests.tiny import make_encoder

_QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def project(tmp_path):
    """An empty project with the synthesis schema, and no encoder."""
    created = create_project(tmp_path / "project", load_schema("synthesis"))
    yield created
    created.close()


@pytest.fixture
def serve():
    """Starts `matsci serve` on a project, and stops it after the test."""
    servers = []

    def start(project, worker=False):
        servers.append(Server(project.folder, worker))
        return servers[-1].start()

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("The browser tests need Chromium on PATH.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=_QUIET_CHROMIUM)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(60_000)
    yield context.new_page()
    context.close()
