"""Questions to the stored table of values."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, or_, select

from db import sentences, tables
from db.project import Project
from db.values import STORED, quantities, span_counts
from matsci.values.reading import WORDS
from matsci.values.table import Value

_q, _d, _s = quantities.c, tables.documents.c, tables.sentences.c


@dataclass(frozen=True)
class Filter:
    """`checked` is None for checked and unchecked values together.

    A row must have all the `elements`. `material` and `subject` are parts of words, in any case.
    """

    checked: bool | None = True
    quantity: str = ""
    elements: tuple[str, ...] = ()
    material: str = ""
    subject: str = ""
    doubtful: bool = False


def count(project: Project, wanted: Filter) -> Counter[bool]:
    """How many values match, checked and unchecked."""
    query = select(_q.checked, func.count()).where(*_conditions(wanted)).group_by(_q.checked)
    with project.read() as connection:
        return Counter(dict(connection.execute(query).all()))


def quantity_counts(project: Project, checked: bool | None) -> Counter[str]:
    query = select(_q.quantity, func.count()).where(*_conditions(Filter(checked)))
    found: Counter[str] = Counter()
    with project.read() as connection:
        for quantity, number in connection.execute(query.group_by(_q.checked, _q.quantity)):
            found[quantity] += number
    del found[""]
    return found


def find(
    project: Project, wanted: Filter, offset: int = 0, limit: int | None = None
) -> Iterator[tuple[int, Value]]:
    """The matching values in reading order, each with its sentence's id."""
    rows = select(quantities).where(*_conditions(wanted))
    order = (_q.document_id, _q.start, _q.end)
    page = rows.order_by(*order).offset(offset).limit(limit).subquery()
    home = select(_s.id).where(
        _s.document_id == page.c.document_id, _s.start <= page.c.start, sentences.LIVE
    )
    sentence = home.order_by(_s.start.desc()).limit(1).correlate(page).scalar_subquery()
    found = tables.sentences.alias()
    query = (
        select(found.c.id, _d.name.label("document"), _d.doi, found.c.text.label("sentence"))
        .add_columns(*(page.c[field.name] for field in STORED))
        .select_from(page)
        .join(tables.documents, _d.id == page.c.document_id)
        .join(found, found.c.id == sentence)
        .order_by(page.c.document_id, page.c.start, page.c.end)
    )
    with project.read() as connection:
        for row in connection.execute(query):
            columns = row._asdict()
            if wanted.checked:
                columns |= {"suggested_context": "", "suggested_elements": ""}
            yield columns.pop("id"), Value(**columns)


def distribution(project: Project, wanted: Filter) -> list[tuple[bool, float, int]]:
    """Whether checked, the SI value and how many, for the matching values that can be plotted."""
    query = select(_q.checked, _q.plotted, func.count()).where(*_conditions(wanted))
    query = query.where(_q.plotted.is_not(None)).group_by(_q.checked, _q.quantity, _q.plotted)
    with project.read() as connection:
        return [(checked, value, number) for checked, value, number in connection.execute(query)]


def spans_by_section(project: Project, checked: bool | None) -> list[tuple[bool, str, str, int]]:
    """Whether checked, the section, the span type and how many spans."""
    keys = (span_counts.c.checked, span_counts.c.section, span_counts.c.type)
    query = select(*keys, func.sum(span_counts.c.spans)).group_by(*keys)
    with project.read() as connection:
        rows = connection.execute(query.where(keys[0].in_(_statuses(checked))))
        return [(was_checked, section, kind, int(n)) for was_checked, section, kind, n in rows]


def start_of(project: Project, sentence: int) -> int:
    with project.read() as connection:
        return sentences.get(connection, sentence).start


def _statuses(checked: bool | None) -> tuple[bool, ...]:
    return (True, False) if checked is None else (checked,)


def _conditions(wanted: Filter) -> Iterator[ColumnElement[bool]]:
    # Naming both statuses lets a quantity be looked up in the index, and otherwise costs a sort.
    if wanted.checked is not None or wanted.quantity:
        yield _q.checked.in_(_statuses(wanted.checked))
    if wanted.quantity:
        yield _q.quantity == wanted.quantity
    with_suggested = wanted.checked is not True
    for element in wanted.elements:
        forms = [f" {element} ", f"?{element} "] if with_suggested else [f" {element} "]
        yield or_(*(_q.symbols.contains(form) for form in forms))
    if wanted.material:
        names = _q.materials + "; " + _q.context
        names = names + "; " + _q.suggested_context if with_suggested else names
        yield names.icontains(wanted.material, autoescape=True)
    if wanted.subject:
        yield _q.about.contains(wanted.subject.casefold(), autoescape=True)
    if wanted.doubtful:
        yield (_q.warning != "") | _q.unread.not_in(("", WORDS))
