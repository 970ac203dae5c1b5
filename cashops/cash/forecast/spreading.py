"""Spreads the months over their days, and brings the open month up to date."""

from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from itertools import accumulate
from typing import Any

import numpy as np
import polars as pl

from cashops.cash.boundary import Boundary
from cashops.cash.calendar import Calendar, add_months, month_end, months_between
from cashops.cash.forecast import cycles, rhythm, scheduled
from cashops.cash.forecast.history import Series, cents, sign_of
from cashops.cash.settings import Forecast
from cashops.cash.tables.common import SERIES
from cashops.cash.tables.forecast import CASHFLOW_FORECAST
from cashops.cash.tables.weeks import DAYS_AHEAD, FORECAST_DAILY, FORECAST_TIMING

# A series that moves on no more days a month than this is a few payments, which can come early or late.
MOST_DAYS_OF_A_LUMP = 3
Timing = dict[tuple[Series, date], dict[date, float]]


def days_ahead(boundary: pl.DataFrame) -> pl.DataFrame:
    days = Boundary.of(boundary).days_ahead
    weeks = accumulate((day.weekday() == 0 and place > 2 for place, day in enumerate(days[1:], 1)), initial=1)
    return DAYS_AHEAD.frame([{"cash_date": day, "week": week} for day, week in zip(days, weeks, strict=False)])


def _known_days(
    forecast_series: pl.DataFrame,
    forecast_cycles: pl.DataFrame,
    schedules: pl.DataFrame,
    overrides: pl.DataFrame,
    edge: Boundary,
    calendar: Calendar,
    settings: Forecast,
) -> dict[Series, dict[date, float]]:
    """The days of schedules and of cycles, which are told rather than learned."""
    first, last = edge.days_ahead[0].replace(day=1), month_end(edge.days_ahead[-1])
    days: dict[Series, dict[date, float]] = defaultdict(lambda: defaultdict(float))
    for (series, day), amount in scheduled.due_by_day(schedules, calendar, last).items():
        days[series][day] += abs(float(amount))
    for (series, month), amount in scheduled.planned(overrides, edge).items():
        days[series][month_end(month)] += abs(float(amount))
    fitting = forecast_cycles.filter(pl.col("share_on_run_days") >= 0.5).join(forecast_series, on=SERIES)
    for parameter, direction, branch, anchor in fitting.select(*SERIES, "branch", "anchor").unique().iter_rows():
        for day in cycles.run_days(settings.cycle(branch, parameter), anchor, calendar, add_months(first, -1), last):
            days[parameter, direction][day] += 1
    return days


def forecast_timing(
    forecast_series: pl.DataFrame,
    forecast_calendars: pl.DataFrame,
    forecast_billed: pl.DataFrame,
    forecast_cycles: pl.DataFrame,
    schedules: pl.DataFrame,
    overrides: pl.DataFrame,
    boundary: pl.DataFrame,
    calendar: Calendar,
    forecast_settings: Forecast,
) -> pl.DataFrame:
    edge = Boundary.of(boundary)
    if not edge.days_ahead:
        return FORECAST_TIMING.frame([])
    months = months_between(edge.open_month or edge.days_ahead[0], edge.days_ahead[-1])
    days = rhythm.days_of(calendar, edge.horizon[0], edge.horizon[-1])
    known = _known_days(forecast_series, forecast_cycles, schedules, overrides, edge, calendar, forecast_settings)
    blended = pl.col("statistical") - pl.col("replaced") + pl.col("expected")
    for day, parameter, amount in forecast_billed.select("cash_date", "parameter", blended).iter_rows():
        known[parameter, "inflow"][day] = max(float(amount), 0)
    learned: dict[Series, rhythm.Rhythm] = defaultdict(dict)
    for parameter, direction, name, effect in forecast_calendars.select(*SERIES, "days", "effect").iter_rows():
        learned[parameter, direction][name] = effect
    rows = []
    for series in forecast_series.select(SERIES).iter_rows():
        for month in months:
            dates = [month + timedelta(offset) for offset in range(month_end(month).day)]
            told = np.array([known[series].get(day, 0.0) for day in dates])
            weights = told if told.any() else days.spread(learned[series], month)
            rows += [
                {"cash_date": day, "parameter": series[0], "direction": series[1], "share": share}
                for day, share in zip(dates, weights / weights.sum(), strict=True)
                if share
            ]
    return FORECAST_TIMING.frame(rows)


def _ahead(forecast_timing: pl.DataFrame, first: date) -> Timing:
    timing: Timing = defaultdict(dict)
    for day, parameter, direction, share in forecast_timing.filter(pl.col("cash_date") >= first).iter_rows():
        timing[(parameter, direction), day.replace(day=1)][day] = share
    return timing


def still_to_come(whole: Decimal, so_far: Decimal, share_ahead: float, is_lump: bool, is_adjusted: bool) -> Decimal:
    """Of the open month's figure, in positive amounts."""
    unspent, by_days = max(whole - so_far, Decimal(0)), cents(float(whole) * share_ahead)
    if is_adjusted or (is_lump and not so_far):
        return unspent
    return min(by_days, unspent) if is_lump else by_days


def cashflow_forecast(
    forecast_whole_months: pl.DataFrame,
    forecast_timing: pl.DataFrame,
    cashflow_daily: pl.DataFrame,
    boundary: pl.DataFrame,
) -> pl.DataFrame:
    edge = Boundary.of(boundary)
    rows: list[dict[str, Any]] = [row | {"actual_so_far": 0} for row in forecast_whole_months.iter_rows(named=True)]
    if not (edge.open_month and edge.data_through):
        return CASHFLOW_FORECAST.frame(rows)
    day, timing = pl.col("cash_date"), _ahead(forecast_timing, edge.data_through + timedelta(1))
    so_far = (
        cashflow_daily.filter(day.is_between(edge.open_month, edge.data_through)).group_by(SERIES).agg(pl.sum("amount"))
    )
    last_year = cashflow_daily.filter(day.is_between(add_months(edge.open_month, -12), edge.open_month, "left"))
    frequent = last_year.group_by(SERIES).agg(days=pl.len() / day.dt.month_start().n_unique())
    steady = set(frequent.filter(pl.col("days") > MOST_DAYS_OF_A_LUMP).select(SERIES).rows())
    actuals = {(parameter, direction): amount for parameter, direction, amount in so_far.iter_rows()}
    for row in (row for row in rows if row["month"] == edge.open_month):
        series, method = (row["parameter"], row["direction"]), row["forecast_method"]
        sign, whole, actual = sign_of(series), row["amount"], actuals.get(series, Decimal(0))
        share = sum(timing[series, edge.open_month].values())
        is_lump = method == "schedule" or (series not in steady and not method.endswith(("_cycle", "open bills")))
        rest = sign * still_to_come(sign * whole, sign * actual, share, is_lump, method == "adjusted")
        if edge.data_through == month_end(edge.open_month):
            rest = Decimal(0)
        if row["low"] is not None:
            # What has happened is certain, so the interval narrows with what is left.
            left = max(float(rest / whole) if whole else 0, share) ** 0.5
            ends: list[Decimal] = [rest + cents(float(row[end] - whole) * left) for end in ("low", "high")]
            row["low"], row["high"] = (actual + (end if sign * end > 0 else 0) for end in ends)
        row |= {"amount": actual + rest, "actual_so_far": actual}
        if method != "adjusted":
            row["model_amount"] = row["amount"]
    return CASHFLOW_FORECAST.frame(rows)


def forecast_daily(
    cashflow_forecast: pl.DataFrame, forecast_timing: pl.DataFrame, days_ahead: pl.DataFrame, calendar: Calendar
) -> pl.DataFrame:
    weeks = dict(days_ahead.iter_rows())
    if not (ahead := list(weeks)):
        return FORECAST_DAILY.frame([])
    timing = _ahead(forecast_timing, ahead[0])
    touched = cashflow_forecast.filter(pl.col("month").is_between(ahead[0].replace(day=1), ahead[-1]))
    rows = []
    for month, parameter, direction, rest in touched.select(
        "month", *SERIES, pl.col("amount") - pl.col("actual_so_far")
    ).iter_rows():
        # What is overdue has no days left of its own, and is expected at once.
        shares = timing[(parameter, direction), month] or {min(calendar.roll(ahead[0], "next"), month_end(month)): 1.0}
        # Rounding the running total keeps the month's sum exact.
        reached = list(accumulate(shares.values()))
        totals = [*(cents(float(rest) * part / reached[-1]) for part in reached[:-1]), rest]
        rows += [
            {"cash_date": day, "week": weeks[day], "parameter": parameter, "direction": direction}
            | {"amount": total - before}
            for day, total, before in zip(shares, totals, [Decimal(0), *totals], strict=False)
            if total != before and day <= ahead[-1]
        ]
    return FORECAST_DAILY.frame(rows)
