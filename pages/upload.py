"""Bringing files in: upload, preview, choose columns and types, import."""

import io
import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

import streamlit as st

from db import schemas, uploads
from db.imports import ImportReport
from db.requests import FilePreview, ImportAs, Ingest, Preview
from matsci.documents import SPLITS
from matsci.wording import counted
from pages import jobs, visit
from pages.messages import aside, notice

_MODES: dict[ImportAs, str] = {
    "gold": "Checked labels",
    "suggestions": "Suggestions to check",
    "text": "Nothing: keep only the text",
}
_FIELDS = {"text": "Text", "title": "Title", "doi": "DOI", "year": "Year", "id": "Name"}
# A type's name never starts with a space, so these cannot be mistaken for one.
_ADD, _LEAVE_OUT = " Add it to the schema", " Leave it out"
_LISTED = 200


def show() -> None:
    running = jobs.started("import")
    # The container is always there: if the uploader moved, it would lose its files.
    last = st.container()
    upload = None if running and running.active else _receive()
    if upload:
        jobs.forget("import")  # Its report would pass for one on the new files.
        _preview(*upload)
    with last:
        if done := jobs.finished("import"):
            show_report(done.result_as(ImportReport))


def show_report(report: ImportReport) -> None:
    if report.files or report.skipped:
        notice("success" if report.files else "warning", *report.lines()[:_LISTED])
    if report.refused:
        notice("error", "Nothing was stored from these files:", *report.refused[:_LISTED])
    if report.documents:
        visit.link("label", "Start labelling")


def _receive() -> tuple[str, str] | None:
    """The stored upload's path and a name for it."""
    state = st.session_state
    kind = st.radio(
        "Bring in",
        ["Files", "A folder", "Pasted text"],
        horizontal=True,
        label_visibility="collapsed",
    )
    if kind == "Pasted text":
        _paste()
        return None
    files = st.file_uploader(
        "Papers (PDF, XML, HTML, Word), abstracts (CSV, Excel, RIS, BibTeX), plain text, "
        "labels from another tool, or a zip archive of any of these",
        accept_multiple_files="directory" if kind == "A folder" else True,
        key=f"files:{kind}:{state.get('uploads done', 0)}",
    )
    ids = [file.file_id for file in files]
    if not ids:
        return None
    known, path = state.get("upload", (None, None))
    if ids != known:
        if path:
            uploads.discard(visit.project(), path)
        for file in files:
            file.seek(0)
        path = uploads.receive(visit.project(), [(file.name, file) for file in files])
        state["upload"] = (ids, path)
    more = f" and {len(files) - 1:,} more" if len(files) > 1 else ""
    return path, files[0].name + more


def _paste() -> None:
    with st.form("paste", border=False):
        text = st.text_area("Text", height=220, placeholder="Paste a paragraph or a whole paper")
        name = st.text_input("Name", placeholder="Pasted text").strip() or "Pasted text"
        if not st.form_submit_button("Import", type="primary"):
            return
        if not text.strip():
            notice("error", "Paste some text first.")
            return
        # A text file would be named after it, and a file cannot be called Ni/YSZ.
        content = io.BytesIO(json.dumps({"id": name, "text": text}).encode())
        path = uploads.receive(visit.project(), [("pasted.jsonl", content)])
        _start(Ingest((path,), name=name, curator=visit.curator().name))


def _preview(path: str, name: str) -> None:
    chosen = {field: st.session_state.get(f"column:{path}:{field}") for field in _FIELDS}
    request = Preview((path,), {field: column for field, column in chosen.items() if column})
    if st.session_state.get("previewed") != request:
        st.session_state["previewed"] = request
        jobs.start("preview", request)
    columns = st.container()
    done = jobs.finished("preview")
    files: list[FilePreview] = done.result_as(list[FilePreview]) if done else []
    with columns:
        _pick_columns(path, files)
    if not done:
        return
    _show_files(files)
    if not any(file.documents or file.format for file in files if not file.error):
        return
    options = _choose_options(files)
    if st.button("Import", type="primary"):
        who = visit.curator().name
        _start(Ingest((path,), columns=request.columns, name=name, curator=who, **options))


def _start(request: Ingest) -> None:
    jobs.start("import", request)
    st.session_state.pop("upload", None)
    st.session_state["uploads done"] = st.session_state.get("uploads done", 0) + 1
    st.rerun()


def _pick_columns(path: str, files: Sequence[FilePreview]) -> None:
    # The pickers stay on the page while a new preview runs, or Streamlit would forget them.
    found = list(dict.fromkeys(column for file in files for column in file.columns))
    if found:
        st.session_state[f"columns:{path}"] = found
    if names := st.session_state.get(f"columns:{path}"):
        for place, (field, title) in zip(st.columns(len(_FIELDS)), _FIELDS.items(), strict=True):
            key = f"column:{path}:{field}"
            place.selectbox(f"{title} column", names, None, key=key, placeholder="Automatic")


def _show_files(files: Sequence[FilePreview]) -> None:
    rows = [
        {
            "File": file.name,
            "Format": file.format,
            "Documents": file.documents,
            "Spans": sum(file.spans.values()),
            "Relations": sum(file.relations.values()),
            "Begins": file.excerpt or f"Left out: {file.skipped or 'see below'}",
        }
        for file in files
    ]
    st.dataframe(rows, hide_index=True)
    notes = sum((Counter(file.notes) for file in files), Counter[str]())
    if notes:
        aside("\n".join(counted(count, what) for what, count in notes.items()))
    if errors := [file.error for file in files if file.error]:
        notice("error", "Nothing will be stored from these files:", *errors[:_LISTED])


def _choose_options(files: Sequence[FilePreview]) -> dict[str, Any]:
    left, right = st.columns(2)
    split = left.selectbox(
        "Split",
        SPLITS,
        None,
        placeholder="As the files say, or else at random",
        help="Models learn from train, are chosen on dev, and are reported on test.",
    )
    if not any(file.spans for file in files):
        return {"split": split}
    mode = right.selectbox(
        "The labels in these files count as", _MODES, format_func=_MODES.__getitem__
    )
    types = {} if mode == "text" else _map_types(files)
    return {"split": split, "mode": mode, "types": types, "add_types": True}


def _map_types(files: Sequence[FilePreview]) -> dict[str, str | None]:
    known = schemas.load(visit.project()).schema.coverage
    spans = sum((Counter(file.spans) for file in files), Counter[str]())
    relations = sum((Counter(file.relations) for file in files), Counter[str]())
    unknown = [(name, count, known.spans) for name, count in spans.items()]
    unknown += [(name, count, known.relations) for name, count in relations.items()]
    unknown = [each for each in unknown if each[0] not in each[2]]
    if not unknown or not known.spans:
        return {}
    st.write("The schema lacks these types. Add each, map it to one of yours, or leave it out.")
    mapping: dict[str, str | None] = {}
    for index, (name, count, own) in enumerate(unknown[:_LISTED]):
        left, right = st.columns(2, vertical_alignment="center")
        left.text(f"{name} ({count:,})")
        options = [_ADD, _LEAVE_OUT, *sorted(own)]
        alike = (n for n, each in enumerate(options) if each.lower() == name.lower())
        choice = right.selectbox(
            f"Unknown type {index + 1}",
            options,
            next(alike, 0),
            label_visibility="collapsed",
        )
        if choice != _ADD:
            mapping[name] = None if choice == _LEAVE_OUT else choice
    return mapping
