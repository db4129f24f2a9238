"""Whether labelling pays: the score against effort, and the edits that suggestions still need."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from db import effort
from db.models import ModelRecord
from matsci.advice import Round, advise
from pages import visit
from pages.messages import notice

_COLOURS = ["#3d8fd6", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#999999"]


def show(trained: Sequence[ModelRecord]) -> None:
    """`trained` has the newest model first."""
    scored = [each for each in reversed(trained) if each.span_f1 is not None]
    # A change of recipe or encoder moves the score too, and must not be credited to labelling.
    alike = [each for each in scored if _setup(each) == _setup(scored[-1])]
    notice("info", advise([Round(e.sentences, e.dev_sentences, e.span_f1 or 0) for e in alike]))
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("F1 on dev against effort")
        points = [
            {"x": each.words, "y": round(100 * f1, 1), "line": f"{layer}, {each.recipe}"}
            for each in scored
            for layer, f1 in (("Spans", each.span_f1), ("Relations", each.relation_f1))
            if f1 is not None
        ]
        _chart(points, "Words labelled", "F1")
    with right:
        st.subheader("Edits per sentence")
        edits = effort.edits_over_time(visit.project())
        points = [{"x": done, "y": round(mean, 2), "line": "Edits"} for done, mean in edits]
        _chart(points, "Sentences corrected", "Edits")


def _setup(model: ModelRecord) -> tuple[str, str, str | None]:
    return model.recipe, model.encoder, model.tuned_in


def _chart(points: list[dict[str, Any]], across: str, up: str) -> None:
    if not points:
        st.write("There is nothing to plot yet.")
        return
    counts = {"scale": {"zero": True}, "axis": {"format": ",d", "tickMinStep": 1}}
    legend = {"orient": "bottom"} if len({point["line"] for point in points}) > 1 else None
    colours = {"scale": {"range": _COLOURS}, "legend": legend}
    encoding = {
        "x": {"field": "x", "type": "quantitative", "title": across, **counts},
        "y": {"field": "y", "type": "quantitative", "title": up, "axis": {"format": "~g"}},
        "color": {"field": "line", "title": None, **colours},
    }
    mark = {"type": "line", "point": True, "tooltip": True}
    st.vega_lite_chart({"data": {"values": points}, "mark": mark, "encoding": encoding})
