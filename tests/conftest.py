import os
import secrets
import shutil

os.environ["OMP_NUM_THREADS"] = "1"
os.environ["HF_HUB_OFFLINE"] = "1"

import pytest

from db import postgres
from db.opening import create_project
from matsci.schemas import load_schema
from tests.serving import Server
from tests.tiny import make_encoder

_POSTGRES = os.environ.get("MATSCI_TEST_DATABASE")
_QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return make_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def database():
    """The URL of an empty database, on the PostgreSQL server that the environment names."""
    if not _POSTGRES:
        pytest.skip("Set MATSCI_TEST_DATABASE to the URL of a PostgreSQL server to test on it.")
    server, name = postgres.parse(_POSTGRES), f"matsci_test_{secrets.token_hex(6)}"
    engine = postgres.engine(server)
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING UTF8")
        yield server.set(database=name)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture
def project(tmp_path, request):
    """An empty project with the synthesis schema and no encoder, in PostgreSQL if there is one."""
    url = request.getfixturevalue("database") if _POSTGRES else None
    created = create_project(tmp_path / "project", load_schema("synthesis"), url=url)
    yield created
    created.close()


@pytest.fixture
def local(tmp_path):
    """The same, but always in SQLite."""
    created = create_project(tmp_path / "local", load_schema("synthesis"))
    yield created
    created.close()


@pytest.fixture
def serve():
    """Starts `matsci serve` on a project, and stops it after the test."""
    servers = []

    def start(project, worker=False, **more):
        servers.append(Server(project.folder, worker, **more))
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
