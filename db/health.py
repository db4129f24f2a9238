"""Checking that a database is sound."""

from collections import Counter
from collections.abc import Iterator

from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DatabaseError

from db.project import Project
from db.tables import revisions, sentences, tallies

_s, _t = sentences.c, tallies.c


def database_problems(project: Project) -> list[str]:
    try:
        with project.read() as connection:
            # PostgreSQL checks its own pages and references as it goes.
            damage = [] if project.shared else list(_damage(connection))
            return damage or list(_contradictions(connection))
    except DatabaseError as error:
        return [str(error.orig)]


def _damage(connection: Connection) -> Iterator[str]:
    for (line,) in connection.exec_driver_sql("PRAGMA integrity_check(5)"):
        if line != "ok":
            yield " ".join(line.split())
    orphans = Counter(row[0] for row in connection.exec_driver_sql("PRAGMA foreign_key_check"))
    for table, count in orphans.items():
        yield f"{count:,} rows of {table} refer to rows that are missing"


def _contradictions(connection: Connection) -> Iterator[str]:
    behind = select(revisions.c.id).where(revisions.c.id == _s.gold).exists()
    if lost := connection.scalar(select(func.count()).where(_s.gold.is_not(None), ~behind)):
        yield f"{lost:,} sentences have lost the revision that holds their labels"
    counted = connection.execute(select(_s.state, func.count()).group_by(_s.state))
    tallied = connection.execute(select(_t.state, func.sum(_t.sentences)).group_by(_t.state))
    if Counter(dict(counted.all())) != Counter(dict(tallied.all())):
        yield "the running counts of sentences differ from the sentences stored"
