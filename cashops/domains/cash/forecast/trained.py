"""What the models are asked, and how their stored answers become monthly figures. Training itself is elsewhere."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated

import polars as pl
from pydantic import BaseModel

from cashops.core.files import digest
from cashops.domains.cash.calendar import month_end
from cashops.domains.cash.forecast import tables
from cashops.domains.cash.forecast.history import History, Series, cents, figure
from cashops.domains.cash.forecast.tables import FORECAST_MODEL, FORECAST_SERIES, REGULAR_FLOWS
from cashops.domains.cash.statement.boundary import Boundary
from cashops.domains.cash.statement.tables import BOUNDARY
from cashops.domains.cash.step_inputs import BusinessCalendar, ForecastSettings, Trainings

# Change this with any change to how models are trained, so that stored results are not taken for current ones.
RECIPE = 5
ENSEMBLE, BACKTEST = "ensemble", "backtest"

PREDICTIONS = pl.Schema(
    {
        # "weekly", "monthly", ENSEMBLE, BACKTEST, or a member of the ensemble.
        "model": pl.String,
        "parameter": pl.String,
        "direction": pl.String,
        "origin": pl.Date,
        "period": pl.Date,
        "amount": pl.Float64,
        "weight": pl.Float64,
        # A backtest keeps what it was compared with, since the rules may have moved on by the time that it is read.
        "actual": pl.Float64,
        "baseline": pl.Float64,
    }
)
# As a run reads them: every stored training, with its key and its place from oldest to newest.
TRAININGS = pl.Schema(
    {**PREDICTIONS, "trained_through": pl.Date(), "note": pl.String(), "key": pl.String(), "order": pl.Int64()}
)


class Options(BaseModel):
    """Published with the forecast, so that training reads a version and never the rules."""

    calendar: str
    extra_holidays: tuple[date, ...]
    chronos: str
    backtest_months: int


@dataclass(frozen=True)
class Task:
    """For the weekly or monthly model. Every period is present, since AutoGluon would not fill a gap with zero."""

    model: str
    steps: int
    histories: dict[Series, list[tuple[date, float]]]


@dataclass(frozen=True)
class Questions:
    """Everything that one training depends on."""

    history: History
    tasks: list[Task]
    ensemble: list[Series]
    steps: int
    options: Options

    @classmethod
    def of(
        cls, forecast_series: pl.DataFrame, regular_flows: pl.DataFrame, edge: Boundary, options: Options
    ) -> "Questions | None":
        history = History.of(regular_flows, edge)
        tasks = _tasks(forecast_series, history, edge)
        ensemble = sorted(forecast_series.filter("is_ensemble").select("parameter", "direction").rows())
        if not (tasks or ensemble):
            return None
        return cls(history, tasks, ensemble, history.months_to_cover(edge.horizon[-1]), options)

    @property
    def key(self) -> str:
        amounts = [(series, digest(self.history.by_day[series].tobytes())) for series in self.ensemble]
        return digest(RECIPE, self.tasks, amounts, self.history.months, self.steps, self.options.model_dump_json())


def _tasks(forecast_series: pl.DataFrame, history: History, edge: Boundary) -> list[Task]:
    found = []
    weekly, monthly = forecast_series.filter(pl.col("weekly_months") > 0), forecast_series.filter("is_monthly")
    for model, rows in (("weekly", weekly), ("monthly", monthly)):
        if rows.is_empty():
            continue
        totals = history.by_week() if model == "weekly" else history.by_month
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


def forecast_model(
    forecast_series: Annotated[pl.DataFrame, FORECAST_SERIES],
    regular_flows: Annotated[pl.DataFrame, REGULAR_FLOWS],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
    trainings: Trainings,
    calendar: BusinessCalendar,
    forecast_settings: ForecastSettings,
) -> pl.DataFrame:
    """A rule edit does not wait for training: until it is done, the newest one that saw no later data stands in."""
    edge = Boundary.of(boundary)
    options = Options(
        calendar=calendar.code,
        extra_holidays=calendar.extra_holidays,
        chronos=forecast_settings.chronos,
        backtest_months=forecast_settings.backtest_months,
    )
    row: dict[str, object] = {"is_current": True, "question": options.model_dump_json()}
    if questions := Questions.of(forecast_series, regular_flows, edge, options):
        wanted = questions.key
        usable = trainings.filter(pl.col("trained_through") <= edge.trained_through).sort("trained_through", "order")
        used = wanted if wanted in usable["key"] else usable["key"].last()
        note = usable.filter(pl.col("key").eq_missing(used))["note"].first()
        row |= {"wanted": wanted, "used": used, "is_current": wanted == used, "note": note}
    return tables.FORECAST_MODEL.frame([row])


def in_use(series: pl.DataFrame, forecast_model: pl.DataFrame, trainings: pl.DataFrame) -> pl.DataFrame:
    """The rows for these series of the training that is used."""
    used = trainings.join(forecast_model.select("used", "is_current"), left_on="key", right_on="used")
    return used.join(series, on=["parameter", "direction"]).sort("parameter", "direction", "origin", "period")


def _answers(model: str, series: pl.DataFrame, forecast_model: pl.DataFrame, trainings: pl.DataFrame) -> pl.DataFrame:
    name = model if model == ENSEMBLE else f"{model}_autogluon"
    method = pl.when("is_current").then(pl.lit(name)).otherwise(pl.lit(f"{name} (earlier training)"))
    used = in_use(series, forecast_model, trainings).filter(model=model)
    return used.select("parameter", "direction", "period", "amount", "weekly_months", method.alias("method"))


def forecast_weekly(
    forecast_series: Annotated[pl.DataFrame, FORECAST_SERIES],
    forecast_model: Annotated[pl.DataFrame, FORECAST_MODEL],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
    trainings: Trainings,
) -> pl.DataFrame:
    """Each day gets a seventh of its week. A month is covered only if all its days are."""
    horizon = Boundary.of(boundary).horizon
    days: dict[tuple[Series, date, str], list[float]] = defaultdict(list)
    answers = _answers("weekly", forecast_series, forecast_model, trainings)
    for parameter, direction, week, amount, months, method in answers.iter_rows():
        for offset in range(7):
            if (month := (week + timedelta(offset)).replace(day=1)) in horizon[:months]:
                days[(parameter, direction), month, method].append(amount / 7)
    return tables.FORECAST_WEEKLY.frame(
        [
            figure(month, series, sum(amounts), method)
            for (series, month, method), amounts in days.items()
            if len(amounts) == month_end(month).day
        ]
    )


def _by_month(answers: pl.DataFrame, boundary: pl.DataFrame) -> list[dict[str, object]]:
    horizon = Boundary.of(boundary).horizon
    return [
        figure(month, (parameter, direction), amount, method)
        for parameter, direction, month, amount, _, method in answers.iter_rows()
        if month in horizon
    ]


def forecast_monthly(
    forecast_series: Annotated[pl.DataFrame, FORECAST_SERIES],
    forecast_model: Annotated[pl.DataFrame, FORECAST_MODEL],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
    trainings: Trainings,
) -> pl.DataFrame:
    answers = _answers("monthly", forecast_series.filter("is_monthly"), forecast_model, trainings)
    return tables.FORECAST_MONTHLY.frame(_by_month(answers, boundary))


def forecast_ensemble(
    forecast_series: Annotated[pl.DataFrame, FORECAST_SERIES],
    forecast_model: Annotated[pl.DataFrame, FORECAST_MODEL],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
    trainings: Trainings,
) -> pl.DataFrame:
    answers = _answers(ENSEMBLE, forecast_series.filter("is_ensemble"), forecast_model, trainings)
    return tables.FORECAST_ENSEMBLE.frame(_by_month(answers, boundary))


def forecast_members(
    forecast_series: Annotated[pl.DataFrame, FORECAST_SERIES],
    forecast_model: Annotated[pl.DataFrame, FORECAST_MODEL],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
    short_predictions: Annotated[pl.DataFrame, tables.SHORT_PREDICTIONS],
    trainings: Trainings,
) -> pl.DataFrame:
    horizon = Boundary.of(boundary).horizon
    used = in_use(forecast_series.filter("is_ensemble"), forecast_model, trainings)
    said = pl.concat([used.select(PREDICTIONS.names()), short_predictions]).drop_nulls("weight")
    return tables.FORECAST_MEMBERS.frame(
        [
            row | {"month": row["period"], "member": row["model"], "amount": cents(row["amount"])}
            for row in said.iter_rows(named=True)
            if row["period"] in horizon
        ]
    )
