"""Checks a table against its declaration: with pandera, or in SQL when it is too large to bring into memory."""

import pandera.polars as pa
import polars as pl
from duckdb import DuckDBPyConnection
from pandera.errors import SchemaErrors

from cashops.storage.tables import Table

MOST_ROWS_FOR_PANDERA = 50_000


def pandera_schema(table: Table) -> pa.DataFrameSchema:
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


def violations(con: DuckDBPyConnection, table: Table, rows: int, part: str | None = None) -> list[str]:
    """`part` names a view of those rows of a large table that need checking."""
    if rows <= MOST_ROWS_FOR_PANDERA:
        return _by_pandera(table, con.table(table.qualified).pl())
    return _by_pandera(table, con.table(table.qualified).limit(0).pl()) or _by_sql(con, table, part or table.qualified)


def _by_pandera(table: Table, frame: pl.DataFrame) -> list[str]:
    try:
        pandera_schema(table).validate(frame, lazy=True)
    except SchemaErrors as errors:
        return [f"{table.qualified}: {str(error).splitlines()[0].rstrip(':')[:300]}" for error in errors.schema_errors]
    return []


def _by_sql(con: DuckDBPyConnection, table: Table, relation: str) -> list[str]:
    tests = {f"{c.name} is blank": f'"{c.name}" is null' for c in table.columns if not c.nullable}
    for column in table.columns:
        if column.values:
            listed = ", ".join(f"'{value}'" for value in column.values)
            tests[f"{column.name} is none of {listed}"] = f'"{column.name}" not in ({listed})'
    counts = [f"count(*) filter ({test})" for test in tests.values()]
    [found] = con.execute(f"select {', '.join([*counts, '0'])} from {relation}").fetchall()
    faults = dict(zip(tests, found, strict=False))
    key = ", ".join(f'"{name}"' for name in table.key)
    # Hashes are much cheaper to count than keys, and if none repeats then no key does.
    for counted in (f"hash({key})", f"({key})") if key else ():
        [(repeats,)] = con.execute(f"select count(*) - count(distinct {counted}) from {relation}").fetchall()
        faults[f"the key ({', '.join(table.key)}) repeats"] = repeats
        if not repeats:
            break
    return [f"{table.qualified}: {fault} in {n:,} rows" for fault, n in faults.items() if n]
