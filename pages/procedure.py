"""One paper's procedure as a graph, and its events: each trigger with its arguments."""

from collections.abc import Iterator, Sequence
from functools import partial
from html import escape
from itertools import pairwise

import msgspec
import streamlit as st

from db import corpus, schemas, values
from matsci.documents import Document
from matsci.values.formulae import written
from matsci.values.procedures import Argument, Step, steps_of
from pages import visit
from pages.fields import kept, pager
from pages.messages import aside

_PAPERS = 200
_STEPS = 30
_ACROSS = 5


def show(checked: bool | None) -> None:
    project = visit.project()
    chosen = _choose_paper(checked)
    if chosen is None:
        return
    document = next(values.shown_documents(project, [chosen], checked), Document("", ""))
    steps = steps_of(document, schemas.load(project).schema)
    if not steps:
        st.write("These labels hold no steps in this paper.")
        return
    first = pager(len(steps), _STEPS, f"results:steps:{chosen}:{len(steps)}")
    shown = steps[first : first + _STEPS]
    draw(shown)
    picked = show_events(shown, key=f"events:{chosen}:{first}:{checked}")
    with st.container(horizontal=True):
        if st.button("Open the ticked step in the editor", disabled=picked is None) and picked:
            sentence = corpus.sentence_at(project, document.name, picked.start)
            visit.go("label", sentence=sentence or 0)
        if visit.curator().may("reviewer"):
            about = {"document": document.name, "doi": str(document.meta.get("doi") or "")}
            content = msgspec.json.format(msgspec.json.encode([about | {"steps": steps}]))
            st.download_button("Download as JSON", content, "procedure.json", on_click="ignore")


def _choose_paper(checked: bool | None) -> int | None:
    """One of the newest papers that match and have such labels."""
    left, right = st.columns([2, 3])
    words = left.text_input("Find by name, title or DOI", **kept("results:words")).strip()
    find = partial(corpus.find_documents, visit.project(), words, done=bool(checked))
    _, total = find(count=0)
    found, _ = find(max(total - _PAPERS, 0), _PAPERS)
    titles = {
        each.id: " · ".join(filter(None, [each.name, each.title]))
        for each in found
        if checked is not False or each.labelled < each.sentences
    }
    label = f"Paper, among the newest {_PAPERS} of {total:,}" if total > _PAPERS else "Paper"
    chosen: int | None = right.selectbox(
        label, titles, format_func=titles.__getitem__, **kept("results:paper")
    )
    if not titles:
        st.write("No paper with such labels matches." if words else "No paper has such labels yet.")
    return chosen


def draw(steps: Sequence[Step]) -> None:
    st.graphviz_chart("\n".join(_graph(steps)))
    aside(
        "Each step has its materials above its conditions. A solid arrow is a labelled link, "
        "and a dashed one follows the text. Orange steps are unchecked."
    )


def show_events(steps: Sequence[Step], key: str | None = None) -> Step | None:
    """A row for each argument of each trigger. With a key, returns the step that is ticked."""
    pairs = [(step, each) for step in steps for each in tuple(step.arguments) or (None,)]
    rows = [
        {
            "Step": step.step,
            "Trigger": step.operation,
            "Relation": each and each.relation,
            "Argument": each and _described(each),
            "Type": each and each.type,
            "Composition": each and written(each.composition),
            "Checked": step.checked,
            "Sentence": step.sentence,
        }
        for step, each in pairs
    ]
    if key is None:
        st.dataframe(rows, hide_index=True, placeholder="")
        return None
    table = st.dataframe(
        rows,
        hide_index=True,
        placeholder="",
        on_select="rerun",
        selection_mode="single-row",
        key=key,
    )
    return next((pairs[row][0] for row in table["selection"]["rows"] if row < len(pairs)), None)


def _graph(steps: Sequence[Step]) -> Iterator[str]:
    """DOT in which the steps wind down the page in rows, so that a long procedure stays legible."""
    yield "digraph { bgcolor=transparent; ranksep=0.35; nodesep=0.4; edge [color=gray50]"
    yield 'node [shape=plain, fontname="Helvetica", fontsize=11]'
    for step in steps:
        yield f"{step.step} [label=<{_box(step)}>]"
    rows = [steps[first : first + _ACROSS] for first in range(0, len(steps), _ACROSS)]
    for number, row in enumerate(rows):
        order = " -> ".join(str(step.step) for step in (row[::-1] if number % 2 else row))
        yield f"{{ rank=same; edge [style=invis]; {order} }}"
    for above, below in pairwise(rows):
        yield f"{above[-1].step} -> {below[0].step} [style=invis, weight=20]"
    drawn = {step.step for step in steps}
    for step in steps:
        for other in drawn.intersection(step.next):
            yield f"{step.step} -> {other} [constraint=false]"
        if not step.next and step.step + 1 in drawn:
            yield f"{step.step} -> {step.step + 1} [constraint=false, style=dashed]"
    yield "}"


def _box(step: Step) -> str:
    title = _line(f"{step.step}. {step.operation}")
    cells = [("#bfdcf3" if step.checked else "#f8d999", f"<B>{title}</B>")]
    for colour, group in (("white", step.materials), ("#eeeeee", step.conditions + step.others)):
        if group:
            cells.append((colour, "<BR/>".join(_line(_described(each)) for each in group[:8])))
    rows = "".join(f'<TR><TD BGCOLOR="{colour}">{text}</TD></TR>' for colour, text in cells)
    return f'<TABLE COLOR="gray60" CELLBORDER="0" CELLSPACING="0" CELLPADDING="5">{rows}</TABLE>'


def _line(text: str) -> str:
    printable = "".join(each if each.isprintable() else " " for each in text)
    cut = printable if len(printable) <= 34 else f"{printable[:33]}…"
    return escape(cut).replace("\\", "\\\\")


def _described(argument: Argument) -> str:
    amounts = ", ".join(each.text for each in argument.amounts)
    return f"{argument.text} ({amounts})" if amounts else argument.text
