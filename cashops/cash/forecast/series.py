"""Which series are forecast, and which of them have the history that a model needs."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

import polars as pl

from cashops.cash.boundary import Boundary
from cashops.cash.forecast import scheduled
from cashops.cash.forecast.history import History
from cashops.cash.settings import Forecast
from cashops.cash.tables.outlook import FORECAST_SERIES

# Sparse means idle in more than half of the last two years' periods.
RECENT_MONTHS, RECENT_WEEKS = 24, 104


def unfit(amounts: dict[date, Decimal], periods: Sequence[date], steps: int, recent: int) -> str | None:
    """Why a model should not be given a series."""
    values = [amounts.get(period, Decimal(0)) for period in periods]
    if len(values) < 2 * steps + 1:  # AutoGluon's least, to hold one horizon back for validation
        return "short history"
    if 2 * sum(map(bool, values[-recent:])) < len(values[-recent:]):
        return "sparse history"
    return "constant history" if len(set(values[-recent:])) == 1 else None


def forecast_series(
    cashflow_daily: pl.DataFrame,
    cashflow_monthly: pl.DataFrame,
    boundary: pl.DataFrame,
    parameters: pl.DataFrame,
    schedules: pl.DataFrame,
    overrides: pl.DataFrame,
    forecast_settings: Forecast,
) -> pl.DataFrame:
    edge = Boundary.of(boundary)
    if not edge.last_actual:
        return FORECAST_SERIES.frame([])
    history = History.of(cashflow_daily, edge)
    by_month, by_week = history.by_month(), history.by_week()
    branches = dict(parameters.filter(pl.col("section") != "excluded").select("parameter", "forecast").iter_rows())
    with_actuals = {
        s for s in cashflow_monthly.select("parameter", "direction").iter_rows() if branches[s[0]] != "none"
    }
    known_ahead = {scheduled.series_of(*row) for row in schedules.select("parameter", "amount").iter_rows()}
    known_ahead |= {series for series, _ in scheduled.planned(overrides, edge)}
    rows = []
    for series in sorted(with_actuals | {series for series in known_ahead if series[0] in branches}):
        branch, first_month = branches[series[0]], min(by_month[series], default=None)
        row = {"parameter": series[0], "direction": series[1], "branch": branch, "first_month": first_month}
        row |= {"weekly_months": 0, "is_monthly": False, "fallback": "no schedule" if branch == "schedule" else None}
        if branch == "auto" and not first_month:
            row["fallback"] = "short history"
        elif branch == "auto" and first_month:
            months, ahead = history.months[history.months.index(first_month) :], forecast_settings.weekly_months
            reason = unfit(by_month[series], months, history.months_to_cover(edge.horizon[-1]), RECENT_MONTHS)
            weeks, steps = history.weeks_since(first_month), history.weeks_to_cover(edge.horizon[ahead - 1])
            weekly = reason in (None, "short history") and not unfit(by_week[series], weeks, steps, RECENT_WEEKS)
            row["weekly_months"] = ahead if weekly and "weekly" in forecast_settings.precedence else 0
            row["is_monthly"] = not reason and "monthly" in forecast_settings.precedence
            row["fallback"] = reason or ("awaiting training" if row["is_monthly"] else "no model covers it")
        rows.append(row)
    return FORECAST_SERIES.frame(rows)
