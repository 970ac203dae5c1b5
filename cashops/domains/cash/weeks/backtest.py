"""The backtests by day: how far the running total of the thirteen weeks has been out, and so how far it may be."""

from datetime import timedelta
from typing import Annotated

import numpy as np
import polars as pl

from cashops.domains.cash.columns import SERIES
from cashops.domains.cash.forecast import intervals
from cashops.domains.cash.forecast.history import History, cents, sign_of
from cashops.domains.cash.forecast.tables import FORECAST_BACKTEST, FORECAST_CALENDARS, REGULAR_FLOWS
from cashops.domains.cash.statement.boundary import WEEKS, Boundary
from cashops.domains.cash.statement.tables import BOUNDARY
from cashops.domains.cash.step_inputs import BusinessCalendar
from cashops.domains.cash.weeks import shapes
from cashops.domains.cash.weeks.tables import CASH_POSITION_DAILY, DAILY_CASH_RISK, WEEKS_BACKTEST

DAYS, YEAR_OF_WEEKS = 7 * WEEKS, 364
# Errors go as the days ahead to a power: a half if each day's is its own, and 1 if they are of level.
LEAST_GROWTH, MOST_GROWTH = 0.5, 1.0
# A size measured on a few backtests is uncertain itself, which widens the interval as this many would.
DOUBT_ORIGINS = 1.5


def weeks_backtest(
    forecast_backtest: Annotated[pl.DataFrame, FORECAST_BACKTEST],
    forecast_calendars: Annotated[pl.DataFrame, FORECAST_CALENDARS],
    regular_flows: Annotated[pl.DataFrame, REGULAR_FLOWS],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
    calendar: BusinessCalendar,
) -> pl.DataFrame:
    """The months are as they were forecast then. They are spread by today's calendars."""
    if forecast_backtest.is_empty():
        return WEEKS_BACKTEST.frame([])
    edge = Boundary.of(boundary)
    history = History.of(regular_flows, edge)
    shape, days = shapes.of_series(history, forecast_calendars, calendar, edge.horizon), history.days(calendar)
    tested = forecast_backtest.select(SERIES).unique().sort(SERIES).rows()
    actual = np.sum([sign_of(series) * history.by_day[series] for series in tested], axis=0)
    near, rows = forecast_backtest.filter(pl.col("horizon") <= 4).sort("origin", "month", *SERIES), []
    for (origin,), figures in near.group_by("origin", maintain_order=True):
        forecast, start = np.zeros(len(actual)), days.within(origin).start
        for month, parameter, direction, amount in figures.select("month", *SERIES, "amount").iter_rows():
            forecast[days.within(month)] += float(amount) * shape((parameter, direction))(month)
        rows += [
            {"origin": origin, "cash_date": days.first + timedelta(day), "week": (day - start) // 7 + 1}
            | {"forecast": cents(forecast[day]), "actual": cents(actual[day])}
            | {"last_year": cents(actual[day - YEAR_OF_WEEKS]) if start >= YEAR_OF_WEEKS else None}
            for day in range(start, min(start + DAYS, len(actual)))
        ]
    return WEEKS_BACKTEST.frame(rows)


def daily_cash_risk(
    cash_position_daily: Annotated[pl.DataFrame, CASH_POSITION_DAILY],
    weeks_backtest: Annotated[pl.DataFrame, WEEKS_BACKTEST],
    regular_flows: Annotated[pl.DataFrame, REGULAR_FLOWS],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
) -> pl.DataFrame:
    origins = weeks_backtest["origin"].n_unique()
    if origins < intervals.FEWEST_MONTHS:
        return DAILY_CASH_RISK.frame([])
    drift = (pl.col("actual") - pl.col("forecast")).cum_sum().over("origin")
    errors = weeks_backtest.sort("origin", "cash_date").select(
        "origin",
        "week",
        ahead=(pl.col("cash_date") - pl.col("origin")).dt.total_days() + 1,
        drift=History.of(regular_flows, Boundary.of(boundary)).in_todays_terms(drift, weeks_backtest["origin"]),
    )
    lean = (
        intervals.LEAN * float(errors.unique("origin", keep="last", maintain_order=True)["drift"].sum()) / len(errors)
    )
    errors = errors.select("week", "ahead", size=pl.col("drift").abs())
    weeks = errors.group_by("week").mean().filter(pl.col("size") > 0).sort("week")
    slope = np.polyfit(np.log(weeks["ahead"]), np.log(weeks["size"]), 1)[0] if len(weeks) > 1 else MOST_GROWTH
    growth = float(np.clip(slope, LEAST_GROWTH, MOST_GROWTH))
    reach = np.quantile(errors["size"] / errors["ahead"] ** growth, intervals.COVERAGE) * (1 + DOUBT_ORIGINS / origins)
    ahead = cash_position_daily.drop_nulls("closing_cash").sort("cash_date").select("cash_date", "closing_cash")
    return DAILY_CASH_RISK.frame(
        [
            {"cash_date": day, "cash_low": min(low, cash), "closing_cash": cash, "cash_high": max(high, cash)}
            for number, (day, cash) in enumerate(ahead.iter_rows(), 1)
            for low, high in [[cash + cents(lean * number + side * reach * number**growth) for side in (-1, 1)]]
        ]
    )
