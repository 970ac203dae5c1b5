"""Description patterns: a substring, or a regular expression after `re:`. Both ignore case."""

import re

import duckdb
import polars as pl
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from cashops.cash import sql
from cashops.storage.warehouse import run_sql

REGEX = "re:"


def as_regex(pattern: str) -> str:
    return (
        pattern.removeprefix(REGEX) if pattern.startswith(REGEX) else re.sub(r"[!-/:-@\[-^`{-~]", r"\\\g<0>", pattern)
    )


def fault(pattern: str) -> str | None:
    """Why a pattern cannot be used. DuckDB judges, since its dialect (RE2) is the one that will run."""
    if not pattern.removeprefix(REGEX):
        return "it is empty"
    if pattern.startswith(REGEX):
        try:
            duckdb.execute("select regexp_matches('', ?)", [as_regex(pattern)])
        except duckdb.Error as error:
            return str(error).partition("Error: ")[2].splitlines()[0]
    return None


def pattern_matches(con: DuckDBPyConnection, patterns: pl.DataFrame) -> DuckDBPyRelation:
    """One scan for each regular expression: in a join, DuckDB would compile it again for every row."""
    is_regex = pl.col("pattern").str.starts_with(REGEX)
    run_sql(con, sql.read("substring_matches"), {"substrings": patterns.filter(~is_regex)})
    for (pattern,), group in patterns.filter(is_regex).group_by("pattern"):
        accounts = None if group["gl_account"].has_nulls() else group["gl_account"].to_list()
        run_sql(con, sql.read("regex_matches"), {"pattern": pattern, "regex": as_regex(pattern), "accounts": accounts})
    return con.table("found_matches").distinct()
