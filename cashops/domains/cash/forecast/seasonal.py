"""The baseline, which has a figure for every series and month."""

from bisect import bisect_left
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Annotated

import polars as pl

from cashops.domains.cash.calendar import month_end
from cashops.domains.cash.forecast.history import History, figure
from cashops.domains.cash.forecast.series import IRREGULAR
from cashops.domains.cash.forecast.tables import FORECAST_SEASONAL, FORECAST_SERIES, REGULAR_FLOWS
from cashops.domains.cash.statement.boundary import Boundary
from cashops.domains.cash.statement.tables import BOUNDARY

# A first month that lacks no more days than this is a better guide than none.
MOST_DAYS_LACKING = 7


def _with_a_month(edge: Boundary) -> Boundary:
    if edge.trained_through or not (edge.first_month and edge.data_through):
        return edge
    is_nearly_whole = (month_end(edge.first_month) - edge.data_through).days <= MOST_DAYS_LACKING
    return replace(edge, trained_through=edge.first_month) if is_nearly_whole and edge.last_actual else edge


def forecast_seasonal(
    forecast_series: Annotated[pl.DataFrame, FORECAST_SERIES],
    regular_flows: Annotated[pl.DataFrame, REGULAR_FLOWS],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
) -> pl.DataFrame:
    edge = Boundary.of(boundary)
    history = History.of(regular_flows, _with_a_month(edge))
    rows = []
    for row in forecast_series.iter_rows(named=True):
        series = row["parameter"], row["direction"]
        for month in edge.horizon:
            amount, method = baseline(month, history.by_month[series], history.months, row["branch"], row["fallback"])
            rows.append(figure(month, series, amount, method))
    return FORECAST_SEASONAL.frame(rows)


def baseline(
    month: date, amounts: dict[date, Decimal], months: list[date], branch: str, fallback: str | None = None
) -> tuple[Decimal, str]:
    if branch == "none":
        return Decimal(0), "none"
    if fallback == IRREGULAR:
        return Decimal(0), f"zero ({IRREGULAR})"
    if not months:
        return Decimal(0), "zero (no complete month)"
    own = months[bisect_left(months, min(amounts, default=date.max)) :]
    # A new series that moves month after month is expected to go on, not to skip the months before it began.
    is_new_and_steady = branch != "seasonal" and 3 <= len(own) < 12 and len(amounts) == len(own)
    if is_new_and_steady or len(months) < 12:
        return sum(amounts.values(), Decimal(0)) / len(own if is_new_and_steady else months), "average (short history)"
    same_month = next(past for past in reversed(months) if past.month == month.month)
    return amounts.get(same_month, Decimal(0)), "seasonal_naive" + (f" ({fallback})" if fallback else "")
