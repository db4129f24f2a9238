"""The serving model's scores for each type, and what it mistakes for what."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import streamlit as st

from db import corpus, models
from db.models import ModelRecord
from db.requests import Evaluate
from matsci.confusion import Case, Cell
from matsci.documents import Split
from matsci.errors import UserError
from matsci.scoring import Interval, Layer, Score
from matsci.wording import counted
from pages import jobs, visit
from pages.highlights import show_spans
from pages.messages import aside, heading

_SPLITS: dict[Split, str] = {"dev": "Dev, which chooses models", "test": "Test, for reports"}
# No type's name starts with a space.
_NO_SPAN, _EDGES = " (no span)", " (wrong edges)"


def show(serving: ModelRecord | None) -> None:
    if serving is None:
        st.write("Scores appear once a model serves.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        split = st.radio("Sentences", _SPLITS, format_func=_SPLITS.__getitem__, horizontal=True)
        if visit.curator().may("reviewer") and st.button(f"Score on {split} now"):
            jobs.start(f"evaluate {split}", Evaluate(split))
    jobs.finished(f"evaluate {split}")
    result = models.evaluation(visit.project(), serving.id, split)
    if result is None:
        st.write(f"This model has not been scored on checked {split} sentences yet.")
        return
    aside(
        f"Exact matches on {counted(result.sentences, 'sentences')}, with 95% intervals in "
        "brackets. Precision is the share of the model's labels that are right, recall the share "
        "of the curators' that it found, and F1 combines the two."
    )
    _table("Spans", result.spans, result.relaxed_spans)
    if result.relations and result.relaxed_relations:
        _table("Relations", result.relations, result.relaxed_relations)
        aside(
            f"A wrong or missing span caused {result.relations.fpm:,} of the false relations "
            f"and {result.relations.fnm:,} of the missed ones."
        )
    if result.confusion:
        _confusion(result.confusion, f"{serving.id}:{split}")


def _table(title: str, layer: Layer, relaxed: Layer) -> None:
    st.subheader(title)
    by_size = sorted(layer.by_type.items(), key=lambda item: -item[1].tp - item[1].fn)
    rows = [_row(name, score) for name, score in (("All types", layer.micro), *by_size)]
    st.dataframe(rows, hide_index=True)
    aside(
        f"The mean F1 over types (macro) is {100 * layer.macro_f1:.1f}. "
        f"If any overlap counts as a match (relaxed), F1 is {100 * relaxed.micro.f1:.1f}."
    )


def _row(name: str, score: Score) -> dict[str, Any]:
    return {
        "Type": name,
        "Precision": _figure(score.precision, score.precision_interval),
        "Recall": _figure(score.recall, score.recall_interval),
        "F1": _figure(score.f1, score.f1_interval),
        "Right": score.tp,
        "False": score.fp,
        "Missed": score.fn,
    }


def _figure(rate: float, interval: Interval) -> str:
    return f"{100 * rate:5.1f}  ({100 * interval[0]:.0f}–{100 * interval[1]:.0f})"


def _confusion(cells: Sequence[Cell], key: str) -> None:
    st.subheader("What it mistakes for what")
    st.caption("Click a cell to see its examples.")
    matrix, examples = st.columns([3, 2], gap="large")
    event = matrix.vega_lite_chart(_matrix(cells), on_select="rerun", key=f"confusion:{key}")
    picked = [cells[point["cell"]] for point in event["selection"].get("pick", [])]
    mistakes = [cell for cell in cells if cell.edges or cell.gold != cell.predicted]
    cell = (picked or mistakes or cells)[0]
    with examples:
        gold, said = _names(cell)
        heading(f"{gold.strip()} → {said.strip()}: {cell.count:,}")
        with st.container(height=520, border=False):
            for number, case in enumerate(cell.examples):
                _example(case, number)


def _names(cell: Cell) -> tuple[str, str]:
    return cell.gold or _NO_SPAN, _EDGES if cell.edges else cell.predicted or _NO_SPAN


def _matrix(cells: Sequence[Cell]) -> dict[str, Any]:
    sizes: Counter[str] = Counter()
    for cell in cells:
        sizes.update(dict.fromkeys(filter(None, (cell.gold, cell.predicted)), cell.count))
    order = [*(name for name, _ in sizes.most_common()), _EDGES, _NO_SPAN]
    values = [
        {"cell": number, "gold": gold, "said": said, "count": cell.count, "right": gold == said}
        for number, cell in enumerate(cells)
        for gold, said in [_names(cell)]
    ]
    ruled = {"grid": True, "tickBand": "extent", "labelOverlap": False, "labelFlush": False}
    across, down = ruled | {"labelAngle": -50, "labelLimit": 140}, ruled | {"labelLimit": 160}
    return {
        "data": {"values": values},
        "height": 24 * len(order) + 170,
        "encoding": {
            "x": {"field": "said", "sort": order, "title": "The model said", "axis": across},
            "y": {"field": "gold", "sort": order, "title": "Curators said", "axis": down},
        },
        "layer": [
            {"mark": {"type": "rect", "color": "white"}},  # Keeps the counts legible in the dark.
            {
                "params": [{"name": "pick", "select": {"type": "point", "fields": ["cell"]}}],
                "mark": {"type": "rect", "cursor": "pointer"},
                "encoding": {
                    "color": {
                        "condition": {"test": "datum.right", "value": "#56b4e9"},
                        "value": "#e69f00",
                    },
                    "opacity": {
                        "field": "count",
                        "type": "quantitative",
                        "legend": None,
                        "scale": {"type": "log", "range": [0.45, 1]},
                    },
                },
            },
            {
                "mark": {"type": "text", "fontSize": 10, "color": "black", "cursor": "pointer"},
                "encoding": {"text": {"field": "count"}, "detail": {"field": "cell"}},
            },
        ],
    }


def _example(case: Case, number: int) -> None:
    if corpus.awaits_second_opinion(visit.project(), case.document, case.start):
        aside("This example stays hidden until its sentence has a second opinion.")
        return
    with st.container(border=True):
        show_spans(case.text, filter(None, [case.gold or case.predicted]), case.start)
        if case.gold and case.predicted and case.gold != case.predicted:
            aside(
                f"The model: {case.predicted.words(case.text, case.start)} ({case.predicted.label})"
            )
        if st.button("Open in the editor", key=f"example:{number}", type="tertiary"):
            sentence = corpus.sentence_at(visit.project(), case.document, case.start)
            if sentence is None:
                raise UserError("That sentence is no longer in the project.")
            visit.go("label", sentence=sentence)
