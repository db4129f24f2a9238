"""A sentence with its spans marked, for reading. Correcting is the editor's job."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from itertools import pairwise

import streamlit as st

from matsci.annotations import Range, Span


def show_spans(
    text: str, spans: Iterable[Span], start: int = 0, found: Sequence[Range] = ()
) -> None:
    """`start` is the offset of `text` in its document. The ranges in `found` are underlined."""
    st.html(f'<div class="matsci-sentence">{marked(text, spans, start, found)}</div>')


def marked(text: str, spans: Iterable[Span], start: int = 0, found: Sequence[Range] = ()) -> str:
    """HTML in which each span's type follows its last word. Spans may overlap."""
    inside = [span for span in spans if span.within(start, start + len(text))]
    ranges = [each for span in inside for each in span.ranges]
    edges = sorted(
        {start, start + len(text), *(edge for each in (*ranges, *found) for edge in each)}
    )
    parts = []
    for left, right in pairwise(edges):
        words = escape(text[left - start : right - start])
        if any(first <= left < last for first, last in found):
            words = f"<u>{words}</u>"
        types = "".join(f"<small>{escape(s.label)}</small>" for s in inside if s.end == right)
        is_marked = any(first <= left < last for first, last in ranges)
        parts.append(f"<mark>{words}{types}</mark>" if is_marked else words)
    # Two marks side by side would part a formula with their padding.
    return re.sub("(?<!</small>)</mark><mark>", "", "".join(parts))
