"""Showing words that users wrote. Streamlit's own elements would read them as markdown."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st
from sqlalchemy.exc import OperationalError

from matsci.errors import UserError

Tone = Literal["info", "success", "warning", "error"]


def notice(tone: Tone, *lines: str) -> None:
    role = "alert" if tone == "error" else "status"
    text = escape("\n".join(lines))
    st.html(f'<div class="matsci-notice {tone}" role="{role}">{text}</div>')


def heading(text: str) -> None:
    st.html(f'<h3 class="matsci-heading">{escape(text)}</h3>')


def aside(text: str) -> None:
    st.html(f'<div class="matsci-aside">{escape(text)}</div>')


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show a user's mistake in place, and go on with the page."""
    try:
        yield
    except UserError as error:
        notice("error", str(error))
    except OperationalError as error:
        notice("error", f"Nothing was stored: {error.orig}. Try again.")
    except OSError as error:
        notice("error", f"Nothing was stored: {error.strerror or error}.")


def announce(*lines: str) -> None:
    """Draw the page again, with a word on what has just been done at its top."""
    st.session_state["announcement"] = lines
    st.rerun()


def show_announcement() -> None:
    if lines := st.session_state.pop("announcement", None):
        with st.container(key="announcement"):
            notice("success", *lines)


def when(seconds: float | None) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds)) if seconds else ""


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
