"""Terms, from curators' corrections and from term lists."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, delete, func, insert, select

from db import schemas
from db.project import Project, write_batches
from db.tables import terms
from matsci.formats.base import Source
from matsci.term_lists import read_terms
from matsci.terms import Term
from matsci.text.tokens import tokenize

_INSERT = insert(terms)
_FORGET = delete(terms).where(
    terms.c.first_token == bindparam("token"),
    terms.c.words == bindparam("said"),
    terms.c.revision.is_not(None),
)
_LOOKUP = (
    select(terms.c.words, terms.c.label, terms.c.wrong, terms.c.schema_id, terms.c.revision)
    .where(terms.c.first_token.in_(bindparam("tokens", expanding=True)))
    .order_by(func.coalesce(terms.c.revision, 0), terms.c.id)
)


def record(connection: Connection, found: Sequence[Term], revision: int) -> None:
    """Keep a revision's corrections, in place of earlier ones about the same words."""
    if found:
        connection.execute(_FORGET, [{"token": t.first_token, "said": t.words} for t in found])
        _insert(connection, found, revision)


def for_text(connection: Connection, text: str, last_revision: int) -> list[Term]:
    """The terms that may occur in a text, for a model that has learnt up to `last_revision`."""
    renames = schemas.history(connection).renames
    tokens = list({text[start:end].lower() for start, end in tokenize(text)})
    found = []
    for words, name, wrong, schema, revision in connection.execute(_LOOKUP, {"tokens": tokens}):
        fresh = (revision or 0) > last_revision
        # Once the model has seen a single word in context, it knows better than a look-up.
        useful = fresh or revision is None or " " in words
        if useful and (label := renames[schema].spans.get(name, name)):
            found.append(Term(words, label, wrong, fresh))
    return found


def add_list(project: Project, source: Source, default_type: str = "") -> int:
    listed = read_terms(source, schemas.load(project).schema.coverage.spans, default_type)
    for connection, batch in write_batches(project, listed):
        _insert(connection, batch, None)
    return len(listed)


def listed_count(project: Project) -> int:
    with project.read() as connection:
        query = select(func.count(terms.c.words.distinct())).where(terms.c.revision.is_(None))
        return int(connection.scalar(query) or 0)


def clear_lists(project: Project) -> None:
    with project.write() as connection:
        connection.execute(delete(terms).where(terms.c.revision.is_(None)))


def _insert(connection: Connection, found: Sequence[Term], revision: int | None) -> None:
    shared = {"schema_id": schemas.history(connection).version, "revision": revision}
    rows = [
        {"first_token": t.first_token, "words": t.words, "label": t.label, "wrong": t.wrong}
        for t in found
    ]
    connection.execute(_INSERT, [row | shared for row in rows])
