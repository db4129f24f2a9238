"""What the pages' inputs share."""

import math
from typing import Any

import streamlit as st


def kept(key: str) -> dict[str, Any]:
    """Arguments that keep an input's value while other pages are visited.

    All pages share these keys, so each starts with its page's name.
    """
    return {"key": key, "persist_state": "session"}


def pager(total: int, size: int, key: str) -> int:
    """Buttons for the pages of a list that needs several. Returns where the chosen one starts."""
    pages = math.ceil(total / size)
    return (st.pagination(pages, **kept(key)) - 1) * size if pages > 1 else 0


def lines_of(text: str) -> tuple[str, ...]:
    """A text area's entries, one on each line."""
    return tuple(filter(None, map(str.strip, text.splitlines())))
