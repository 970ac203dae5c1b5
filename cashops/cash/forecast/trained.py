"""What the models are asked, and how their stored answers become monthly figures. Training itself is elsewhere."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from cashops.cash.boundary import Boundary
from cashops.cash.calendar import month_end
from cashops.cash.forecast.history import History, Series, figure
from cashops.cash.tables.outlook import FORECAST_MODEL, FORECAST_MONTHLY, FORECAST_WEEKLY
from cashops.storage.files import digest

# Change this with any change to how models are trained, so that stored results are not taken for current ones.
RECIPE = 1

PREDICTIONS = pl.Schema(
    {
        "model": pl.String,
        "parameter": pl.String,
        "direction": pl.String,
        "period": pl.Date,
        "amount": pl.Float64,
        "trained_through": pl.Date,
    }
)
# As pinned: every stored training, with its key and its place from oldest to newest.
TRAININGS = pl.Schema({**PREDICTIONS, "key": pl.String(), "order": pl.Int64()})


@dataclass(frozen=True)
class Task:
    """One model's question. Every period is present, since AutoGluon would fill a gap with a neighbour, not zero."""

    model: str
    steps: int
    histories: dict[Series, list[tuple[date, float]]]


def tasks(forecast_series: pl.DataFrame, cashflow_daily: pl.DataFrame, edge: Boundary) -> list[Task]:
    history = History.of(cashflow_daily, edge)
    found = []
    weekly, monthly = forecast_series.filter(pl.col("weekly_months") > 0), forecast_series.filter("is_monthly")
    for model, rows in (("weekly", weekly), ("monthly", monthly)):
        if rows.is_empty():
            continue
        totals = history.by_week() if model == "weekly" else history.by_month()
        histories = {}
        for parameter, direction, first in rows.select("parameter", "direction", "first_month").sort(pl.all()).rows():
            periods = history.weeks_since(first) if model == "weekly" else [m for m in history.months if m >= first]
            amounts = totals[parameter, direction]
            histories[parameter, direction] = [(period, float(amounts.get(period, 0))) for period in periods]
        if model == "weekly":
            steps = history.weeks_to_cover(edge.horizon[rows["weekly_months"][0] - 1])
        else:
            steps = history.months_to_cover(edge.horizon[-1])
        found.append(Task(model, steps, histories))
    return found


def key_of(asked: list[Task]) -> str | None:
    return digest(RECIPE, asked) if asked else None


def forecast_model(
    forecast_series: pl.DataFrame, cashflow_daily: pl.DataFrame, boundary: pl.DataFrame, trainings: pl.DataFrame
) -> pl.DataFrame:
    """A rule edit does not wait for training: until it is done, the newest one that saw no later data stands in."""
    edge = Boundary.of(boundary)
    wanted = key_of(tasks(forecast_series, cashflow_daily, edge))
    used = None
    if wanted:
        usable = trainings.filter(pl.col("trained_through") <= edge.trained_through).sort("trained_through", "order")
        used = wanted if wanted in usable["key"] else usable["key"].last()
    return FORECAST_MODEL.frame([{"wanted": wanted, "used": used, "is_current": wanted == used}])


def _answers(model: str, series: pl.DataFrame, forecast_model: pl.DataFrame, trainings: pl.DataFrame) -> pl.DataFrame:
    used = trainings.join(forecast_model, left_on="key", right_on="used").filter(pl.col("model") == model)
    method = pl.lit(f"{model}_autogluon") + pl.when("is_current").then(pl.lit("")).otherwise(
        pl.lit(" (earlier training)")
    )
    columns = ("parameter", "direction", "period", "amount", "weekly_months", method.alias("method"))
    return used.join(series, on=["parameter", "direction"]).select(columns).sort("parameter", "direction", "period")


def forecast_weekly(
    forecast_series: pl.DataFrame, forecast_model: pl.DataFrame, boundary: pl.DataFrame, trainings: pl.DataFrame
) -> pl.DataFrame:
    """Each day gets a seventh of its week. A month is covered only if all its days are."""
    horizon = Boundary.of(boundary).horizon
    days: dict[tuple[Series, date, str], list[float]] = defaultdict(list)
    answers = _answers("weekly", forecast_series, forecast_model, trainings)
    for parameter, direction, week, amount, months, method in answers.iter_rows():
        for offset in range(7):
            if (month := (week + timedelta(offset)).replace(day=1)) in horizon[:months]:
                days[(parameter, direction), month, method].append(amount / 7)
    return FORECAST_WEEKLY.frame(
        [
            figure(month, series, sum(amounts), method)
            for (series, month, method), amounts in days.items()
            if len(amounts) == month_end(month).day
        ]
    )


def forecast_monthly(
    forecast_series: pl.DataFrame, forecast_model: pl.DataFrame, boundary: pl.DataFrame, trainings: pl.DataFrame
) -> pl.DataFrame:
    horizon = Boundary.of(boundary).horizon
    answers = _answers("monthly", forecast_series.filter("is_monthly"), forecast_model, trainings)
    return FORECAST_MONTHLY.frame(
        [
            figure(month, (parameter, direction), amount, method)
            for parameter, direction, month, amount, _, method in answers.iter_rows()
            if month in horizon
        ]
    )
