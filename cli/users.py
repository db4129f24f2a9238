"""Accounts and API tokens."""

import sys
import time
from typing import Annotated

import typer

from cli.console import Folder, say
from db import accounts, users
from db.accounts import Curator, Role
from db.opening import open_project
from db.project import Project

app = typer.Typer(help="Manage accounts and API tokens.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(help="The person's name.")]


@app.command("list")
def list_users(folder: Folder) -> None:
    """List everybody, with their roles and API tokens."""
    project = open_project(folder)
    for user in users.listing(project):
        typer.echo(f"{user.curator.name:<24} {user.curator.role:<9} {user.standing}")
        for each in accounts.api_tokens(project, user.curator):
            day = time.strftime("%Y-%m-%d", time.localtime(each.created_at))
            typer.echo(f"  token {each.id}, {day}: {each.label}")


@app.command()
def add(
    folder: Folder,
    name: Name,
    role: Annotated[Role, typer.Option()] = "curator",
    invite: Annotated[
        bool, typer.Option("--invite", help="Print a link with which they choose the password.")
    ] = False,
) -> None:
    """Add a person. The password is asked for, or read from standard input."""
    project = open_project(folder)
    curator = users.add(project, name, role, None if invite else _new_password())
    say(f"Added {curator.name} as {role}.")
    if invite:
        say(f"Send them the server's address with this path, within {users.INVITATION_DAYS} days:")
        typer.echo(users.invite(project, curator))


@app.command()
def password(folder: Folder, name: Name) -> None:
    """Set a person's password, and sign them out everywhere."""
    project, curator = _find(folder, name)
    users.set_password(project, curator, _new_password())
    say(f"{curator.name} has a new password.")


@app.command("role")
def set_role(folder: Folder, name: Name, role: Role) -> None:
    """Change a person's role."""
    project, curator = _find(folder, name)
    users.set_role(project, curator, role)
    say(f"{curator.name} now has the {role} role.")


@app.command()
def disable(folder: Folder, name: Name) -> None:
    """Shut a person out, and end their sessions and tokens. Their labels stay."""
    project, curator = _find(folder, name)
    users.set_disabled(project, curator, True)
    say(f"{curator.name} is disabled.")


@app.command()
def enable(folder: Folder, name: Name) -> None:
    """Let a disabled person sign in again."""
    project, curator = _find(folder, name)
    users.set_disabled(project, curator, False)
    say(f"{curator.name} is enabled.")


@app.command()
def token(
    folder: Folder,
    name: Name,
    label: Annotated[str, typer.Option(help="What the token is for.")] = "A script",
    revoke: Annotated[
        int | None, typer.Option(metavar="NUMBER", min=1, max=2**53, help="Revoke this token.")
    ] = None,
) -> None:
    """Print a new API token, which acts as this person, or revoke one."""
    project, curator = _find(folder, name)
    if revoke is None:
        typer.echo(accounts.new_api_token(project, curator, label))
        return
    accounts.revoke_api_token(project, curator, revoke)
    say(f"Token {revoke} is revoked.")


def _find(folder: Folder, name: str) -> tuple[Project, Curator]:
    project = open_project(folder)
    return project, users.named(project, name).curator


def _new_password() -> str:
    # Never an option, which the shell's history and the list of processes would show.
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")
