"""Inserting many rows of plain values."""

from collections.abc import Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnDefault, Connection, Table, insert


def insert_rows(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """One batch of rows, which all have the same keys."""
    compiled = insert(table).compile(dialect=connection.dialect, column_keys=list(rows[0]))
    if not compiled.positiontup:
        connection.execute(insert(table), rows)
        return
    # For SQLite, one statement with its parameters in order is quicker than many.
    defaults = {c.key: c.default.arg for c in table.c if isinstance(c.default, ColumnDefault)}
    in_order = itemgetter(*compiled.positiontup)
    into, values, one_row = str(compiled).partition(" VALUES ")
    parameters = tuple(chain.from_iterable([in_order({**defaults, **row}) for row in rows]))
    connection.exec_driver_sql(into + values + ", ".join([one_row] * len(rows)), parameters)
