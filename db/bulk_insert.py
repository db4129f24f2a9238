"""Inserting many rows of plain values."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnDefault, Connection, Table, insert


def insert_rows(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """The rows all have the same keys."""
    compiled = insert(table).compile(dialect=connection.dialect, column_keys=list(rows[0]))
    if not compiled.positiontup:
        connection.execute(insert(table), rows)
        return
    # SQLAlchemy takes as long to prepare each row's parameters as SQLite takes to store the row.
    defaults = {c.key: c.default.arg for c in table.c if isinstance(c.default, ColumnDefault)}
    in_order = itemgetter(*compiled.positiontup)
    connection.exec_driver_sql(str(compiled), [in_order({**defaults, **row}) for row in rows])
