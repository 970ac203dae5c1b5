"""Makes the forecast again from the history before each of several past months. The ensemble's part is stored."""

from collections import defaultdict
from datetime import date
from decimal import Decimal
from typing import Annotated, Any

import polars as pl

from cashops.domains.cash.calendar import Calendar, add_months
from cashops.domains.cash.forecast import cycles, intervals, seasonal, trained
from cashops.domains.cash.forecast.history import History, Series, cents, figure
from cashops.domains.cash.forecast.series import ENDED, why_not_modelled
from cashops.domains.cash.forecast.tables import (
    FORECAST_BACKTEST,
    FORECAST_MODEL,
    FORECAST_SCHEDULES,
    FORECAST_SERIES,
    REGULAR_FLOWS,
    SHORT_PREDICTIONS,
)
from cashops.domains.cash.rules.settings import Forecast
from cashops.domains.cash.statement.boundary import HORIZON, Boundary
from cashops.domains.cash.statement.tables import BOUNDARY
from cashops.domains.cash.step_inputs import BusinessCalendar, ForecastSettings, Trainings

Row = dict[str, Any]


def _stored(answers: pl.DataFrame, method: str) -> dict[tuple[Series, date], dict[date, Row]]:
    found: dict[tuple[Series, date], dict[date, Row]] = defaultdict(dict)
    for row in answers.filter(model=trained.BACKTEST).iter_rows(named=True):
        series = row["parameter"], row["direction"]
        known = {"actual": cents(row["actual"]), "baseline_amount": cents(row["baseline"])}
        found[series, row["origin"]][row["period"]] = figure(row["period"], series, row["amount"], method) | known
    return found


def _untrained(
    history: History, past: History, series: Series, branch: str, calendar: Calendar, settings: Forecast
) -> list[Row]:
    """What a run would have published where no ensemble had a figure."""
    months = history.months[len(past.months) :][:HORIZON]
    reason = why_not_modelled(past, series, HORIZON) if branch == "auto" else None
    plain = [
        figure(month, series, *seasonal.baseline(month, past.by_month[series], past.months, branch, reason))
        for month in months
    ]
    better = [figure(month, series, 0, f"zero ({ENDED})") for month in months if reason == ENDED]
    if branch in cycles.BRANCHES and (
        runs := cycles.recent_runs(past, series, settings.cycle(branch, series[0]), calendar)
    ):
        counts = runs.by_month(calendar, months)
        better = [figure(month, series, runs.per_run * counts[month], f"{branch}_cycle") for month in months]
    actuals = history.by_month[series]
    return [
        row | {"baseline_amount": baseline["amount"], "actual": actuals.get(month, Decimal(0))}
        for month, row, baseline in zip(months, better or plain, plain, strict=True)
    ]


def forecast_backtest(
    forecast_series: Annotated[pl.DataFrame, FORECAST_SERIES],
    forecast_model: Annotated[pl.DataFrame, FORECAST_MODEL],
    regular_flows: Annotated[pl.DataFrame, REGULAR_FLOWS],
    schedules: Annotated[pl.DataFrame, FORECAST_SCHEDULES],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
    short_predictions: Annotated[pl.DataFrame, SHORT_PREDICTIONS],
    trainings: Trainings,
    calendar: BusinessCalendar,
    forecast_settings: ForecastSettings,
) -> pl.DataFrame:
    """Schedules are left out: today's file cannot say what was known then."""
    history = History.of(regular_flows, Boundary.of(boundary))
    stored = _stored(short_predictions, "quick_ensemble (short history)")
    stored |= _stored(trained.in_use(forecast_series.filter("is_ensemble"), forecast_model, trainings), "ensemble")
    tested = forecast_series.filter(pl.col("branch") != "none").drop_nulls("first_month")
    tested = tested.join(schedules, on="parameter", how="anti", maintain_order="left")
    done = FORECAST_BACKTEST.frame([])
    for origin in history.origins(forecast_settings.backtest_months):
        past = history.before(origin)
        spread = intervals.calibrate(done.filter(pl.col("month") < origin))
        last = min(history.months[-1], add_months(origin, HORIZON - 1))
        rows = []
        for parameter, direction, branch in tested.select("parameter", "direction", "branch").iter_rows():
            series = parameter, direction
            figures = stored.get((series, origin), {})
            if last not in figures:
                untrained = _untrained(history, past, series, branch, calendar, forecast_settings)
                figures = {row["month"]: row for row in untrained} | figures
            for month, row in figures.items():
                horizon = intervals.horizon_of(month, origin)
                interval = spread.around(series, horizon, float(row["amount"]))
                rows.append(row | interval | {"origin": origin, "horizon": horizon})
        done = pl.concat([done, FORECAST_BACKTEST.frame(rows)])
    return done
