"""The results' charts, as Vega-Lite specifications. Unchecked labels are always orange."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from matsci.values.histograms import Histogram

_STATUS = {True: "Checked", False: "Unchecked"}
_COLOUR = {
    "field": "status",
    "scale": {"domain": list(_STATUS.values()), "range": ["#1f6fb2", "#e69f00"]},
    "legend": {"title": None, "orient": "right"},
}
_COUNT = {"type": "quantitative", "axis": {"tickMinStep": 1, "format": ",d"}}


def distribution(quantity: str, counted: Histogram) -> dict[str, Any]:
    title = quantity if quantity == "pH" else quantity[0].upper() + quantity[1:]
    scale = {"type": "log"} if counted.is_logarithmic else {"zero": False}
    rows, heights = [], Counter[float]()
    for checked, low, high, number in reversed(counted.bars):
        place = {"from": low, "to": high, "base": heights[low], "top": heights[low] + number}
        rows.append(place | {"values": number, "status": _STATUS[checked]})
        heights[low] += number
    return {
        "data": {"values": rows},
        "height": 220,
        "mark": {"type": "rect", "stroke": "white", "strokeWidth": 0.5},
        "encoding": {
            "x": {
                "field": "from",
                "type": "quantitative",
                "title": f"{title} ({counted.unit})" if counted.unit not in ("", "pH") else title,
                "scale": scale,
                "axis": {"format": ".6~g", "grid": False, "tickCount": 10},
            },
            "x2": {"field": "to"},
            "y": {"field": "top", "title": "Values", **_COUNT},
            "y2": {"field": "base"},
            "color": _COLOUR,
            "tooltip": [
                {"field": name, "type": "quantitative", "format": ".4~g"}
                for name in ("from", "to", "values")
            ],
        },
    }


def bars(counts: Mapping[tuple[str, bool], int], order: list[str]) -> dict[str, Any]:
    """A bar of spans for each name in `order`. `counts` are by name and whether checked."""
    rows = [
        {"name": name, "status": _STATUS[checked], "spans": number}
        for (name, checked), number in counts.items()
        if name in order
    ]
    names = {"labelLimit": 220, "labelOverlap": False}
    return {
        "data": {"values": rows},
        "height": 24 * len(order) + 140,
        "mark": {"type": "bar", "tooltip": True},
        "encoding": {
            "y": {"field": "name", "type": "nominal", "sort": order, "title": None, "axis": names},
            "x": {"field": "spans", "title": "Spans", **_COUNT},
            "color": _COLOUR | {"legend": {"title": None, "orient": "bottom"}},
        },
    }
