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

Role = Literal["curator", "reviewer", "admin"]
ROLES: tuple[Role, ...] = ("curator", "reviewer", "admin")
TokenKind = Literal["link", "session", "api"]

OWNER = "owner"
SESSION_SECONDS = 30 * 24 * 3600

_HOLDER = (
    select(users.c.id, users.c.name, users.c.role)
    .join(credentials)
    .where(credentials.c.digest == bindparam("digest"), ~users.c.disabled)
    .where(credentials.c.expires_at.is_(None) | (credentials.c.expires_at > bindparam("now")))
)


@dataclass(frozen=True)
class Curator:
    id: int
    name: str
    role: Role

    def may(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


def add_owner(connection: Connection) -> None:
    connection.execute(insert(users).values(name=OWNER, role="admin"))


@cache
def cookie_name(project: Project) -> str:
    # Cookies ignore the port, so two projects on one machine need different names.
    return f"matsci-{settings.load(project).project_id}"


def owner_link_token(project: Project) -> str:
    """A new token for the link that `serve` prints. The last one stops working."""
    with project.write() as connection:
        connection.execute(delete(credentials).where(credentials.c.kind == "link"))
        owner = connection.execute(select(users.c.id).where(users.c.name == OWNER)).scalar_one()
        return _issue(connection, owner, "link", SESSION_SECONDS)


def start_session(project: Project, curator: Curator) -> str:
    with project.write() as connection:
        connection.execute(delete(credentials).where(credentials.c.expires_at < time.time()))
        return _issue(connection, curator.id, "session", SESSION_SECONDS)


def end_session(project: Project, token: str) -> None:
    with project.write() as connection:
        connection.execute(delete(credentials).where(credentials.c.digest == _digest(token)))


def holder_of(project: Project, token: str) -> Curator | None:
    with project.read() as connection:
        row = connection.execute(_HOLDER, {"digest": _digest(token), "now": time.time()}).first()
    return Curator(*row) if row else None


def _issue(connection: Connection, user: int, kind: TokenKind, seconds: float) -> str:
    token, now = secrets.token_urlsafe(32), time.time()
    row = {"digest": _digest(token), "user_id": user, "kind": kind}
    connection.execute(insert(credentials).values(**row, created_at=now, expires_at=now + seconds))
    return token


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
