"""A/P check runs and payrolls, which follow the calendar rather than a trend."""

from collections import Counter
from datetime import date, timedelta
from decimal import Decimal

import polars as pl

from cashops.cash.boundary import Boundary
from cashops.cash.calendar import Calendar, month_end
from cashops.cash.forecast.history import History, figure
from cashops.cash.settings import Cycle, Forecast
from cashops.cash.tables.outlook import FORECAST_CYCLES


def run_days(cycle: Cycle, anchor: date, calendar: Calendar, first: date, last: date) -> list[date]:
    """The days on which money moves between two dates, after holidays have moved some."""
    step = 7 * cycle.every_weeks
    numbers = range((first - anchor).days // step - 1, (last - anchor).days // step + 3)
    rolled = (calendar.roll(anchor + timedelta(step * number), cycle.on_holiday) for number in numbers)
    return [day for day in rolled if first <= day <= last]


def find_anchor(cycle: Cycle, amounts: dict[date, Decimal], default: date) -> date:
    """With no anchor set, the run falls in whichever week of the cycle has had the most money."""
    if cycle.anchor:
        return cycle.anchor
    start = default + timedelta((cycle.weekday_number - default.weekday()) % 7)
    money = [Decimal(0)] * cycle.every_weeks
    for day, amount in amounts.items():
        money[((day - start).days + 3) // 7 % cycle.every_weeks] += abs(amount)
    return start + timedelta(weeks=money.index(max(money)))


def forecast_cycles(
    forecast_series: pl.DataFrame,
    cashflow_daily: pl.DataFrame,
    boundary: pl.DataFrame,
    calendar: Calendar,
    forecast_settings: Forecast,
) -> pl.DataFrame:
    edge = Boundary.of(boundary)
    history = History.of(cashflow_daily, edge)
    rows = []
    on_cycles = forecast_series.filter(pl.col("branch").is_in(["ap", "payroll"]), pl.col("first_month").is_not_null())
    for parameter, direction, branch in on_cycles.select("parameter", "direction", "branch").iter_rows():
        cycle = forecast_settings.cycle(branch, parameter)
        own = history.daily.filter(pl.col("parameter") == parameter)
        # From the parameter's start, not the series': a first refund last month is not a weekly event.
        since = max(history.months[-cycle.lookback_months :][0], own["cash_date"].dt.month_start().sort()[0])
        recent = own.filter(pl.col("direction") == direction, pl.col("cash_date") >= since)
        amounts = dict(recent.select("cash_date", "amount").iter_rows())
        anchor = find_anchor(cycle, amounts, since)
        past_runs = run_days(cycle, anchor, calendar, since, month_end(history.months[-1]))
        if not past_runs:
            continue
        per_run = sum(amounts.values(), Decimal(0)) / len(past_runs)
        moved = sum(map(abs, amounts.values()))
        share = float(sum(abs(amounts.get(day, 0)) for day in set(past_runs)) / moved) if moved else None
        ahead = run_days(cycle, anchor, calendar, edge.horizon[0], month_end(edge.horizon[-1]))
        runs = Counter(day.replace(day=1) for day in ahead)
        rows += [
            figure(month, (parameter, direction), per_run * runs[month], f"{branch}_cycle")
            | {"runs": runs[month], "weekday": cycle.weekday, "share_on_run_days": share}
            for month in edge.horizon
        ]
    return FORECAST_CYCLES.frame(rows)
