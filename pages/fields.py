"""Reading what was typed into a form."""


def lines_of(text: str) -> tuple[str, ...]:
    """A text area's entries, one on each line."""
    return tuple(filter(None, map(str.strip, text.splitlines())))
