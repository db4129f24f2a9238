"""The web app: navigation, routes and middleware. `matsci serve` starts it."""

from collections import defaultdict
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Mount

from api import editor, exports, scripts, signin, triage
from api.guard import Guard
from api.static import EditorFiles
from db.accounts import Role
from db.opening import served_project
from pages import messages, visit

# Each page's menu, module, title, address and the least role that may open it.
PAGES: list[tuple[str, str, str, str, Role]] = [
    ("", "label", "Label", "label", "curator"),
    ("", "corpus", "Corpus", "corpus", "curator"),
    ("", "search", "Search", "search", "curator"),
    ("", "importing", "Import", "import", "admin"),
    ("", "models", "Models", "models", "curator"),
    ("", "results", "Results", "results", "curator"),
    ("", "tryout", "Try it", "try", "curator"),
    ("", "export", "Export", "export", "reviewer"),
    ("Quality", "dashboard", "Dashboard", "dashboard", "curator"),
    ("Quality", "review", "Review", "review", "reviewer"),
    ("Quality", "agreement", "Agreement", "agreement", "reviewer"),
    ("Quality", "suspects", "Suspects", "suspects", "reviewer"),
    ("Quality", "fixes", "Fix everywhere", "fix", "reviewer"),
    ("Quality", "history", "History", "history", "curator"),
    ("Quality", "versions", "Versions", "versions", "reviewer"),
    ("More", "triage", "Triage", "triage", "curator"),
    ("More", "embeddings", "Embeddings", "embeddings", "curator"),
    ("More", "pretraining", "Pretraining", "pretraining", "reviewer"),
    ("Project", "schema", "Schema", "schema", "curator"),
    ("Project", "settings", "Settings", "settings", "admin"),
    ("Project", "people", "People", "people", "admin"),
    ("Project", "backups", "Backups", "backups", "admin"),
    ("Project", "account", "Account", "account", "curator"),
]


def _renderer(module: str) -> Callable[[], None]:
    # A page loads when it is first opened, so the editor never waits for the others' libraries.
    return lambda: import_module(f"pages.{module}").render()


def main() -> None:
    st.set_page_config(page_title="MatSci Curator", layout="wide")
    st.html(Path(visit.__file__).with_name("style.css"))
    curator = visit.begin()
    pages: dict[str, Any] = {}
    menus = defaultdict(list)
    for menu, module, title, address, role in PAGES:
        if curator.may(role):
            page = st.Page(_renderer(module), title=title, url_path=address, default=not pages)
            pages[address] = page
            menus[menu].append(page)
    visit.offer(pages)
    chosen = st.navigation(menus, position="top")
    # The container is always there: an element that came and went would remount the editor.
    with st.container():
        messages.show_announcement()
    with messages.errors_shown():
        chosen.run()


app = st.App(
    main,
    routes=[
        *signin.ROUTES,
        *editor.ROUTES,
        *triage.ROUTES,
        *exports.ROUTES,
        *scripts.ROUTES,
        Mount("/editor", EditorFiles()),
    ],
    middleware=[Middleware(Guard, served_project())],
)
