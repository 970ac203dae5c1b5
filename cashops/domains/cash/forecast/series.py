"""Which series are forecast, and which of them have the history that a model needs."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated

import polars as pl

from cashops.domains.cash.forecast import scheduled
from cashops.domains.cash.forecast.history import History, Series
from cashops.domains.cash.forecast.tables import (
    FORECAST_SCHEDULES,
    FORECAST_SERIES,
    IRREGULAR_FLOWS,
    REGULAR_FLOWS,
    TOLD_SERIES,
)
from cashops.domains.cash.rules.tables import ADJUSTMENTS, OVERRIDES, PARAMETERS
from cashops.domains.cash.statement.boundary import Boundary
from cashops.domains.cash.statement.tables import BOUNDARY, CASHFLOW_MONTHLY
from cashops.domains.cash.step_inputs import ForecastSettings

# Sparse means idle in more than half of the last two years' periods.
RECENT_MONTHS, RECENT_WEEKS = 24, 104
SHORT, ENDED, IRREGULAR = "short history", "ended", "nothing regular"
IDLE_MONTHS = FEWEST_MONTHS = 3


def unfit(amounts: dict[date, Decimal], periods: Sequence[date], steps: int, recent: int) -> str | None:
    """Why a model should not be given a series."""
    values = [amounts.get(period, Decimal(0)) for period in periods]
    if len(values) < 2 * steps + 1:  # AutoGluon's least, to hold one horizon back for validation
        return SHORT
    if 2 * sum(map(bool, values[-recent:])) < len(values[-recent:]):
        return "sparse history"
    return "constant history" if len(set(values[-recent:])) == 1 else None


def has_ended(amounts: dict[date, Decimal], months: Sequence[date]) -> bool:
    """Whether it moved month after month, and its silence since is no season. `months` are all of the ledger's.

    A ledger of under a year has no season to go by. In a longer one, the series must have been due back by now.
    """
    moved = "".join("x" if amounts.get(month) else " " for month in months)
    run = moved.strip()
    is_unbroken = len(run) >= FEWEST_MONTHS and " " not in run
    is_over = run.endswith("x" * 12) or (is_unbroken and (len(moved) < 12 or moved[-14:-12] == "xx"))
    return is_over and moved.endswith(" " * IDLE_MONTHS)


def why_not_modelled(history: History, series: Series, steps: int) -> str | None:
    amounts = history.by_month[series]
    months = history.own_months(series)
    return ENDED if has_ended(amounts, history.months) else unfit(amounts, months, steps, RECENT_MONTHS)


def is_trainable(history: History, series: Series, steps: int) -> bool:
    return not why_not_modelled(history, series, steps)


def is_short(history: History, series: Series, steps: int) -> bool:
    """Whether it is too young to train on, and has moved and varied enough for the models that need no training."""
    amounts, own = history.by_month[series], len(history.own_months(series))
    is_regular = own >= FEWEST_MONTHS and 2 * len(amounts) >= own and (own >= 12 or 4 * len(amounts) > 3 * own)
    is_constant = len(amounts) == own and len(set(amounts.values())) == 1
    return is_regular and not is_constant and why_not_modelled(history, series, steps) == SHORT


def forecast_series(
    regular_flows: Annotated[pl.DataFrame, REGULAR_FLOWS],
    irregular_flows: Annotated[pl.DataFrame, IRREGULAR_FLOWS],
    cashflow_monthly: Annotated[pl.DataFrame, CASHFLOW_MONTHLY],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
    parameters: Annotated[pl.DataFrame, PARAMETERS],
    schedules: Annotated[pl.DataFrame, FORECAST_SCHEDULES],
    overrides: Annotated[pl.DataFrame, OVERRIDES],
    adjustments: Annotated[pl.DataFrame, ADJUSTMENTS],
    told_series: Annotated[pl.DataFrame, TOLD_SERIES],
    forecast_settings: ForecastSettings,
) -> pl.DataFrame:
    edge = Boundary.of(boundary)
    if not edge.last_actual:
        return FORECAST_SERIES.frame([])
    history = History.of(regular_flows, edge)
    precedence = forecast_settings.precedence
    by_month, by_week = history.by_month, history.by_week() if "weekly" in precedence else None
    branches = dict(parameters.filter(pl.col("section") != "excluded").select("parameter", "forecast").iter_rows())
    with_actuals = {
        s for s in cashflow_monthly.select("parameter", "direction").iter_rows() if branches[s[0]] != "none"
    }
    known_ahead = {scheduled.series_of(*row) for row in schedules.select("parameter", "amount").iter_rows()}
    known_ahead |= {series for series, _ in scheduled.planned(overrides, edge)}
    known_ahead |= set(adjustments.filter(pl.col("month").is_in(edge.horizon)).select("parameter", "direction").rows())
    known_ahead |= set(told_series.rows())
    irregular, rows = set(irregular_flows.select("parameter", "direction").rows()), []
    for series in sorted(with_actuals | {series for series in known_ahead if series[0] in branches}):
        branch, first_month = branches[series[0]], min(by_month[series], default=None)
        row = {"parameter": series[0], "direction": series[1], "branch": branch, "first_month": first_month}
        row |= {"weekly_months": 0, "is_monthly": False, "is_ensemble": False}
        row["fallback"] = "no schedule" if branch == "schedule" else None
        if not first_month and series in irregular:
            row["fallback"] = IRREGULAR
        elif branch == "auto" and not first_month:
            row["fallback"] = SHORT
        elif branch == "auto" and first_month:
            reason = why_not_modelled(history, series, history.months_to_cover(edge.horizon[-1]))
            ahead = forecast_settings.weekly_months
            if by_week is not None and reason in (None, SHORT):
                weeks, steps = history.weeks_since(first_month), history.weeks_to_cover(edge.horizon[ahead - 1])
                row["weekly_months"] = 0 if unfit(by_week[series], weeks, steps, RECENT_WEEKS) else ahead
            row["is_monthly"] = not reason and "monthly" in precedence
            row["is_ensemble"] = not reason and "ensemble" in precedence
            is_covered = row["is_monthly"] or row["is_ensemble"]
            row["fallback"] = reason or ("awaiting training" if is_covered else "no model covers it")
        rows.append(row)
    return FORECAST_SERIES.frame(rows)
