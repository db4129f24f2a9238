"""The web app: navigation, routes and middleware. `matsci serve` starts it."""

from types import ModuleType

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import Mount

from api import editor, exports, signin
from api.guard import Guard
from api.static import EditorFiles
from db.accounts import Role
from db.opening import served_project
from pages import corpus, export, importing, label, models, schema, settings, visit

# Each page's module, title, address and the least role that may open it.
PAGES: list[tuple[ModuleType, str, str, Role]] = [
    (label, "Label", "label", "curator"),
    (corpus, "Corpus", "corpus", "curator"),
    (importing, "Import", "import", "admin"),
    (models, "Models", "models", "curator"),
    (export, "Export", "export", "reviewer"),
    (schema, "Schema", "schema", "curator"),
    (settings, "Settings", "settings", "admin"),
]


def main() -> None:
    st.set_page_config(page_title="MatSci Curator", layout="wide")
    curator = visit.begin()
    pages = {
        address: st.Page(module.render, title=title, url_path=address, default=module is label)
        for module, title, address, role in PAGES
        if curator.may(role)
    }
    visit.offer(pages)
    st.navigation(list(pages.values()), position="top").run()


app = st.App(
    main,
    routes=[*signin.ROUTES, *editor.ROUTES, *exports.ROUTES, Mount("/editor", EditorFiles())],
    middleware=[Middleware(Guard, served_project())],
)
