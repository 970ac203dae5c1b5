"""Puts the lists of bills in order. An old one that is dropped late must not bring paid bills back."""

import calendar
import re

import polars as pl
from duckdb import DuckDBPyConnection

from cashops.domains.cash import sql
from cashops.domains.cash.payables.tables import BILL_LISTS
from cashops.engine.pipeline import AsOf, SqlValues
from cashops.engine.statements import run_sql
from cashops.intake.file_dates import stated_period

_MONTHS = "|".join(name.lower() for name in (*calendar.month_name[1:], *calendar.month_abbr[1:]))
_NOT_OF_THE_REPORT = re.compile(rf"\.\w+$|(?<![a-z])({_MONTHS})(?![a-z])|[\W\d_]")


def bill_lists(con: DuckDBPyConnection, values: SqlValues, as_of: AsOf) -> pl.DataFrame:
    rows = []
    for file_id, path, arrived_at, title in run_sql(con, sql.read("bill_titles"), values).fetchall():
        stated = stated_period(path, title, arrived_at)
        folder, _, name = path.rpartition("/")
        listed_on = min((stated.last if stated else arrived_at).date(), arrived_at.date())
        rows.append({"file_id": file_id, "folder": folder, "listed_on": listed_on, "is_dated": bool(stated)})
        rows[-1]["report"] = _NOT_OF_THE_REPORT.sub("", name.lower())
    rows.sort(key=lambda row: (row["listed_on"], row["file_id"]))
    return BILL_LISTS.frame(
        [row | {"place": place, "listed_on": min(row["listed_on"], as_of)} for place, row in enumerate(rows)]
    )
