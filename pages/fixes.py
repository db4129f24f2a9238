"""Fix everywhere: preview the matches, change those that are ticked, and undo it later."""

import streamlit as st

from db import fixes, schemas
from db.fixes import MAX_MATCHES, Match, Preview
from matsci.fixes import Fix
from pages import visit
from pages.messages import announce, aside, errors_shown, heading, notice, when

_LISTED = 30
# No type's name starts with a space.
_NO_LABEL = " No label (remove it)"


def render() -> None:
    st.title("Fix everywhere")
    aside("Make one change to many labels at once. You see the matches first, and can undo it.")
    with errors_shown():
        fix = _ask()
        # The preview is kept as it was, so that a tick never slides on to another match.
        preview = st.session_state.get("preview")
        if preview and preview.fix == fix:
            _show(preview)
    _earlier_fixes()


def _ask() -> Fix | None:
    schema = schemas.load(visit.project()).schema
    layer = st.radio("Change", ["Spans", "Relations"], horizontal=True)
    relations = layer == "Relations"
    names = sorted(schema.coverage.relations if relations else schema.coverage.spans)
    first, second, third = st.columns(3)
    words = first.text_input(
        "With these words at one end" if relations else "On these words",
        placeholder="Any words",
        key="words",
        bind="query-params",
    )
    anything = "Any type" if relations else "Any type, or none"
    old = second.selectbox("That are now", names, None, placeholder=anything)
    new = third.selectbox("To", [*names, _NO_LABEL], None)
    with st.container(horizontal=True, vertical_alignment="center"):
        asked = st.button("Preview", disabled=new is None)
        match_case = st.checkbox("Match case")
    if new is None:
        return None
    fix = Fix(words.strip(), old, None if new == _NO_LABEL else new, relations, match_case)
    if asked:
        st.session_state["preview"] = fixes.preview(visit.project(), fix)
        st.session_state["previews"] = st.session_state.get("previews", 0) + 1
    return fix


def _outdate() -> None:
    st.session_state.pop("preview", None)


def _show(preview: Preview) -> None:
    heading(preview.fix.description)
    aside("Only checked sentences change: none that awaits a review or a second opinion.")
    if not preview.matches:
        notice("info", "There is nothing to change.")
        return
    if not preview.is_complete:
        notice("info", f"These are the first {MAX_MATCHES:,} matches. Preview again for the rest.")
    table = st.dataframe(
        [_row(match) for match in preview.matches],
        hide_index=True,
        column_config={"Text before": st.column_config.TextColumn(alignment="right")},
        on_select="rerun",
        selection_mode="multi-row",
        selection_default={"selection": {"rows": list(range(len(preview.matches)))}},
        key=f"matches:{st.session_state['previews']}",
    )
    ticked = [preview.matches[row] for row in sorted(table["selection"]["rows"])]
    if st.button(f"Change the {len(ticked):,} ticked", type="primary", disabled=not ticked):
        result = fixes.apply(visit.project(), visit.curator(), preview, ticked)
        _outdate()
        announce(*result.lines("changed"))


def _row(match: Match) -> dict[str, str]:
    context = dict(zip(("Text before", "Words", "Text after"), match.in_context, strict=True))
    return context | {"Now": match.now, "Paper": match.document}


def _earlier_fixes() -> None:
    listed = fixes.listing(visit.project(), st.session_state.get("fixes listed", _LISTED))
    if listed:
        st.subheader("Earlier fixes")
    for each in listed:
        about, button = st.columns([6, 1], vertical_alignment="center")
        with about.container(gap=None):
            st.text(each.description)
            aside(
                f"{each.curator} · {when(each.created_at)} · sentences changed: {each.sentences:,}"
            )
        if each.undone_at:
            button.caption("Undone")
        elif button.button("Undo", key=f"undo:{each.id}"):
            result = fixes.undo(visit.project(), visit.curator(), each.id)
            _outdate()
            announce(*result.lines("changed back"))
    if listed and listed[-1].id > 1 and st.button("Show older fixes"):
        st.session_state["fixes listed"] = len(listed) + _LISTED
        st.rerun()
