"""How many spans there are of each type, and in each section."""

import re
from collections import Counter
from collections.abc import Iterable

import streamlit as st

from db import results
from pages import charts, visit

_MOST_BARS = 25
_NUMBERING = re.compile(r"^(?:\d+(?:\.\d+)*\.?|[IVX]+\.)\s+")


def show(checked: bool | None) -> None:
    rows = [
        (was_checked, _NUMBERING.sub("", section).capitalize() or "No section", kind, number)
        for was_checked, section, kind, number in results.spans_by_section(visit.project(), checked)
    ]
    if not rows:
        st.write("There are no such labels yet.")
        return
    left, right = st.columns(2, gap="large")
    sections = _commonest((section, number) for _, section, _, number in rows)
    kinds = _commonest((kind, number) for _, _, kind, number in rows)
    with left:
        place = st.selectbox("Types in the section", sections[:500], None, placeholder="All")
        _bars([(k, status, n) for status, section, k, n in rows if place in (None, section)])
    with right:
        chosen = st.selectbox("Sections with the type", kinds, None, placeholder="All")
        _bars([(s, status, n) for status, s, kind, n in rows if chosen in (None, kind)])


def _commonest(counts: Iterable[tuple[str, int]]) -> list[str]:
    totals: Counter[str] = Counter()
    for name, number in counts:
        totals[name] += number
    return [name for name, _ in totals.most_common()]


def _bars(rows: list[tuple[str, bool, int]]) -> None:
    counts: Counter[tuple[str, bool]] = Counter()
    for name, checked, number in rows:
        counts[name, checked] += number
    order = _commonest((name, number) for name, _, number in rows)[:_MOST_BARS]
    st.vega_lite_chart(charts.bars(counts, order))
