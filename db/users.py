"""The people in a project: their roles, passwords and invitations.

Labels carry their curator's name, so nobody is renamed or deleted, only disabled.
"""

import unicodedata
from dataclasses import dataclass
from typing import Any

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Connection, delete, insert, select, update

from db import accounts
from db.accounts import Curator, Role
from db.project import Project
from db.tables import credentials, users
from matsci.errors import UserError

INVITATION_DAYS = 7
PASSWORD_LENGTHS = range(10, 1001)
_NAME_LENGTH = 60
_HASHER = PasswordHasher()
_u = users.c


@dataclass(frozen=True)
class User:
    curator: Curator
    has_password: bool
    disabled: bool

    @property
    def standing(self) -> str:
        if self.disabled:
            return "disabled"
        return "active" if self.has_password else "no password yet"


def listing(project: Project) -> list[User]:
    with project.read() as connection:
        return _everybody(connection)


def named(project: Project, name: str) -> User:
    everybody = listing(project)
    if user := _match(everybody, name):
        return user
    names = ", ".join(each.curator.name for each in everybody)
    raise UserError(f'Nobody here is called "{name}". There are: {names}.')


def has_accounts(project: Project) -> bool:
    """Whether an admin can sign in with a password, as a server for other machines needs."""
    return any(_is_admin(each) and each.has_password for each in listing(project))


def add(project: Project, name: str, role: Role, password: str | None = None) -> Curator:
    name = _tidy(name)
    if not 0 < len(name) <= _NAME_LENGTH or not name.isprintable():
        raise UserError(f"A name has from 1 to {_NAME_LENGTH} printable characters.")
    row = {"name": name, "role": role}
    hashed = None if password is None else _hash(password)
    with project.write() as connection:
        if taken := _match(_everybody(connection), name):
            raise UserError(f"There is already somebody called {taken.curator.name}.")
        added = insert(users).values(**row, password_hash=hashed).returning(_u.id)
        return Curator(connection.execute(added).scalar_one(), name, role)


def set_role(project: Project, curator: Curator, role: Role) -> None:
    with project.write() as connection:
        _change(connection, curator, role=role)


def set_disabled(project: Project, curator: Curator, disabled: bool) -> None:
    """Disabling ends every session, token and invitation for good. The person's labels stay."""
    with project.write() as connection:
        _change(connection, curator, disabled=disabled)
        if disabled:
            connection.execute(delete(credentials).where(credentials.c.user_id == curator.id))


def set_password(project: Project, curator: Curator, password: str, keep: str = "") -> None:
    """The person is signed out everywhere but in the session to `keep`."""
    hashed = _hash(password)
    with project.write() as connection:
        _store_password(connection, curator, hashed, keep)


def check_password(project: Project, name: str, password: str) -> Curator | None:
    with project.read() as connection:
        user = _match(_everybody(connection), name)
        hashed = user and connection.scalar(
            select(_u.password_hash).where(_u.id == user.curator.id)
        )
    if user is None or user.disabled or not hashed:
        _HASHER.hash("So that the time taken does not tell which names exist.")
        return None
    try:
        _HASHER.verify(hashed, _bytes(password))
    except VerificationError:
        return None
    return user.curator


def invite(project: Project, curator: Curator) -> str:
    """The path of a link with which this person chooses a password, once. It replaces the last."""
    earlier = (credentials.c.user_id == curator.id, credentials.c.kind == "invitation")
    with project.write() as connection:
        connection.execute(delete(credentials).where(*earlier))
        code = accounts.issue(connection, curator.id, "invitation", INVITATION_DAYS * 24 * 3600)
    return f"/join?code={code}"


def accept(project: Project, code: str, password: str) -> Curator:
    hashed = _hash(password)
    with project.write() as connection:
        curator = accounts.holder_in(connection, code, ("invitation",))
        if curator is None:
            raise UserError("This invitation has just been used. Ask an admin for a new one.")
        _store_password(connection, curator, hashed)
    return curator


def name_key(name: str) -> str:
    """Names with the same key are one name."""
    return _tidy(name).casefold()


def _everybody(connection: Connection) -> list[User]:
    return [
        User(Curator(row.id, row.name, row.role), row.password_hash is not None, row.disabled)
        for row in connection.execute(select(users).order_by(_u.id))
    ]


def _match(everybody: list[User], name: str) -> User | None:
    return next((each for each in everybody if name_key(each.curator.name) == name_key(name)), None)


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split())


def _is_admin(user: User) -> bool:
    return user.curator.role == "admin" and not user.disabled


def _change(connection: Connection, curator: Curator, **values: Any) -> None:
    before = list(filter(_is_admin, _everybody(connection)))
    connection.execute(update(users).where(_u.id == curator.id).values(values))
    after = list(filter(_is_admin, _everybody(connection)))
    locks_out = any(e.has_password for e in before) and not any(e.has_password for e in after)
    if not after or locks_out:
        raise UserError(f"{curator.name} is the only admin who can sign in. Add another first.")


def _store_password(connection: Connection, curator: Curator, hashed: str, keep: str = "") -> None:
    connection.execute(update(users).where(_u.id == curator.id).values(password_hash=hashed))
    held = credentials.c
    ended = (held.user_id == curator.id, held.kind.in_(("session", "invitation")))
    connection.execute(delete(credentials).where(*ended, held.digest != accounts.digest(keep)))


def _hash(password: str) -> str:
    if len(password) not in PASSWORD_LENGTHS:
        least, most = PASSWORD_LENGTHS[0], PASSWORD_LENGTHS[-1]
        raise UserError(f"A password has from {least} to {most:,} characters.")
    return _HASHER.hash(_bytes(password))


def _bytes(password: str) -> bytes:
    # Keyboards differ in how they compose accented letters.
    return unicodedata.normalize("NFKC", password).encode(errors="replace")
