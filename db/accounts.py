"""Curators, and the tokens that sign them in. Only a token's digest is stored."""

import hashlib
import secrets
import time
from dataclasses import dataclass
from functools import cache
from typing import Literal

from sqlalchemy import Connection, bindparam, delete, insert, select

from db import settings
from db.project import Project
from db.tables import credentials, users
from matsci.errors import UserError

Role = Literal["curator", "reviewer", "admin"]
ROLES: tuple[Role, ...] = ("curator", "reviewer", "admin")
TokenKind = Literal["link", "session", "api", "invitation"]

OWNER = "owner"
SESSION_SECONDS = 30 * 24 * 3600

_c = credentials.c
_HOLDER = (
    select(users.c.id, users.c.name, users.c.role, _c.kind)
    .join(credentials)
    .where(_c.digest == bindparam("digest"), ~users.c.disabled)
    .where(_c.expires_at.is_(None) | (_c.expires_at > bindparam("now")))
)


@dataclass(frozen=True)
class Curator:
    id: int
    name: str
    role: Role

    def may(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


@dataclass(frozen=True)
class ApiToken:
    id: int
    label: str
    created_at: float


def add_owner(connection: Connection) -> None:
    connection.execute(insert(users).values(name=OWNER, role="admin"))


@cache
def cookie_name(project: Project) -> str:
    # Cookies ignore the port, so two projects on one machine need different names.
    return f"matsci-{settings.load(project).project_id}"


def owner_link_token(project: Project) -> str:
    """A new token for the link that `serve` prints. The last one stops working."""
    with project.write() as connection:
        connection.execute(delete(credentials).where(_c.kind == "link"))
        owner = connection.execute(select(users.c.id).where(users.c.name == OWNER)).scalar_one()
        return issue(connection, owner, "link", SESSION_SECONDS)


def end_owner_link(project: Project) -> None:
    with project.write() as connection:
        connection.execute(delete(credentials).where(_c.kind == "link"))


def start_session(project: Project, curator: Curator) -> str:
    with project.write() as connection:
        connection.execute(delete(credentials).where(_c.expires_at < time.time()))
        return issue(connection, curator.id, "session", SESSION_SECONDS)


def end_session(project: Project, token: str) -> None:
    with project.write() as connection:
        connection.execute(delete(credentials).where(_c.digest == digest(token)))


def holder_of(
    project: Project, token: str, kinds: tuple[TokenKind, ...] = ("link", "session", "api")
) -> Curator | None:
    with project.read() as connection:
        return holder_in(connection, token, kinds)


def holder_in(connection: Connection, token: str, kinds: tuple[TokenKind, ...]) -> Curator | None:
    row = connection.execute(_HOLDER, {"digest": digest(token), "now": time.time()}).first()
    return Curator(row.id, row.name, row.role) if row and row.kind in kinds else None


def new_api_token(project: Project, curator: Curator, label: str) -> str:
    """A token for scripts. It has its holder's role, and lasts until it is revoked."""
    if not 0 < len(label.strip()) <= 100 or not label.isprintable():
        raise UserError("Say in a few words what the token is for, so that you can tell it later.")
    with project.write() as connection:
        return issue(connection, curator.id, "api", None, label.strip())


def api_tokens(project: Project, curator: Curator) -> list[ApiToken]:
    own = select(_c.id, _c.label, _c.created_at).where(_c.user_id == curator.id, _c.kind == "api")
    with project.read() as connection:
        return [ApiToken(*row) for row in connection.execute(own.order_by(_c.id))]


def revoke_api_token(project: Project, curator: Curator, token: int) -> None:
    this = (_c.id == token, _c.user_id == curator.id, _c.kind == "api")
    with project.write() as connection:
        if not connection.execute(delete(credentials).where(*this)).rowcount:
            raise UserError(f"{curator.name} has no token {token}.")


def issue(
    connection: Connection, user: int, kind: TokenKind, seconds: float | None, label: str = ""
) -> str:
    token, now = secrets.token_urlsafe(32), time.time()
    row = {"digest": digest(token), "user_id": user, "kind": kind, "label": label}
    expiry = None if seconds is None else now + seconds
    connection.execute(insert(credentials).values(**row, created_at=now, expires_at=expiry))
    return token


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
