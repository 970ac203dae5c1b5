"""What the recurring payments add to each month."""

from collections import defaultdict
from datetime import date
from decimal import Decimal

import polars as pl

from cashops.domains.cash.columns import SERIES

Amounts = dict[tuple[tuple[str, str], date], Decimal]


def by_month(dues: pl.DataFrame, day: str) -> Amounts:
    """By `due_date` it is the whole month's, and by `expected_on` what is still to come."""
    summed = dues.drop_nulls(day).group_by(*SERIES, pl.col(day).dt.month_start()).agg(pl.sum("amount"))
    return defaultdict(Decimal, {((line, way), month): amount for line, way, month, amount in summed.iter_rows()})
