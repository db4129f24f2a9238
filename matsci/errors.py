"""Errors that a curator can act on."""

from collections.abc import Collection


class UserError(Exception):
    """A mistake in the input or request. Its message is one line: the cause, then the remedy."""


def one_of(name: str, known: Collection[str], what: str) -> str:
    if name.lower() not in known:
        raise UserError(f'There is no {what} "{name}". Choose from: {", ".join(known)}.')
    return name.lower()
