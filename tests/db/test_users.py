import pytest
from sqlalchemy import select, update

from db import accounts, tables, users
from matsci.errors import UserError
from tests.projects import OWNER

PASSWORD = "a long enough phrase"


def test_neither_passwords_nor_tokens_are_stored(project):
    curator = users.add(project, "first", "curator", PASSWORD)
    secrets = [PASSWORD, accounts.start_session(project, curator)]
    secrets.append(accounts.new_api_token(project, curator, "A script"))
    with project.read() as connection:
        stored = str(
            [connection.execute(select(t)).all() for t in (tables.users, tables.credentials)]
        )
    assert "$argon2id$" in stored
    assert not any(secret in stored for secret in secrets)


def test_nobody_signs_in_as_a_person_who_has_no_password(project):
    assert users.check_password(project, "owner", "") is None
    assert not users.has_accounts(project)


@pytest.mark.parametrize("name", ["", "  ", "x" * 61, "a\x00b", "OWNER", " ｏwner "])
def test_a_name_must_be_printable_and_new(project, name):
    with pytest.raises(UserError):
        users.add(project, name, "curator")


def test_a_new_password_ends_the_other_sessions(project):
    here, elsewhere = (accounts.start_session(project, OWNER) for _ in range(2))
    users.set_password(project, OWNER, PASSWORD, keep=here)
    assert accounts.holder_of(project, here) == OWNER
    assert accounts.holder_of(project, elsewhere) is None


def test_what_disabling_ended_does_not_come_back(project):
    curator = users.add(project, "first", "curator", PASSWORD)
    token = accounts.new_api_token(project, curator, "A script")
    users.set_disabled(project, curator, True)
    assert users.check_password(project, "first", PASSWORD) is None
    users.set_disabled(project, curator, False)
    assert users.check_password(project, "first", PASSWORD) == curator
    assert accounts.holder_of(project, token) is None


def test_the_last_admin_who_can_sign_in_stays(project):
    with pytest.raises(UserError, match="only admin"):
        users.set_role(project, OWNER, "curator")
    second = users.add(project, "second", "admin", PASSWORD)
    with pytest.raises(UserError, match="only admin"):
        users.set_disabled(project, second, True)
    users.set_disabled(project, OWNER, True)
    assert [user.disabled for user in users.listing(project)] == [True, False]


def test_a_token_is_revoked_only_by_its_holder_and_a_session_expires(project):
    token = accounts.new_api_token(project, OWNER, "A script")
    session = accounts.start_session(project, OWNER)
    (listed,) = accounts.api_tokens(project, OWNER)
    with pytest.raises(UserError):
        accounts.revoke_api_token(project, users.add(project, "other", "curator"), listed.id)
    accounts.revoke_api_token(project, OWNER, listed.id)
    with project.write() as connection:
        connection.execute(update(tables.credentials).values(expires_at=1))
    assert [accounts.holder_of(project, each) for each in (token, session)] == [None, None]
