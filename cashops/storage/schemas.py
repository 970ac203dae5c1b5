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


def violations(con: DuckDBPyConnection, table: Table, rows: int) -> list[str]:
    if rows <= MOST_ROWS_FOR_PANDERA:
        return _by_pandera(table, con.table(table.qualified).pl())
    return _by_pandera(table, con.table(table.qualified).limit(0).pl()) or _by_sql(con, table)


def _by_pandera(table: Table, frame: pl.DataFrame) -> list[str]:
    try:
        pandera_schema(table).validate(frame, lazy=True)
    except SchemaErrors as errors:
        return [f"{table.qualified}: {str(error).splitlines()[0].rstrip(':')[:300]}" for error in errors.schema_errors]
    return []


def _by_sql(con: DuckDBPyConnection, table: Table) -> list[str]:
    tests = {f"{c.name} is blank": f'"{c.name}" is null' for c in table.columns if not c.nullable}
    for column in table.columns:
        if column.values:
            listed = ", ".join(f"'{value}'" for value in column.values)
            tests[f"{column.name} is none of {listed}"] = f'"{column.name}" not in ({listed})'
    counts = [f"count(*) filter ({test})" for test in tests.values()]
    faults = list(tests)
    if table.key:
        counts.append(f"count(*) - count(distinct ({', '.join(table.key)}))")
        faults.append(f"the key ({', '.join(table.key)}) repeats")
    [found] = con.table(table.qualified).aggregate(", ".join(counts)).fetchall()
    return [f"{table.qualified}: {fault} in {n:,} rows" for fault, n in zip(faults, found, strict=True) if n]
