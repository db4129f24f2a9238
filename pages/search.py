"""Finding sentences by their words, types, curator, status and paper."""

from typing import Any

import streamlit as st

from db import corpus, schemas, search
from db.search import STATES, Hit, Query
from matsci.patterns import Pattern
from matsci.wording import counted
from pages import visit
from pages.fields import kept, pager
from pages.highlights import show_spans
from pages.messages import aside

_PER_PAGE = 20
_COUNTED = 500


def render() -> None:
    st.title("Search")
    query = _ask()
    if query == Query(Pattern((), query.pattern.match_case, query.pattern.whole_words)):
        aside("Type some words or part of a formula, or choose a filter.")
        return
    project, viewer = visit.project(), visit.curator().name
    page_key = f"search:page:{query}"
    limit = (st.session_state.get(page_key, 1) - 1) * _PER_PAGE + _COUNTED
    found = search.find(project, query, viewer, limit + 1)
    if not found:
        st.write("No sentence matches.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        more = "More than " if len(found) > limit else ""
        st.write(f"**{more}{counted(min(len(found), limit), 'sentences')}**")
        if len(query.pattern.phrases) == 1 and visit.curator().may("reviewer"):
            _offer_fix(query.pattern.phrases[0])
    results = st.container()
    first = pager(len(found), _PER_PAGE, page_key)
    with results:
        for hit in search.hits(project, found[first : first + _PER_PAGE], query.pattern, viewer):
            _show(hit)


def _ask() -> Query:
    schema = schemas.load(visit.project()).schema
    words, case, whole = st.columns([6, 1.2, 1.3], vertical_alignment="bottom")
    typed = words.text_input("Words", placeholder='Fe2O3 "ball milled"', **kept("search:words"))
    pattern = Pattern.parse(
        typed,
        case.checkbox("Match case", **kept("search:case")),
        whole.checkbox("Whole words", **kept("search:whole")),
    )
    span, relation, curator, status, paper = st.columns(5)
    state = status.selectbox("Status", STATES, format_func=STATES.__getitem__, **_any("status"))
    return Query(
        pattern,
        span.selectbox("Span type", sorted(schema.coverage.spans), **_any("type")),
        relation.selectbox("Relation", sorted(schema.coverage.relations), **_any("relation")),
        curator.selectbox("Curator", corpus.curators(visit.project()), **_any("curator")),
        (state,) if state else (),
        paper.text_input("Paper", placeholder="Name, title or DOI", **kept("search:paper")).strip(),
    )


def _any(name: str) -> dict[str, Any]:
    return {"index": None, "placeholder": "Any", **kept(f"search:{name}")}


def _offer_fix(words: str) -> None:
    if st.button("Fix these words everywhere", type="tertiary"):
        visit.go("fix", words=words)


def _show(hit: Hit) -> None:
    sentence = hit.sentence
    text, buttons = st.columns([6, 1], vertical_alignment="center")
    with text.container(gap=None):
        show_spans(sentence.text, hit.labels.spans, sentence.start, hit.matches)
        about = (hit.document, STATES[sentence.state], ", ".join(filter(None, hit.curators)))
        aside(" · ".join(filter(None, about)))
    row = buttons.container(horizontal=True)
    if row.button("Open", key=f"open:{sentence.id}", type="tertiary"):
        visit.go("label", sentence=sentence.id)
    if row.button("History", key=f"history:{sentence.id}", type="tertiary"):
        visit.go("history", sentence=sentence.id)
