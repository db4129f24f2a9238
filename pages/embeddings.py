"""A map of how the encoder sees terms: clusters, neighbours and analogies."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from db import pretraining, schemas
from db.embeddings import Embed
from matsci.term_maps import MAX_TERMS, Arrow, Term, TermMap
from matsci.term_sets import TERM_SETS
from pages import jobs, visit
from pages.messages import aside

_ENTITIES = "The project's entities"
_NAMED = 80
"""With more terms than this, their names would cover each other."""


def render() -> None:
    st.title("Embeddings")
    aside("A map that puts terms close together when the encoder finds them alike.")
    request = _choose()
    if st.button("Draw the map", type="primary"):
        jobs.start("embed", request)
    if done := jobs.finished("embed"):
        _show(done.result_as(TermMap), done.id)


def _choose() -> Embed:
    left, right = st.columns(2)
    source = left.selectbox("Start from", [*TERM_SETS, _ENTITIES])
    terms, arrows = TERM_SETS.get(source, ([], []))
    count, types, encoder = 0, [], None
    if source == _ENTITIES:
        known = [each.name for each in schemas.load(visit.project()).schema.spans]
        types = left.multiselect("Types", known, placeholder="All")
        count = left.number_input("How many of the commonest", 3, MAX_TERMS, _NAMED)
    if others := [run.encoder for run in pretraining.listing(visit.project()) if run.finished]:
        encoder = right.selectbox("Encoder", others, None, placeholder="The project's")
    with st.expander("Edit the terms, and the arrows between them"):
        for_terms, for_arrows = st.columns([2, 3])
        with for_terms:
            term_rows = _table(f"terms:{source}", ("Term", "Class"), terms)
        with for_arrows:
            arrow_rows = _table(f"arrows:{source}", ("Arrow", "From", "To"), arrows)
    return Embed(
        tuple(Term(*row) for row in term_rows if row[0]),
        tuple(Arrow(*row) for row in arrow_rows if all(row[1:])),
        *(count, tuple(types), encoder or ""),
    )


def _table(key: str, columns: Sequence[str], values: Sequence[Term | Arrow]) -> list[list[str]]:
    """A table to edit, or to paste into from a spreadsheet."""
    rows = [dict(zip(columns, vars(each).values(), strict=True)) for each in values]
    edited = st.data_editor(
        rows or [dict.fromkeys(columns, "")], num_rows="dynamic", height=250, key=key
    )
    return [[row[c].strip() if isinstance(row[c], str) else "" for c in columns] for row in edited]


def _show(found: TermMap, job: int) -> None:
    names = list(dict.fromkeys(each.arrow.name for each in found.analogies))
    shown = st.multiselect("Arrows", names, names[:1], key=f"arrows:{job}") if names else []
    event = st.vega_lite_chart(_chart(found, shown), on_select="rerun", key=f"map:{job}")
    aside(
        f"{len(found.places):,} terms, as {found.encoder} reads them. Click a term for its "
        "neighbours. Drag to move, and scroll to zoom."
    )
    picked = [point["place"] for point in event["selection"].get("pick", [])]
    left, right = st.columns([2, 3], gap="large")
    words = [each.term.words for each in found.places]
    chosen = left.selectbox("Nearest to", words, picked[0] if picked else 0)
    neighbours = found.places[words.index(chosen)].neighbours
    left.dataframe([{"Term": each, "Cosine": cosine} for each, cosine in neighbours])
    if tried := [each for each in found.analogies if each.reached]:
        held = sum(each.reached == each.arrow.end for each in tried)
        right.write(f"**{held} of {len(tried)} analogies hold.**")
        right.caption(
            "From an arrow's start, the other arrows of its name should lead to its end. "
            "That is easy where the two terms share a word."
        )
        rows = [
            {"Arrow": a.arrow.name, "From": a.arrow.start, "To": a.arrow.end, "Leads to": a.reached}
            for a in tried
        ]
        right.dataframe(rows)


def _chart(found: TermMap, arrows: Sequence[str]) -> dict[str, Any]:
    points = [
        {"place": index, "term": each.term.words, "class": each.term.group or "other"}
        | {"x": each.x, "y": each.y}
        for index, each in enumerate(found.places)
    ]
    axes = {
        axis: {"field": axis, "type": "quantitative", "scale": {"padding": 50, "nice": False}}
        | {"title": f"Component {number}: {share:.0%} of the variance"}
        for number, axis, share in zip((1, 2), "xy", found.explained, strict=True)
    }
    dots = {
        "params": [
            {"name": "pick", "select": {"type": "point", "fields": ["place"], "toggle": False}},
            {"name": "zoom", "select": "interval", "bind": "scales"},
        ],
        "mark": {"type": "circle", "size": 110, "opacity": 0.9, "cursor": "pointer"},
        "encoding": {
            "color": {"field": "class", "title": None, "scale": {"scheme": _scheme(points)}},
            "tooltip": [{"field": "term"}, {"field": "class"}],
        },
    }
    names = {
        "mark": {"type": "text", "dy": -12, "fontSize": 11, "color": "gray", "clip": True},
        "transform": [{"filter": f"datum.place < {_NAMED}"}],
        "encoding": {"text": {"field": "term"}},
    }
    layers = [*_arrows(found, arrows), names, dots]
    return {"data": {"values": points}, "height": 540, "encoding": axes, "layer": layers}


def _scheme(points: Sequence[dict[str, Any]]) -> str:
    return "tableau20" if len({point["class"] for point in points}) > 10 else "tableau10"


def _arrows(found: TermMap, names: Sequence[str]) -> list[dict[str, Any]]:
    places = {each.term.words: each for each in found.places}
    values = [
        {"arrow": arrow.name, "x0": start.x, "y0": start.y, "x": end.x, "y": end.y}
        for arrow in (each.arrow for each in found.analogies if each.arrow.name in names)
        for start, end in [(places[arrow.start], places[arrow.end])]
    ]
    if not values:
        return []
    # A head's angle on the screen depends on the scales, so it is worked out as they change.
    across, down = (
        f"(scale('{axis}', datum.{axis}) - scale('{axis}', datum.{axis}0))" for axis in "xy"
    )
    angle = f"atan2({across}, -{down})"
    head = {"type": "point", "shape": "triangle", "filled": True, "color": "gray", "size": 90}
    turned = {
        "angle": f"{angle} * 180 / PI",
        "xOffset": f"-10 * sin({angle})",
        "yOffset": f"10 * cos({angle})",
    }
    return [
        {
            "data": {"values": values},
            "mark": {"type": "rule", "color": "gray", "opacity": 0.7},
            "encoding": {
                "x2": {"field": "x0"},
                "y2": {"field": "y0"},
                "strokeDash": {"field": "arrow", "title": None},
            },
        },
        {"data": {"values": values}, "mark": head | {k: {"expr": v} for k, v in turned.items()}},
    ]
