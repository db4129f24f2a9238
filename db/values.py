"""The stored table of values. It is derived from the labels, and catches up with them in steps.

Nothing tells it of a change. It remembers how far it has read the revisions, the suggestions and
the documents, so saving and scoring pay nothing for it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, fields, replace
from typing import Any

import msgspec
from sqlalchemy import (
    Boolean,
    Column,
    Connection,
    Double,
    Index,
    Integer,
    Table,
    Text,
    delete,
    exists,
    func,
    insert,
    select,
)

from db import gold, schemas, settings, tables
from db.project import Project
from db.requests import Request
from db.tables import column, metadata, reference
from matsci.documents import Document
from matsci.schema import Schema
from matsci.values.paper import papers_of
from matsci.values.table import Value, values_of

_TYPES: dict[Any, Any] = {str: Text, int: Integer, bool: Boolean, float | None: Double}
_FROM_THE_SOURCE = ("document", "doi", "sentence")
STORED = [field for field in fields(Value) if field.name not in _FROM_THE_SOURCE]

# `plotted` is the middle of a plausible value that has both ends. `symbols` and `about` are what
# the filters search: the elements, with "?" before a suggested one, and the subject with its types.
quantities = Table(
    "quantities",
    metadata,
    reference("document_id", "documents.id"),
    *(column(f.name, _TYPES[f.type], nullable=f.type == float | None) for f in STORED),
    column("plotted", Double, nullable=True),
    column("symbols", Text),
    column("about", Text),
    Index(None, "document_id", "start"),
    Index(None, "checked", "document_id", "start"),
    Index(None, "checked", "quantity", "plotted"),
    Index("ix_quantities_filters", "checked", "quantity", "plotted", "symbols", "about"),
)

span_counts = Table(
    "span_counts",
    metadata,
    reference("document_id", "documents.id", index=True),
    column("checked", Boolean),
    column("section", Text),
    column("type", Text),
    column("spans", Integer),
    Index(None, "checked", "section", "type", "spans"),
)

_SENTENCES_PER_STEP = 300
_CHARS_PER_STEP = 50_000
_ABOUT_CHARS = 200
_MARKS = select(tables.settings.c.value).where(tables.settings.c.name == "tabulated")
_STATUSES = {True: ("checked",), False: ("suggested",), None: ("checked", "suggested")}
_s, _r, _g = tables.sentences.c, tables.revisions.c, tables.suggestions.c


class Tabulate(Request, frozen=True):
    """Bring the table of values up to date, with the model's suggestions or without."""

    suggested: bool = False

    @property
    def lane(self) -> str:
        return "results"


@dataclass(frozen=True)
class _Marks:
    """The last of each kind of row that the table reflects, and the imports that it knows of."""

    schema: int = 0
    twice_share: float = 0.0
    imports: frozenset[int] = frozenset()
    revision: int = 0
    document: int = 0
    suggestion: int = 0


def catch_up(project: Project, suggested: bool) -> float | None:
    """Take one short step. Returns roughly the share done, or None when nothing was left to do.

    Curators' saves come first, so a fix shows at once however much else waits.
    """
    with project.read() as connection:
        stored = _marks(connection)
        schema = schemas.history(connection).schema
        marks, ids, done = _next(connection, _rewound(connection, stored), suggested)
    if marks == stored:
        return None
    derived = list(_derived(project, ids, schema)) if ids else []
    with project.write() as connection:
        # If another process has taken a step meanwhile, its rows may be newer than these.
        if _marks(connection) == stored:
            _replace(connection, ids, derived)
            settings.store(connection, tabulated=marks)
    return done


def is_behind(project: Project, suggested: bool) -> bool:
    with project.read() as connection:
        stored = _marks(connection)
        return _next(connection, _rewound(connection, stored), suggested)[0] != stored


def shown_documents(
    project: Project, ids: Collection[int], checked: bool | None
) -> Iterator[Document]:
    """The documents with their checked labels, their suggestions, or for None both.

    A first opinion is held back until the second is in, so that the second stays blind.
    """
    waiting = select(tables.documents.c.name, _s.start, _s.end).join(tables.sentences)
    blind = defaultdict(list)
    with project.read() as connection:
        # The concatenation keeps SQLite on the index of documents.
        waiting = waiting.where(_s.document_id.in_(ids), _s.state + "" == "twice")
        for name, start, end in connection.execute(waiting):
            blind[name].append((start, end))
    selection = gold.Selection(statuses=_STATUSES[checked], include_unlabelled=True)
    for document in gold.documents(project, selection, Counter(), ids):
        hidden = tuple(blind[document.name])
        shown = (replace(each, unknown=each.unknown + hidden) for each in document.annotations)
        yield replace(document, annotations=tuple(shown))


def _marks(connection: Connection) -> _Marks:
    return msgspec.json.decode(connection.scalar(_MARKS) or "{}", type=_Marks)


def _rewound(connection: Connection, marks: _Marks) -> _Marks:
    """The marks, moved back for a new schema and for imports that were finished or undone."""
    version, imports = schemas.history(connection).version, tables.imports.c
    done = frozenset(connection.scalars(select(imports.id).where(imports.status == "done")))
    twice_share = settings.current(connection).twice_share
    if (version, twice_share) != (marks.schema, marks.twice_share):
        return _Marks(version, twice_share, done, revision=_last(connection, _r.number))
    document, suggestion = marks.document if marks.imports <= done else 0, marks.suggestion
    for number in done - marks.imports:
        # An import's labels may lie on older documents, and its suggestions be older than the mark.
        report = connection.scalar(select(imports.report).where(imports.id == number))
        own = tables.documents.c
        first = connection.scalar(select(func.min(own.id)).where(own.import_id == number))
        is_all_new = first and not msgspec.json.decode(report or "{}").get("duplicates")
        document = min(document, first - 1 if first and is_all_new else 0)
        if first := connection.scalar(select(func.min(_g.id)).where(_g.import_id == number)):
            suggestion = min(suggestion, first - 1)
    return replace(marks, imports=done, document=document, suggestion=suggestion)


def _next(connection: Connection, marks: _Marks, suggested: bool) -> tuple[_Marks, set[int], float]:
    """The marks after the next step, the documents to derive in it, and the share done."""
    if marks.revision < (last := _last(connection, _r.number)):
        saves = select(_r.number, _s.document_id).join(tables.sentences).order_by(_r.number)
        saves = saves.where(_r.number > marks.revision, _r.import_id.is_(None)).limit(10)
        rows = connection.execute(saves).all()
        reached = rows[-1].number if len(rows) == 10 else last
        return replace(marks, revision=reached), {row.document_id for row in rows}, reached / last
    if marks.document < (last := _last(connection, tables.documents.c.id)):
        reached, ids = _labelled_after(connection, marks.document, last)
        return replace(marks, document=reached), ids, reached / last
    if suggested and marks.suggestion < (last := _last(connection, _g.id)):
        reached, ids = _suggested_after(connection, marks.suggestion, last)
        first = connection.scalar(select(func.min(_g.id))) or 0
        return replace(marks, suggestion=reached), ids, (reached - first + 1) / (last - first + 1)
    return marks, set(), 1.0


def _labelled_after(connection: Connection, after: int, last: int) -> tuple[int, set[int]]:
    """How far the next run of documents goes, and those in it that have gold, or had rows."""
    ahead = select(_s.document_id).where(_s.document_id > after).order_by(_s.document_id)
    for size in (30 * _SENTENCES_PER_STEP, _SENTENCES_PER_STEP):
        reached = connection.scalar(ahead.offset(size).limit(1)) or last
        key = tables.documents.c.id
        has_gold = exists().where(_s.document_id == key, _s.gold.is_not(None))
        has_rows = exists().where(span_counts.c.document_id == key)
        wanted = select(key).where(key > after, key <= reached, has_gold | has_rows)
        if not (ids := set(connection.scalars(wanted))):
            break  # Unlabelled text is passed over in long strides.
    return reached, ids


def _suggested_after(connection: Connection, after: int, last: int) -> tuple[int, set[int]]:
    """How far the next run of suggestions goes, and the documents that they are in."""
    offers = select(_g.id, _s.document_id, _s.end).join(tables.sentences).order_by(_g.id)
    sizes: dict[int, int] = {}
    for row in connection.execute(offers.where(_g.id > after).limit(_SENTENCES_PER_STEP)).all():
        if sum(sizes.values()) < _CHARS_PER_STEP:
            sizes[row.document_id] = row.end
    beyond = offers.where(_g.id > after, _s.document_id.not_in(sizes)).limit(1)
    return (connection.scalar(beyond) or last + 1) - 1, set(sizes)


def _last(connection: Connection, key: Column[int]) -> int:
    return connection.scalar(select(func.max(key))) or 0


Rows = list[dict[str, Any]]


def _derived(
    project: Project, ids: Collection[int], schema: Schema
) -> Iterator[tuple[str, Rows, Rows]]:
    for document in shown_documents(project, ids, None):
        rows = list(map(_row, values_of(document, schema)))
        yield document.name, rows, _span_counts(document, schema)


def _row(value: Value) -> dict[str, Any]:
    low, high = value.si_min, value.si_max
    symbols = [*value.elements.split(), *(f"?{each}" for each in value.suggested_elements.split())]
    about = "; ".join(filter(None, (value.subject, value.property, value.relation, value.type)))
    return {field.name: getattr(value, field.name) for field in STORED} | {
        "plotted": None if low is None or high is None or value.warning else (low + high) / 2,
        "symbols": f" {' '.join(symbols)} ",
        "about": about.casefold()[:_ABOUT_CHARS],
    }


def _span_counts(document: Document, schema: Schema) -> Rows:
    counts = Counter(
        (paper.checked, document.section_at(span.start)[:_ABOUT_CHARS], span.label)
        for paper in papers_of(document, schema)
        for span in paper.spans
    )
    names = ("checked", "section", "type", "spans")
    return [dict(zip(names, (*key, number), strict=True)) for key, number in counts.items()]


def _replace(
    connection: Connection, ids: Collection[int], derived: list[tuple[str, Rows, Rows]]
) -> None:
    documents = tables.documents.c
    # An import may have been undone meanwhile.
    present = select(documents.name, documents.id).where(documents.id.in_(ids))
    keys = dict(connection.execute(present).all())
    for place, table in enumerate((quantities, span_counts)):
        connection.execute(delete(table).where(table.c.document_id.in_(ids)))
        rows = [
            row | {"document_id": keys[name]}
            for name, *groups in derived
            if name in keys
            for row in groups[place]
        ]
        if rows:
            connection.execute(insert(table), rows)
