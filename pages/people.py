"""Inviting colleagues, and changing what each may do."""

from urllib.parse import urlsplit

import streamlit as st

from db import users
from db.accounts import ROLES, Curator
from db.opening import LOOPBACK
from db.users import User
from pages import visit
from pages.messages import announce, errors_shown, notice

_ROLES = (
    "A **curator** labels. A **reviewer** also settles disagreements, trains and exports. "
    "An **admin** also imports, and manages the schema, settings, people and backups."
)


def render() -> None:
    st.title("People")
    _add()
    _invitation()
    st.subheader("In this project")
    for user in users.listing(visit.project()):
        with errors_shown():
            _person(user)


def _add() -> None:
    with st.form("add", clear_on_submit=True, border=False):
        left, middle, right = st.columns([3, 2, 2], vertical_alignment="bottom")
        name = left.text_input("A colleague's name", help="It stays on their labels for good.")
        role = middle.selectbox("Role", ROLES)
        added = right.form_submit_button("Invite", type="primary", width="stretch")
    st.caption(_ROLES)
    if added:
        with errors_shown():
            _invite(users.add(visit.project(), name, role))


def _invite(curator: Curator) -> None:
    st.session_state["invitation"] = (curator.name, users.invite(visit.project(), curator))
    st.rerun()


def _invitation() -> None:
    if "invitation" not in st.session_state:
        return
    name, path = st.session_state["invitation"]
    here = urlsplit(st.context.url or "")
    notice(
        "success",
        f"Send this link to {name}, who chooses a password with it. "
        f"It works once, within {users.INVITATION_DAYS} days.",
    )
    st.code(f"{here.scheme}://{here.netloc}{path}", language=None, wrap_lines=True)
    if here.hostname in LOOPBACK:
        notice(
            "info",
            "This address works only on this computer. For colleagues on others, set your own "
            "password on the Account page, start the server with --host 0.0.0.0, and put the "
            "address that it prints at the start of the link.",
        )


def _person(user: User) -> None:
    project, curator = visit.project(), user.curator
    name, role, reset, shut = st.columns([3, 2, 1, 1], vertical_alignment="center")
    is_me = curator.id == visit.curator().id
    name.text(f"{curator.name} ({'you' if is_me else user.standing})")
    chosen = role.selectbox(
        f"Role of person {curator.id}",
        ROLES,
        ROLES.index(curator.role),
        key=f"role:{curator.id}:{curator.role}",
        label_visibility="collapsed",
        disabled=is_me or user.disabled,
    )
    if is_me:
        return
    if chosen != curator.role:
        users.set_role(project, curator, chosen)
        announce(f"{curator.name} now has the {chosen} role.")
    if not user.disabled and reset.button(
        "New link", f"invite:{curator.id}", "For choosing a new password.", width="stretch"
    ):
        _invite(curator)
    verb = "Enable" if user.disabled else "Disable"
    if shut.button(verb, f"{verb}:{curator.id}", width="stretch"):
        users.set_disabled(project, curator, not user.disabled)
        st.session_state.pop("invitation", None)
        announce(f"{curator.name} is {verb.lower()}d.")
