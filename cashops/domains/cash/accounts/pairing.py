"""Finds the other side of each move between own accounts: the surest pairs first, and each side once."""

from typing import Annotated

import polars as pl
from duckdb import DuckDBPyConnection

from cashops.domains.cash import sql
from cashops.domains.cash.accounts.tables import TRANSFER_SIDES
from cashops.engine.pipeline import Input, SqlValues
from cashops.engine.statements import query, run_sql

QUERIES = ("pair_equal", "pair_across_currencies", "pair_batches", "pair_result")
# Each round pairs the sides that are each other's nearest, which frees the next nearest.
MOST_ROUNDS = 20


def transfer_sides(
    con: DuckDBPyConnection, values: SqlValues, window_days: Annotated[int, Input("transfer_days")]
) -> pl.DataFrame:
    def run(name: str, within_entity: bool = False, shift: int = 0) -> int:
        """Gives the number of sides that it paired."""
        con.execute(f"set variable within_entity = {within_entity}; set variable shift = {shift}")
        count: int = run_sql(con, sql.read(name), values).fetchall()[0][0]
        return count

    [(left,)] = con.execute("select count(*) from cash.unpaired_sides").fetchall()
    con.execute("create or replace temp table pairs (side_no bigint, other_no bigint, is_batch boolean)")
    for shift in sorted(range(-window_days, window_days + 1), key=lambda days: (abs(days), days < 0)):
        for within_entity in (True, False):
            left -= left and run("pair_equal", within_entity, shift)
    for within_entity in (True, False):
        left -= left and run("pair_batches", within_entity)
    for _ in range(MOST_ROUNDS):
        if not (left and run("pair_across_currencies")):
            break
    return query(con, sql.read("pair_result"), values).cast(TRANSFER_SIDES.schema)
