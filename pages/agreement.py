"""How well curators agree, for each pair of them and each type."""

from collections.abc import Mapping, Sequence

import streamlit as st

from db import corpus, settings
from matsci.agreement import Agreement, Figures
from matsci.wording import counted
from pages import findings, visit
from pages.messages import aside, notice


def render() -> None:
    st.title("Agreement")
    found = findings.current()
    if found is None:
        return
    if not found.agreement:
        share = settings.load(visit.project()).twice_share
        notice(
            "info",
            "No sentence has independent labels from two curators yet. "
            f"{share:.0%} of sentences are set to be labelled twice, blind. "
            "Imported files that name their annotators count too.",
        )
        visit.link("settings", "Change the share")
        return
    pairs = found.agreement if len(found.agreement) > 2 else found.agreement[1:]
    _pairs(pairs)
    if conflicts := corpus.progress(visit.project()).conflicts:
        visit.link("review", f"Settle {counted(conflicts, 'conflicts')}")
    by_title = {each.title: each for each in pairs}
    chosen = by_title[st.selectbox("By type, for", by_title)]
    left, right = st.columns(2, gap="large")
    with left:
        _types("Spans", chosen.span_types, with_kappa=True)
    with right:
        _types("Relations", chosen.relation_types, with_kappa=False)
        _mixups(chosen)


def _pairs(pairs: Sequence[Agreement]) -> None:
    rows = [
        {
            "Curators": each.title,
            "Sentences": each.sentences,
            "Span F1": each.spans.f1_in_words,
            "Kappa": each.spans.kappa_in_words,
            "Relation F1": each.relations.f1_in_words,
        }
        for each in pairs
    ]
    st.dataframe(rows, hide_index=True)
    aside(
        "Measured on independent opinions, so settling a conflict does not raise it. F1 counts "
        "exact matches, and a relation needs both of its spans. Kappa is Cohen's, over tokens."
    )


def _types(title: str, types: Mapping[str, Figures], with_kappa: bool) -> None:
    if not types:
        return
    st.subheader(title)
    rows = [
        {"Type": name, "Given by both": each.both, "By one": each.one, "F1": each.f1_in_words}
        | ({"Kappa": each.kappa_in_words} if with_kappa else {})
        for name, each in sorted(types.items(), key=lambda item: -item[1].one)
    ]
    st.dataframe(rows, hide_index=True, height="content")


def _mixups(agreement: Agreement) -> None:
    if not agreement.mixups:
        return
    st.subheader("Types given to the same words")
    rows = [{"Types": f"{one} and {other}", "Times": n} for one, other, n in agreement.mixups]
    st.dataframe(rows, hide_index=True)
    visit.link("schema", "Sharpen their definitions")
