"""Runs SQL that names a run's inputs: frames as `input_name`, and values as `$name`."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeAlias, cast

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from cashops.engine.upstream import UpstreamTable

if TYPE_CHECKING:
    import polars as pl

Rows: TypeAlias = "str | pl.DataFrame | DuckDBPyRelation"
SQL_VALUE = re.compile(r"\$([a-z]\w*)")
SQL_FRAME = re.compile(r"\binput_(\w+)")


def without_comments(sql: str) -> str:
    return re.sub(r"(?m)^\s*--.*$", "", sql)


def _prepared(con: DuckDBPyConnection, sql: str, values: Mapping[str, object]) -> tuple[str, dict[str, object]]:
    """Puts the `input_` frames that the SQL names in reach, and picks out the `$values` to bind."""
    sql = without_comments(sql)
    for name in set(SQL_FRAME.findall(sql)):
        value = values[name]
        con.register(f"input_{name}", con.sql(value.sql) if isinstance(value, UpstreamTable) else value)
    return sql, {name: values[name] for name in SQL_VALUE.findall(sql)}


def as_sql(con: DuckDBPyConnection, rows: Rows) -> str:
    if isinstance(rows, str):
        return rows
    con.register("new_rows", rows)
    return "from new_rows"


def run_sql(con: DuckDBPyConnection, sql: str, values: Mapping[str, object]) -> DuckDBPyConnection:
    return con.execute(*_prepared(con, sql, values))


def query(con: DuckDBPyConnection, sql: str, values: Mapping[str, object]) -> "pl.DataFrame":
    text, bound = _prepared(con, sql, values)
    return cast("pl.DataFrame", con.sql(text, params=bound).pl())
