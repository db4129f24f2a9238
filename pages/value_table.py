"""The table of values: its filters, its plot, and the way from a row to the editor."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import streamlit as st

from db import results
from db.project import Project
from db.results import Filter
from matsci.annotations import Span
from matsci.values.formulae import element_names
from matsci.values.histograms import histogram
from matsci.values.reading import WORDS
from matsci.values.sheets import write_sheet
from matsci.values.table import Value
from matsci.wording import counted
from pages import charts, visit
from pages.fields import kept, pager
from pages.highlights import show_spans
from pages.messages import aside, notice

_ROWS = 100
_MOST_DOWNLOADED = 50_000
COLUMNS: dict[str, Any] = {
    "checked": st.column_config.CheckboxColumn("Checked", width=70),
    "value": st.column_config.TextColumn("Value", width=110),
    "subject": st.column_config.TextColumn("Belongs to", width=110),
    "materials": st.column_config.TextColumn("Materials", width=150),
    "context": st.column_config.TextColumn(
        "In making", width=170, help="What the procedure makes, or else what is named nearby."
    ),
    "si_min": st.column_config.NumberColumn("SI min", format="%.6g"),
    "si_max": st.column_config.NumberColumn("SI max", format="%.6g"),
    "si_unit": "SI unit",
    "remark": st.column_config.TextColumn("Remark", width=110),
    "confidence": st.column_config.NumberColumn("Confidence", format="%.2f"),
    "document": "Document",
    "doi": "DOI",
    "quantity": "Quantity",
    "relation": "Relation",
    "property": "Property",
    "composition": "Composition",
    "section": "Section",
    "sentence": "Sentence",
}


def show(checked: bool | None) -> None:
    project = visit.project()
    quantities = results.quantity_counts(project, checked)
    wanted = _choose(checked, [name for name, _ in quantities.most_common()])
    counts = results.count(project, wanted)
    if not counts:
        _explain_none(wanted)
        return
    if quantities:
        _plot(wanted, wanted.quantity or quantities.most_common(1)[0][0])
    summary, button = st.columns([5, 1], vertical_alignment="center")
    unchecked = f", {counts[False]:,} unchecked" if counts[False] else ""
    total = counted(counts.total(), "values")
    summary.write(f"**{total}**{unchecked}. Tick a row to see its sentence.")
    if visit.curator().may("reviewer"):
        is_large = counts.total() > _MOST_DOWNLOADED
        button.download_button(
            "Download",
            partial(_as_csv, project, wanted),
            "values.csv",
            help="Narrow the table, or use the Export page." if is_large else "These rows, as CSV.",
            on_click="ignore",
            disabled=is_large,
            width="stretch",
        )
    table = st.container()
    first = pager(counts.total(), _ROWS, f"results:page:{wanted}")
    with table:
        _table(list(results.find(project, wanted, first, _ROWS)))


def cells(row: Value) -> dict[str, object]:
    unread = row.unread if row.unread in ("", WORDS) else f"Not read: {row.unread}"
    remark = row.warning or unread or row.qualifier
    guessed = row.suggested_context and f"unchecked: {row.suggested_context}"
    context = "; ".join(filter(None, [row.context, guessed]))
    known = asdict(row) | {"remark": remark, "context": context}
    return {name: known[name] for name in COLUMNS}


def _choose(checked: bool | None, quantities: list[str]) -> Filter:
    first, second, third, fourth, fifth = st.columns(5, vertical_alignment="bottom")
    names = element_names()
    # A choice stays on offer when its last row goes, so that the table never widens unasked.
    offered = dict.fromkeys(filter(None, [*quantities, st.session_state.get("results:quantity")]))
    quantity = first.selectbox(
        "Quantity", offered, None, placeholder="Any", **kept("results:quantity")
    )
    elements = second.multiselect(
        "Elements",
        names,
        format_func=lambda symbol: f"{symbol} ({names[symbol]})",
        placeholder="Any",
        **kept("results:elements"),
    )
    material = third.text_input(
        "Material", placeholder="Part of its name", **kept("results:material")
    )
    subject = fourth.text_input(
        "Step or property", placeholder="Such as calcin", **kept("results:subject")
    )
    doubtful = fifth.checkbox("Only unread or implausible", **kept("results:doubts"))
    words = (material.strip(), subject.strip())
    return Filter(checked, quantity or "", tuple(elements), *words, doubtful)


def _explain_none(wanted: Filter) -> None:
    if wanted != Filter(wanted.checked):
        st.write("No value matches.")
        return
    st.write(
        "There are no values yet. They come from the span types that the schema marks as numbers, "
        "units or values. Label some sentences, or include the unchecked labels."
    )
    visit.link("schema", "See the schema")


def _plot(wanted: Filter, quantity: str) -> None:
    counts = results.distribution(visit.project(), replace(wanted, quantity=quantity))
    if not counts:
        return
    with st.container(gap=None):
        st.vega_lite_chart(charts.distribution(quantity, histogram(quantity, counts)))
        which = "" if wanted.quantity else f"Only {quantity}, the commonest quantity, is plotted. "
        aside(f"{which}A range counts at its middle. Bounds and implausible values are left out.")


def _table(rows: list[tuple[int, Value]]) -> None:
    above = st.container()
    table = st.dataframe(
        [cells(row) for _, row in rows],
        hide_index=True,
        column_config=COLUMNS,
        on_select="rerun",
        selection_mode="single-row",
        placeholder="",
        height=min(35 * len(rows) + 38, 423),
        key=f"values:{hash(tuple(rows))}",
    )
    with above:
        for place in table["selection"]["rows"]:
            _show_source(*rows[place])


def _show_source(sentence: int, row: Value) -> None:
    text, button = st.columns([5, 1])
    with text:
        start = results.start_of(visit.project(), sentence)
        show_spans(row.sentence, [Span(row.start, row.end, row.quantity or row.type)], start)
        aside(" · ".join(filter(None, [row.document, row.doi, row.section])))
        if row.warning:
            notice("warning", row.warning)
    if button.button("Open in the editor", type="primary", width="stretch"):
        visit.go("label", sentence=sentence)


def _as_csv(project: Project, wanted: Filter) -> bytes:
    with TemporaryDirectory() as folder:
        path = Path(folder, "values.csv")
        write_sheet(Value, (row for _, row in results.find(project, wanted)), path)
        return path.read_bytes()
