"""Who is looking at which project, and the way from one page to another."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from db import accounts
from db.accounts import Curator
from db.opening import served_project
from db.project import Project


def begin() -> Curator:
    """Look the visitor up afresh. The guard has checked the same cookie for this very run."""
    holder = accounts.holder_of(project(), session_token())
    if holder is None:
        st.link_button("Sign in", "/login")
        st.stop()
    st.session_state["curator"] = holder
    return holder


def project() -> Project:
    return served_project()


def session_token() -> str:
    return st.context.cookies.get(accounts.cookie_name(project()), "")


def curator() -> Curator:
    holder: Curator = st.session_state["curator"]
    return holder


def offer(pages: Mapping[str, Any]) -> None:
    """Record the pages that this visitor may open, by address."""
    st.session_state["pages"] = pages


def go(address: str, **query: int | str) -> None:
    parameters = {name: str(value) for name, value in query.items()}
    st.switch_page(st.session_state["pages"][address], query_params=parameters)


def link(address: str, label: str) -> None:
    if address in st.session_state["pages"]:
        st.page_link(st.session_state["pages"][address], label=f"{label} →")


def number(name: str) -> int | None:
    """A whole number from the page's address."""
    value = st.query_params.get(name, "")
    return int(value) if value.isascii() and value.isdigit() and len(value) < 16 else None
