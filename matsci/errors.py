"""Errors that a curator can act on."""


class UserError(Exception):
    """A mistake in the input or the request. Its message is one line: the cause, then the remedy."""
