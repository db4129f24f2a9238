"""Copying every row between SQLite and PostgreSQL, in either direction."""

from sqlalchemy import Column, Connection, MetaData, func, insert, inspect, select, text

# These hold what is in transit between machines, or describe the database itself.
_LEFT_BEHIND = {"alembic_version", "files", "live_questions"}
_ROWS = 200


def copy_rows(source: Connection, target: Connection) -> None:
    """Fill a new database from one of the same version."""
    names = set(inspect(source).get_table_names()) & set(inspect(target).get_table_names())
    names -= _LEFT_BEHIND
    to_postgres = target.dialect.name == "postgresql"
    if to_postgres:
        # Each change that a trigger makes to one row is slower than the last, until the commit.
        target.exec_driver_sql("ALTER TABLE sentences DISABLE TRIGGER USER")
    else:
        names.remove("tallies")  # The triggers count the sentences as they come.
    tables = MetaData()
    tables.reflect(target, only=sorted(names))
    for table in tables.sorted_tables:
        rows = source.execute(select(table).execution_options(yield_per=_ROWS))
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])
        if (key := table.autoincrement_column) is not None:
            (_continue_in_postgres if to_postgres else _continue_in_sqlite)(source, target, key)
    if to_postgres:
        target.exec_driver_sql("ALTER TABLE sentences ENABLE TRIGGER USER; ANALYZE")


def _continue_in_postgres(source: Connection, target: Connection, key: Column[int]) -> None:
    """Ids go on from the last that was ever given, even if its row has since been deleted."""
    given = text("SELECT seq FROM sqlite_sequence WHERE name = :name")
    if last := source.scalar(given, {"name": key.table.name}):
        sequence = func.pg_get_serial_sequence(key.table.name, key.name)
        target.execute(select(func.setval(sequence, last)))


def _continue_in_sqlite(source: Connection, target: Connection, key: Column[int]) -> None:
    sequence = func.pg_get_serial_sequence(key.table.name, key.name)
    if last := source.scalar(select(func.pg_sequence_last_value(sequence))):
        row = {"name": key.table.name, "last": last}
        target.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), row)
        target.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), row)
