"""What the project holds: its splits, its documents, and each document's sentences."""

import streamlit as st

from db import corpus, off_topic
from db.corpus import DocumentSummary
from db.search import STATES
from matsci.wording import counted
from pages import visit
from pages.fields import pager
from pages.highlights import show_spans
from pages.messages import aside, heading

_DOCUMENTS = 50
_SENTENCES = 25
_PURPOSES = {
    "train": "Models learn from these.",
    "dev": "Models never learn from these. They decide which model serves.",
    "test": "These are kept apart, for the scores that you report.",
}


def render() -> None:
    st.title("Corpus")
    splits = corpus.by_split(visit.project())
    if not any(counts.documents for counts in splits.values()):
        st.write("There is no text yet.")
        visit.link("import", "Import some")
        return
    for place, (split, counts) in zip(st.columns(3), splits.items(), strict=True):
        documents = counted(counts.documents, "documents")
        title = f"{split.capitalize()}: sentences checked in {documents}"
        figure = f"{counts.labelled:,} of {counts.sentences:,}"
        place.metric(title, figure, help=_PURPOSES[split], border=True)
    kept_out = off_topic.count(visit.project())
    if kept_out.by_curators or kept_out.by_classifier:
        aside(kept_out.line())
        visit.link("triage", "Triage")
    if chosen := _choose_document():
        _show_document(chosen)


def _choose_document() -> DocumentSummary | None:
    left, right = st.columns([5, 1])
    words = left.text_input("Find by name, title or DOI").strip()
    number = right.number_input("Page", min_value=1, max_value=10**7, key=f"page:{words}")
    offset = (number - 1) * _DOCUMENTS
    found, total = corpus.find_documents(visit.project(), words, offset, _DOCUMENTS)
    if not found:
        st.write("There are not that many pages." if total else "No document matches.")
        return None
    st.caption(
        f"Documents {offset + 1:,} to {offset + len(found):,} of {total:,}. Tick one to read it."
    )
    rows = [
        {
            "Name": each.name,
            "Title": each.title,
            "DOI": each.doi,
            "Split": each.split,
            "Sentences": each.sentences,
            "Checked": each.labelled / max(each.sentences, 1),
        }
        for each in found
    ]
    table = st.dataframe(
        rows,
        hide_index=True,
        column_config={"Checked": st.column_config.ProgressColumn(format="percent", max_value=1)},
        on_select="rerun",
        selection_mode="single-row",
        height=265 if len(found) > 7 else "auto",  # The ticked document must start on the screen.
        key=f"documents:{words}:{number}",
    )
    return next((found[row] for row in table["selection"]["rows"] if row < len(found)), None)


def _show_document(paper: DocumentSummary) -> None:
    about, button = st.columns([3, 1], vertical_alignment="center")
    with about.container(gap=None):
        heading(paper.title or paper.name)
        aside(" · ".join(filter(None, [paper.doi, paper.source])))
    if button.button("Label this paper in order", type="primary", width="stretch"):
        visit.go("label", document=paper.id)
    sentences = corpus.sentences_of(visit.project(), paper.id)
    first = pager(len(sentences), _SENTENCES, f"corpus:sentences:{paper.id}")
    shown = sentences[first : first + _SENTENCES]
    labels = corpus.settled_labels(visit.project(), shown)
    for sentence in shown:
        text, state, buttons = st.columns([9, 2, 2], vertical_alignment="center")
        with text:
            show_spans(sentence.text, labels[sentence.id].spans, sentence.start)
        state.caption(STATES[sentence.state])
        with buttons.container(horizontal=True):
            for title, address in (("Open", "label"), ("History", "history")):
                if st.button(title, key=f"{address}:{sentence.id}", type="tertiary"):
                    visit.go(address, sentence=sentence.id)
