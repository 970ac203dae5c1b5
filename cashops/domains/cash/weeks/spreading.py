"""Spreads the months over their days."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from itertools import accumulate
from typing import Annotated

import numpy as np
import polars as pl

from cashops.domains.cash.calendar import Calendar, add_months, month_end, months_between
from cashops.domains.cash.columns import SERIES
from cashops.domains.cash.forecast import cycles, scheduled
from cashops.domains.cash.forecast.history import History, Series, cents
from cashops.domains.cash.forecast.tables import (
    FORECAST_BEFORE_BILLS,
    FORECAST_BILLED,
    FORECAST_CALENDARS,
    FORECAST_CYCLES,
    FORECAST_SERIES,
    REGULAR_FLOWS,
    SCHEDULED_PAYMENTS,
)
from cashops.domains.cash.payables.tables import FORECAST_BILLS
from cashops.domains.cash.recurring.tables import RECURRING_DUES
from cashops.domains.cash.rules.settings import Forecast
from cashops.domains.cash.rules.tables import OVERRIDES
from cashops.domains.cash.statement.boundary import Boundary
from cashops.domains.cash.statement.tables import BOUNDARY
from cashops.domains.cash.step_inputs import BusinessCalendar, ForecastSettings, HasLimits
from cashops.domains.cash.weeks import shapes
from cashops.domains.cash.weeks.tables import DAYS_AHEAD, FORECAST_DAILY, FORECAST_TIMING

Timing = dict[tuple[Series, date], dict[date, float]]


def days_ahead(boundary: Annotated[pl.DataFrame, BOUNDARY]) -> pl.DataFrame:
    days = Boundary.of(boundary).days_ahead
    weeks = accumulate((day.weekday() == 0 and place > 2 for place, day in enumerate(days[1:], 1)), initial=1)
    return DAYS_AHEAD.frame([{"cash_date": day, "week": week} for day, week in zip(days, weeks, strict=False)])


def _at_once(first: date, calendar: Calendar) -> date:
    return min(calendar.roll(first, "next"), month_end(first))


def _known_days(
    forecast_series: pl.DataFrame,
    forecast_cycles: pl.DataFrame,
    scheduled_payments: pl.DataFrame,
    overrides: pl.DataFrame,
    edge: Boundary,
    months: list[date],
    calendar: Calendar,
    settings: Forecast,
) -> dict[Series, dict[date, float]]:
    """The days of schedules and of cycles, which are told rather than learned."""
    first, last, start = months[0], month_end(months[-1]), edge.days_ahead[0]
    days: dict[Series, dict[date, float]] = defaultdict(lambda: defaultdict(float))
    unpaid = scheduled_payments.drop_nulls("expected_on")
    for parameter, direction, day, amount in unpaid.select(*SERIES, "expected_on", "amount").iter_rows():
        is_overdue = start.replace(day=1) <= day < start
        days[parameter, direction][_at_once(start, calendar) if is_overdue else day] += abs(float(amount))
    for (series, month), amount in scheduled.planned(overrides, edge).items():
        days[series][month_end(month)] += abs(float(amount))
    fitting = forecast_cycles.filter(pl.col("share_on_run_days") >= 0.5).join(forecast_series, on=SERIES)
    for parameter, direction, branch, anchor in fitting.select(*SERIES, "branch", "anchor").unique().iter_rows():
        for day in cycles.run_days(settings.cycle(branch, parameter), anchor, calendar, add_months(first, -1), last):
            days[parameter, direction][day] += 1
    return days


def forecast_timing(
    forecast_series: Annotated[pl.DataFrame, FORECAST_SERIES],
    forecast_calendars: Annotated[pl.DataFrame, FORECAST_CALENDARS],
    regular_flows: Annotated[pl.DataFrame, REGULAR_FLOWS],
    forecast_billed: Annotated[pl.DataFrame, FORECAST_BILLED],
    forecast_cycles: Annotated[pl.DataFrame, FORECAST_CYCLES],
    scheduled_payments: Annotated[pl.DataFrame, SCHEDULED_PAYMENTS],
    recurring_dues: Annotated[pl.DataFrame, RECURRING_DUES],
    overrides: Annotated[pl.DataFrame, OVERRIDES],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
    calendar: BusinessCalendar,
    forecast_settings: ForecastSettings,
    has_limits: HasLimits,
) -> pl.DataFrame:
    edge = Boundary.of(boundary)
    if not edge.days_ahead:
        return FORECAST_TIMING.frame([])
    first = edge.last_actual if edge.is_provisional and edge.last_actual else edge.open_month or edge.days_ahead[0]
    # A limit may be breached on any day of the year.
    months = months_between(first, edge.horizon[-1] if has_limits else edge.days_ahead[-1])
    shape = shapes.of_series(History.of(regular_flows, edge), forecast_calendars, calendar, edge.horizon)
    known = _known_days(
        forecast_series, forecast_cycles, scheduled_payments, overrides, edge, months, calendar, forecast_settings
    )
    blended = pl.col("statistical") - pl.col("replaced") + pl.col("expected")
    for day, parameter, amount in forecast_billed.select("cash_date", "parameter", blended).iter_rows():
        known[parameter, "inflow"][day] = max(float(amount), 0)
    recurring: dict[tuple[Series, date], Decimal] = defaultdict(Decimal)
    for due in recurring_dues.drop_nulls("expected_on").iter_rows(named=True):
        day = due["due_date"] if due["expected_on"] == due["due_date"] else _at_once(due["expected_on"], calendar)
        recurring[(due["parameter"], due["direction"]), day] += due["amount"]
    rows = []
    for series in forecast_series.select(SERIES).iter_rows():
        for month in months:
            dates = [month + timedelta(offset) for offset in range(month_end(month).day)]
            told = np.array([known[series].get(day, 0.0) for day in dates])
            weights = told if told.any() else shape(series)(month)
            rows += [
                {"cash_date": day, "parameter": series[0], "direction": series[1], "share": share}
                | {"recurring": recurring.get((series, day), Decimal(0))}
                for day, share in zip(dates, weights / weights.sum(), strict=True)
                if share or (series, day) in recurring
            ]
    return FORECAST_TIMING.frame(rows)


def shares_from(forecast_timing: pl.DataFrame, first: date) -> Timing:
    timing: Timing = defaultdict(dict)
    ahead = forecast_timing.filter(pl.col("cash_date") >= first, pl.col("share") != 0)
    for day, parameter, direction, share in ahead.drop("recurring").iter_rows():
        timing[(parameter, direction), day.replace(day=1)][day] = share
    return timing


def _divided(amount: Decimal, shares: dict[date, float]) -> dict[date, Decimal]:
    """Rounding the running total keeps the sum exact."""
    reached = list(accumulate(shares.values()))
    totals = [*(cents(float(amount) * part / reached[-1]) for part in reached[:-1]), amount]
    return {day: total - before for day, total, before in zip(shares, totals, [Decimal(0), *totals], strict=False)}


def by_day(
    cashflow_forecast: pl.DataFrame, forecast_timing: pl.DataFrame, first: date, last: date, calendar: Calendar
) -> Iterator[tuple[date, Series, Decimal]]:
    """What is still to come of each figure, on the days from `first` to `last`."""
    timing, recurring = shares_from(forecast_timing, first), defaultdict[tuple[Series, date], dict[date, Decimal]](dict)
    ahead = forecast_timing.filter(pl.col("cash_date") >= first, pl.col("recurring") != 0)
    for day, parameter, direction, amount in ahead.drop("share").iter_rows():
        recurring[(parameter, direction), day.replace(day=1)][day] = amount
    touched = cashflow_forecast.filter(pl.col("month").is_between(first.replace(day=1), last))
    for month, parameter, direction, rest in touched.select(
        "month", *SERIES, pl.col("amount") - pl.col("actual_so_far")
    ).iter_rows():
        series = parameter, direction
        known = recurring[series, month]
        if abs(rest) < abs(sum(known.values())):  # a person's figure is less than they come to
            known = _divided(rest, {day: float(amount) for day, amount in known.items()})
        # What is overdue has no days left of its own, and is expected at once.
        spread = _divided(rest - sum(known.values()), timing[series, month] or {_at_once(first, calendar): 1.0})
        for day in sorted(spread | known):
            if day <= last and (amount := spread.get(day, 0) + known.get(day, Decimal(0))):
                yield day, series, amount


def with_bills(
    before_bills: pl.DataFrame, bills: pl.DataFrame, timing: pl.DataFrame, first: date, last: date, calendar: Calendar
) -> list[tuple[date, Series, Decimal]]:
    """As `by_day`, with each supplier bill on its own day, and without what it stands in for."""
    flows = {(day, series): amount for day, series, amount in by_day(before_bills, timing, first, last, calendar)}
    changes = bills.filter(pl.col("cash_date") <= last).select(
        "cash_date", "parameter", pl.col("bills") + pl.col("replaced")
    )
    for day, parameter, change in changes.iter_rows():
        key = day, (parameter, "outflow")
        flows[key] = flows.get(key, Decimal(0)) + change
    return [(day, series, amount) for (day, series), amount in flows.items() if amount]


def forecast_daily(
    before_bills: Annotated[pl.DataFrame, FORECAST_BEFORE_BILLS],
    bills: Annotated[pl.DataFrame, FORECAST_BILLS],
    forecast_timing: Annotated[pl.DataFrame, FORECAST_TIMING],
    days_ahead: Annotated[pl.DataFrame, DAYS_AHEAD],
    calendar: BusinessCalendar,
) -> pl.DataFrame:
    weeks = dict(days_ahead.iter_rows())
    flows = with_bills(before_bills, bills, forecast_timing, min(weeks), max(weeks), calendar) if weeks else ()
    return FORECAST_DAILY.frame(
        [
            {"cash_date": day, "week": weeks[day], "parameter": series[0], "direction": series[1], "amount": amount}
            for day, series, amount in flows
        ]
    )
