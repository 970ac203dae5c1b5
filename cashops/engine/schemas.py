"""Holds a table to its declaration.

Before rows are stored their types are compared, since storing would cast them: money that was worked out as a float
would pass. Afterwards one query checks the values of the whole table. Where either finds a fault, pandera words it.
"""

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING

import polars as pl
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from cashops.engine.statements import Rows, run_sql
from cashops.engine.tables import Kind, Table

if TYPE_CHECKING:
    from pandera.polars import DataFrameSchema

MOST_ROWS_FOR_PANDERA = 50_000


@cache
def pandera_schema(table: Table) -> "DataFrameSchema":
    import pandera.polars as pa  # it is slow to import, and a run that changes nothing does not need it

    columns = {
        column.name: pa.Column(
            column.kind.polars,
            nullable=column.nullable,
            checks=[pa.Check.isin(column.values)] if column.values else [],
            description=column.doc,
        )
        for column in table.columns
    }
    return pa.DataFrameSchema(
        columns, unique=list(table.key) or None, strict=True, name=table.qualified, description=table.doc
    )


class Misfit(TypeError):
    """A step gave rows that are not as its table declares. It is a fault of the code, and never of the input."""


def _casts_exactly(given: str, declared: Kind) -> bool:
    is_whole, is_decimal = "INT" in given and given != "INTERVAL", given.startswith("DECIMAL")
    exact = {
        Kind.INTEGER: is_whole,
        Kind.RATIO: is_whole or is_decimal or given == "FLOAT",
        Kind.DATE: given == "TIMESTAMP",  # as date_trunc gives
        Kind.TIME: given.startswith("TIMESTAMP_"),
        Kind.TEXT: given.startswith("ENUM"),
        Kind.FLAG: False,
    }
    return given in (declared.value, '"NULL"') or exact.get(declared, is_whole or is_decimal)


def _widened(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    """With the casts that lose nothing: of whole numbers, and of a column that is blank throughout."""
    given = ((c, rows.schema[c.name]) for c in table.columns if c.name in rows.columns)
    exact = (c for c, kind in given if kind == pl.Null or (kind.is_integer() and c.kind.polars.is_numeric()))
    return rows.with_columns(pl.col(c.name).cast(c.kind.polars) for c in exact)


def require_fit(con: DuckDBPyConnection, table: Table, rows: Rows, values: Mapping[str, object]) -> None:
    if isinstance(rows, pl.DataFrame):
        widened = _widened(table, rows)
        faults = [] if dict(widened.schema) == dict(table.schema) else _by_pandera(table, widened)
    else:
        found = rows.limit(0) if isinstance(rows, DuckDBPyRelation) else None
        described = found.description if found is not None else run_sql(con, f"describe\n{rows}", values).fetchall()
        kinds = {column.name: column.kind for column in table.columns}
        faults = [
            f"{table.qualified}: {name} is worked out as {given}, and declared as {kinds[name].value}"
            for name, given, *_ in described
            if name in kinds and not _casts_exactly(str(given), kinds[name])
        ]
    if faults:
        raise Misfit("; ".join(faults))


def violations(con: DuckDBPyConnection, table: Table, rows: int, part: str | None = None) -> list[str]:
    """`part` names a view of those rows of a large table that need checking."""
    stored = con.table(table.qualified)
    declared = [(column.name, column.kind.value) for column in table.columns]
    if list(zip(stored.columns, map(str, stored.types), strict=True)) != declared:
        return _by_pandera(table, stored.limit(0).pl()) or [f"{table.qualified}: its columns are not as declared"]
    found = _by_sql(con, table, part or table.qualified)
    return (found and rows <= MOST_ROWS_FOR_PANDERA and _by_pandera(table, stored.pl())) or found


def _by_pandera(table: Table, frame: pl.DataFrame) -> list[str]:
    from pandera.errors import SchemaErrors

    try:
        pandera_schema(table).validate(frame, lazy=True)
    except SchemaErrors as errors:
        return [f"{table.qualified}: {str(error).splitlines()[0].rstrip(':')[:300]}" for error in errors.schema_errors]
    return []


def _by_sql(con: DuckDBPyConnection, table: Table, relation: str) -> list[str]:
    counts = {f"{c.name} is blank": f'count(*) - count("{c.name}")' for c in table.columns if not c.nullable}
    for column in table.columns:
        if column.values:
            listed = ", ".join(f"'{value}'" for value in column.values)
            counts[f"{column.name} is none of {listed}"] = f'count(*) filter ("{column.name}" not in ({listed}))'
    key = ", ".join(f'"{name}"' for name in table.key)
    repeats = f"the key ({', '.join(table.key)}) repeats"
    if key:  # hashes are much cheaper to count than keys, and if none repeats then no key does
        counts[repeats] = f"count(*) - count(distinct hash({key}))"
    [found] = con.execute(f"select {', '.join([*counts.values(), 'count(*)'])} from {relation}").fetchall()
    faults = dict(zip(counts, found, strict=False))
    if faults.get(repeats):
        [(faults[repeats],)] = con.execute(f"select count(*) - count(distinct row({key})) from {relation}").fetchall()
    return [f"{table.qualified}: {fault} in {n:,} rows" for fault, n in faults.items() if n]
