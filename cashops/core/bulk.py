"""Writes many rows to the operations database at once.

SQLAlchemy takes longer to prepare each row's parameters than SQLite does to store it. Here values are converted a
column at a time, by the columns' own types, and given straight to the driver.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import sqlalchemy as sa

from cashops.core.records import Moment

# The values of some rows, by column.
Columns = Mapping[str, Sequence[Any]]


def _converted(db: sa.Connection, column: sa.Column[Any], values: Sequence[Any]) -> Iterable[Any]:
    convert = column.type.dialect_impl(db.dialect).bind_processor(db.dialect)
    if convert and isinstance(column.type, sa.Date | sa.Boolean | Moment):  # of which a batch has few
        convert = cache(convert)
    return map(convert, values) if convert else values


def _execute(db: sa.Connection, sql: str, table: sa.Table, columns: Columns) -> None:
    rows = list(zip(*(_converted(db, table.c[name], values) for name, values in columns.items()), strict=True))
    db.exec_driver_sql(sql if db.dialect.paramstyle == "qmark" else sql.replace("?", "%s"), rows)


def insert(db: sa.Connection, table: sa.Table, columns: Columns) -> None:
    names, marks = ", ".join(f'"{name}"' for name in columns), ", ".join("?" * len(columns))
    _execute(db, f"insert into {table.name} ({names}) values ({marks})", table, columns)


def update(db: sa.Connection, table: sa.Table, keys: Sequence[Any], columns: Columns) -> None:
    """Sets these columns in the row of each primary key, in their order."""
    [key] = table.primary_key
    assignments = ", ".join(f'"{name}" = ?' for name in columns)
    _execute(db, f'update {table.name} set {assignments} where "{key.name}" = ?', table, {**columns, key.name: keys})
