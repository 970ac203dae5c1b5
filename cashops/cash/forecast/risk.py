"""How far the closing balance may be out, and the chance that it falls below a limit.

Series' errors offset each other and persist from month to month, so their intervals cannot be added. This works from
the backtests' errors in the net flow instead.
"""

from decimal import Decimal

import numpy as np
import polars as pl

from cashops.cash.boundary import HORIZON, Boundary
from cashops.cash.calendar import month_end
from cashops.cash.forecast import intervals
from cashops.cash.forecast.history import cents
from cashops.cash.forecast.rhythm import Floats
from cashops.cash.tables.outlook import CASH_POSITION_RISK

PATHS, SEED = 10_000, 1
# How alike one forecast's errors are from month to month, until backtests say, and how many months that guess is worth.
USUAL_PERSISTENCE, GUESS_MONTHS = 0.5, 24


def drift(backtest: pl.DataFrame, share_left: float) -> Floats | None:
    """Simulated errors of a balance: a row for each path, and a column for each month ahead.

    `share_left` is how much of the first month is still to come.
    """
    months = backtest["month"].n_unique()
    if months < intervals.FEWEST_MONTHS:
        return None
    net = backtest.group_by("origin", "horizon").agg(error=(pl.col("actual") - pl.col("amount")).sum().cast(pl.Float64))
    net = net.sort("origin", "horizon")
    growth = intervals.growth_of(net.with_columns(size=pl.col("error").abs()))
    error = pl.col("error") / pl.col("horizon") ** growth
    sums = net.group_by("origin", maintain_order=True).agg(total=error.sum(), squares=(error**2).sum(), count=pl.len())
    total, squares, count = (sums[name].to_numpy().astype(np.float64) for name in ("total", "squares", "count"))
    variance, pairs = squares.sum() / count.sum(), (count * (count - 1)).sum()
    seen = np.clip((total**2 - squares).sum() / pairs / variance, 0, 1) if variance and pairs else USUAL_PERSISTENCE
    persistence = (months * seen + GUESS_MONTHS * USUAL_PERSISTENCE) / (months + GUESS_MONTHS)
    chance = np.random.default_rng(SEED)
    steps = np.sqrt(persistence) * chance.standard_normal((PATHS, 1))
    steps = steps + np.sqrt(1 - persistence) * chance.standard_normal((PATHS, HORIZON))
    # The variance is itself an estimate, from months that are far from independent. This gives Student's tails.
    freedom = max(months / 6, 3)
    scale = np.sqrt(variance * freedom / chance.chisquare(freedom, (PATHS, 1)))
    steps[:, 0] *= np.sqrt(share_left)
    half: Floats = np.cumsum(scale * steps * np.arange(1, HORIZON + 1) ** growth, axis=1)
    return np.concatenate([half, -half])


def _chances(name: str, paths: Floats, limits: Floats) -> dict[str, list[float]]:
    is_below = paths < limits
    ever = np.logical_or.accumulate(is_below, axis=1)
    return {
        f"chance_below_{name}": is_below.mean(axis=0).tolist(),
        f"chance_below_{name}_by": ever.mean(axis=0).tolist(),
    }


def cash_position_risk(
    cash_position_monthly: pl.DataFrame,
    forecast_backtest: pl.DataFrame,
    parameters: pl.DataFrame,
    boundary: pl.DataFrame,
    minimum_balance: Decimal | None,
    minimum_dcoh: int | None,
) -> pl.DataFrame:
    ahead = cash_position_monthly.filter(~pl.col("is_actual")).drop_nulls("closing_cash")
    # A move to investments changes the cash, and not the balance that includes them.
    investments = parameters.filter(section="investments")
    edge = Boundary.of(boundary)
    left = 1 - edge.data_through.day / month_end(edge.data_through).day if edge.open_month and edge.data_through else 1
    cash = drift(forecast_backtest, left)
    balance = drift(forecast_backtest.join(investments, on="parameter", how="anti"), left)
    if ahead.is_empty() or cash is None:
        return CASH_POSITION_RISK.frame([])
    cash = cash + ahead["closing_cash"].cast(pl.Float64).to_numpy()
    expected = ahead["closing_balance"].cast(pl.Float64).to_numpy()
    balance = expected + (np.zeros_like(cash) if balance is None else balance)
    columns = ahead.select("month", "closing_cash", "closing_balance").to_dict(as_series=False)
    for name, paths in (("cash", cash), ("balance", balance)):
        for end, share in (("low", (1 - intervals.COVERAGE) / 2), ("high", (1 + intervals.COVERAGE) / 2)):
            columns[f"{name}_{end}"] = list(map(cents, np.quantile(paths, share, axis=0)))
    if minimum_balance is not None:
        columns |= _chances("minimum", cash, np.full(HORIZON, float(minimum_balance)))
    if minimum_dcoh:
        columns |= _chances(
            "dcoh", balance, minimum_dcoh * ahead["daily_outflow"].cast(pl.Float64).fill_null(0).to_numpy()
        )
    return CASH_POSITION_RISK.frame(pl.DataFrame(columns).to_dicts())
