"""How far the project has come, at what pace, and whether suggestions are being waved through."""

from collections.abc import Mapping, Sequence

import streamlit as st

from db import corpus, settings
from db.survey import Pace
from matsci.documents import Split
from matsci.stamping import LEAST_SENTENCES, Group, Stamping
from pages import findings, visit
from pages.messages import aside, notice, when

_VERDICTS = {"too few": "Too few to tell", "signs": "Signs of it", "no sign": "No sign"}


def render() -> None:
    st.title("Dashboard")
    _progress()
    found = findings.current()
    if found is None:
        return
    viewer = visit.curator()
    # A curator sees their own pace, and a reviewer everybody's.
    _pace([each for each in found.pace if viewer.may("reviewer") or each.curator == viewer.name])
    if viewer.may("reviewer"):
        _stamping(found.stamping)
    left, right = st.columns(2, gap="large")
    with left:
        _counts("Spans", found.spans)
    with right:
        _counts("Relations", found.relations)


def _progress() -> None:
    now = corpus.progress(visit.project())
    figures = {
        "Sentences checked": f"{now.labelled:,} of {now.sentences:,}",
        "In conflict": f"{now.conflicts:,}",
        "Flagged": f"{now.flagged:,}",
        "Junk": f"{now.junk:,}",
    }
    for place, (title, figure) in zip(st.columns([3, 2, 2, 2]), figures.items(), strict=True):
        place.metric(title, figure, border=True)
    if now.conflicts or now.flagged:
        aside("Sentences that are in conflict or flagged stay out of training and export.")
        visit.link("review", "Settle them")


def _pace(curators: Sequence[Pace]) -> None:
    st.subheader("Pace")
    if not curators:
        st.write("Your pace appears here once you have saved a sentence in the editor.")
        return
    table, chart = st.columns([3, 2], gap="large")
    rows = [
        {
            "Curator": each.curator,
            "Sentences": each.sentences,
            "Median seconds": each.median_seconds and round(each.median_seconds, 1),
            "Saved as suggested": "" if each.unchanged is None else f"{each.unchanged:.0%}",
            "Latest": when(each.last_at),
        }
        for each in curators
    ]
    table.dataframe(rows, hide_index=True, placeholder="")
    days = sorted({day for each in curators for day in each.by_day})[-30:]
    values = [
        {"Day": str(day), "Curator": each.curator, "Sentences": each.by_day[day]}
        for each in curators
        for day in days
        if day in each.by_day
    ]
    across = {"labelAngle": 0, "labelOverlap": True, "labelSeparation": 8}
    encoding = {
        "x": {"field": "Day", "type": "ordinal", "title": None, "axis": across},
        "y": {"field": "Sentences", "type": "quantitative"},
        "color": {"field": "Curator", "title": None, "legend": {"orient": "bottom"}},
    }
    mark = {"type": "bar", "tooltip": True}
    chart.vega_lite_chart(
        {"data": {"values": values}, "mark": mark, "encoding": encoding}, height=240
    )


def _stamping(results: Sequence[Stamping]) -> None:
    st.subheader("Are suggestions being waved through?")
    everybody, *curators = results
    if suspected := [each.curator or "the team" for each in results if each.verdict == "signs"]:
        notice(
            "warning",
            f"There are signs of it for {', '.join(suspected)}. Saved labels match the suggestions "
            "better when those are shown, so some wrong ones are probably being accepted.",
        )
    elif everybody.verdict == "no sign":
        notice("success", "There is no sign of it, within the margin below.")
    else:
        share = settings.load(visit.project()).unaided_share
        notice(
            "info",
            f"It is too early to tell. As a check, {share:.0%} of dev and test sentences are shown "
            f"without suggestions. It takes {LEAST_SENTENCES} saved with them (so far "
            f"{everybody.aided.sentences:,}) and {LEAST_SENTENCES} without (so far "
            f"{everybody.unaided.sentences:,}).",
        )
        return
    rows = [
        {
            "Curator": each.curator or "Everybody",
            "F1 when shown": _score(each.aided),
            "F1 when withheld": _score(each.unaided),
            "Gap": ""
            if each.verdict == "too few"
            else f"{100 * each.gap:.1f} ± {100 * each.margin:.1f}",
            "Verdict": _VERDICTS[each.verdict],
        }
        for each in (results if len(curators) > 1 else [everybody])
    ]
    st.dataframe(rows, hide_index=True)
    aside(
        "The suggested spans' F1 against the saved ones, on dev and test. "
        "The margin is 95% for everybody, and 99.5% for one curator."
    )


def _score(group: Group) -> str:
    return f"{100 * group.f1:.1f} in {group.sentences:,} sentences" if group.sentences else ""


def _counts(title: str, counts: Mapping[str, Mapping[Split, int]]) -> None:
    st.subheader(title)
    totals = {name: sum(by_split.values()) for name, by_split in counts.items()}
    if not totals:
        st.write("The schema has none.")
        return
    rows = [
        {"Type": name, "All": totals[name]} | {s.capitalize(): n for s, n in counts[name].items()}
        for name in sorted(totals, key=lambda name: -totals[name])
    ]
    bar = st.column_config.ProgressColumn(format="localized", max_value=max(1, *totals.values()))
    st.dataframe(rows, hide_index=True, column_config={"All": bar}, height="content")
