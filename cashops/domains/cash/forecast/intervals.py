"""80% intervals for a series, from the errors of its backtests."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated

import numpy as np
import polars as pl

from cashops.domains.cash.columns import SERIES
from cashops.domains.cash.forecast.history import Series, cents, sign_of
from cashops.domains.cash.forecast.tables import (
    FORECAST_BACKTEST,
    FORECAST_BILLED,
    FORECAST_CHOSEN,
    FORECAST_SERIES,
    FORECAST_WHOLE_MONTHS,
)
from cashops.domains.cash.recurring import dues
from cashops.domains.cash.recurring.tables import RECURRING_DUES
from cashops.domains.cash.rules.tables import ADJUSTMENTS
from cashops.domains.cash.statement.boundary import Boundary
from cashops.domains.cash.statement.tables import BOUNDARY

COVERAGE = 0.8
RECURRING = "recurring payments"
FEWEST_MONTHS = 3
# Errors grow with the horizon at most as a random walk's do. Until horizons have been seen, by half as much.
MOST_GROWTH = 0.5
# A size measured on a few months is uncertain itself, which widens the interval as this many months would.
DOUBT_MONTHS = 3
# Lumpy lines' likeliest months add up to too little, so cash's interval leans by this share of the mean error.
LEAN = 0.5


@dataclass(frozen=True)
class Spread:
    # Errors go as the horizon to this power.
    growth: float
    # For each series: its usual month, and an interval's half-width one month ahead as a share (see `calibrate`).
    sizes: dict[Series, tuple[float, float]]

    def around(self, series: Series, horizon: int, amount: float) -> dict[str, Decimal]:
        if series not in self.sizes:
            return {}
        level, share = self.sizes[series]
        width, sign = share * horizon**self.growth * (abs(amount) + level) / 2, sign_of(series)
        # An inflow does not turn into an outflow.
        ends = [sign * max(sign * amount + side * width, min(sign * amount, 0)) for side in (-1, 1)]
        return {"low": cents(min(ends)), "high": cents(max(ends))}


def growth_of(errors: pl.DataFrame) -> float:
    """`errors` has a `horizon` and a `size`, on a common scale."""
    by_horizon = errors.group_by("horizon").agg(pl.mean("size"), pl.len()).filter(pl.col("size") > 0).sort("horizon")
    if by_horizon.height < 4:
        return MOST_GROWTH / 2
    horizons, sizes, counts = (column.to_numpy() for column in by_horizon)
    return float(np.clip(np.polyfit(np.log(horizons), np.log(sizes), 1, w=np.sqrt(counts))[0], 0, MOST_GROWTH))


def calibrate(backtest: pl.DataFrame) -> Spread:
    """Each series sets its own scale, and all together set the shape and the growth, which need more evidence.

    An error is measured against the mean of the figure and the series' usual month, so that a large month gets a wide
    interval and an idle one still gets some.
    """
    amount, actual = pl.col("amount").cast(pl.Float64), pl.col("actual").cast(pl.Float64)
    errors = (
        backtest.with_columns(level=actual.abs().mean().over(SERIES), months=pl.n_unique("month").over(SERIES))
        .filter(pl.col("months") >= FEWEST_MONTHS)
        .with_columns(error=(2 * (actual - amount).abs() / (amount.abs() + pl.col("level"))).fill_nan(0))
    )
    # A series that has never been wrong says nothing of the others.
    size = (pl.col("error") / pl.mean("error").over(SERIES)).fill_nan(None).alias("size")
    growth = growth_of(errors.with_columns(size).drop_nulls("size"))
    errors = errors.with_columns(pl.col("error") / pl.col("horizon") ** growth).with_columns(size)
    reach = errors["size"].quantile(COVERAGE, "higher") or 0
    share = reach * pl.mean("error") * (1 + DOUBT_MONTHS / pl.first("months"))
    sizes = errors.group_by(SERIES).agg(pl.first("level"), share)
    return Spread(growth, {(parameter, direction): tuple(rest) for parameter, direction, *rest in sizes.iter_rows()})


def horizon_of(month: date, origin: date) -> int:
    return (month.year - origin.year) * 12 + month.month - origin.month + 1


def forecast_whole_months(
    forecast_chosen: Annotated[pl.DataFrame, FORECAST_CHOSEN],
    forecast_billed: Annotated[pl.DataFrame, FORECAST_BILLED],
    forecast_series: Annotated[pl.DataFrame, FORECAST_SERIES],
    recurring_dues: Annotated[pl.DataFrame, RECURRING_DUES],
    adjustments: Annotated[pl.DataFrame, ADJUSTMENTS],
    forecast_backtest: Annotated[pl.DataFrame, FORECAST_BACKTEST],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
) -> pl.DataFrame:
    """A person's figure is taken to be as uncertain as the model's. What is scheduled or recurs is taken as certain."""
    trained_through = Boundary.of(boundary).trained_through
    spread = calibrate(forecast_backtest)
    own = adjustments.select("month", *SERIES, adjusted="amount", adjustment_reason="reason")
    by_month = forecast_billed.group_by("parameter", month=pl.col("cash_date").dt.month_start())
    billed = by_month.agg(pl.sum("expected", "replaced")).with_columns(direction=pl.lit("inflow"))
    chosen = forecast_chosen.join(own, on=["month", *SERIES], how="left").join(
        billed, on=["month", *SERIES], how="left"
    )
    recurring, rows = dues.by_month(recurring_dues, "due_date"), []
    only_recurring = forecast_series.filter(pl.col("first_month").is_null()).join(recurring_dues, on=SERIES, how="semi")
    unmodelled = set(only_recurring.select(SERIES).rows())
    for row in chosen.iter_rows(named=True):
        series = row["parameter"], row["direction"]
        if row["expected"] or row["replaced"]:
            row["amount"] += row["expected"] - row["replaced"]
            row["forecast_method"] += " and open bills"
        if due := recurring[series, row["month"]]:
            row |= {name: row[name] + due for name in ("amount", "baseline_amount")}
            row["forecast_method"] += f" and {RECURRING}"
        row["forecast_method"] = RECURRING if series in unmodelled else row["forecast_method"]
        row["model_amount"] = row["amount"]
        is_certain = row["forecast_method"] in ("schedule", "planned_override", "none", RECURRING)
        if row["adjusted"] is not None:
            row |= {"amount": row["adjusted"], "forecast_method": "adjusted"}
        if is_certain:
            row |= {"low": row["amount"], "high": row["amount"]}
        elif trained_through:
            horizon = horizon_of(row["month"], trained_through) - 1
            row |= {end: due + at for end, at in spread.around(series, horizon, float(row["amount"] - due)).items()}
        rows.append(row)
    return FORECAST_WHOLE_MONTHS.frame(rows)
