"""One's own password and API tokens, and signing out."""

import streamlit as st

from db import accounts, users
from matsci.errors import UserError
from pages import visit
from pages.messages import announce, errors_shown, notice, when


def render() -> None:
    st.title("Account")
    me = visit.curator()
    has_password = users.named(visit.project(), me.name).has_password
    st.text(f"You are signed in as {me.name}, with the {me.role} role.")
    if st.button("Sign out"):
        accounts.end_session(visit.project(), visit.session_token())
        st.rerun()
    left, right = st.columns(2, gap="large")
    with left:
        _password(has_password)
    with right:
        _tokens()


def _password(has_password: bool) -> None:
    project, me = visit.project(), visit.curator()
    st.subheader("Password")
    if not has_password:
        st.caption("You need one only to serve this project to other computers.")
    with st.form("password", clear_on_submit=True, border=False):
        old = _secret("Current password", "current-password") if has_password else ""
        new = _secret(f"New password, of at least {users.PASSWORD_LENGTHS[0]} characters")
        again = _secret("The same again")
        if not st.form_submit_button("Set password"):
            return
    with errors_shown():
        if new != again:
            raise UserError("The two new passwords differ.")
        if has_password and not users.check_password(project, me.name, old):
            raise UserError("That is not your current password.")
        users.set_password(project, me, new, keep=visit.session_token())
        announce(f"From now on, sign in as {me.name} with this password.")


def _secret(label: str, autocomplete: str = "new-password") -> str:
    return st.text_input(label, type="password", autocomplete=autocomplete)


def _tokens() -> None:
    project, me = visit.project(), visit.curator()
    st.subheader("API tokens")
    st.caption("A script that sends a token can do whatever you can. See `docs/api.md`.")
    with st.form("token", clear_on_submit=True, border=False):
        label = st.text_input("What it is for")
        wanted = st.form_submit_button("Create token")
    if wanted:
        with errors_shown():
            token = accounts.new_api_token(project, me, label)
            notice("success", "Copy it now. It is not shown again.")
            st.code(token, language=None)
    for each in accounts.api_tokens(project, me):
        words, button = st.columns([4, 1], vertical_alignment="center")
        words.text(f"{each.label} ({when(each.created_at)})")
        if button.button("Revoke", f"revoke:{each.id}", width="stretch"):
            accounts.revoke_api_token(project, me, each.id)
            announce("The token is revoked.")
