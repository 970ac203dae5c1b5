"""How far the closing balance may be out, and the chance that it falls below a limit.

Series' errors offset each other and persist from month to month, so their intervals cannot be added. This works from
the backtests' errors in the net flow instead.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated

import numpy as np
import polars as pl

from cashops.domains.cash.calendar import month_end
from cashops.domains.cash.forecast import intervals
from cashops.domains.cash.forecast.history import History, Series, cents
from cashops.domains.cash.forecast.rhythm import Floats
from cashops.domains.cash.forecast.tables import FORECAST_BACKTEST, FORECAST_BEFORE_BILLS, REGULAR_FLOWS
from cashops.domains.cash.payables.tables import FORECAST_BILLS
from cashops.domains.cash.rules.tables import PARAMETERS
from cashops.domains.cash.statement.boundary import HORIZON, Boundary
from cashops.domains.cash.statement.tables import BOUNDARY, CASH_POSITION_MONTHLY, CASH_POSITION_RISK
from cashops.domains.cash.step_inputs import BusinessCalendar, MinimumBalance, MinimumDcoh
from cashops.domains.cash.weeks import spreading
from cashops.domains.cash.weeks.tables import FORECAST_TIMING

PATHS, SEED = 10_000, 1
# How alike one forecast's errors are from month to month, until backtests say, and how many months that guess is worth.
USUAL_PERSISTENCE, GUESS_MONTHS = 0.5, 24


def drift(backtest: pl.DataFrame, share_left: float) -> Floats | None:
    """Simulated errors of a balance: a row for each path, and a column for each month ahead.

    `backtest` has each figure's `error`, and `share_left` is how much of the first month is still to come.
    """
    months = backtest["month"].n_unique()
    if months < intervals.FEWEST_MONTHS:
        return None
    net = backtest.group_by("origin", "horizon", "month").agg(pl.sum("error"))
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
    usual_error = net.group_by("month").agg(pl.mean("error")).sort("month")["error"].to_numpy().mean()
    paths: Floats = np.concatenate([half, -half]) + intervals.LEAN * usual_error * (np.arange(HORIZON) + share_left)
    return paths


def _chances(name: str, paths: Floats, ends: Floats, flows: list[Floats], limits: Floats) -> dict[str, list[float]]:
    """The chance of being below a limit on some day of each month, and on some day up to its end.

    `paths` are the errors at the months' ends, `ends` the forecast there, and `flows` those of each month's days ahead.
    """
    below, before = [], np.zeros(len(paths))
    for errors, end, days, limit in zip(paths.T, ends, flows, limits, strict=True):
        days = days if len(days) else np.zeros(1)
        expected = (end - days.sum() + days.cumsum()).round(4)
        # A month's error builds up over its days, as a random walk's does.
        reached = np.sqrt(np.arange(1, len(days) + 1) / len(days))
        is_near = expected.min() + np.minimum(before, errors) < limit  # and most paths are not
        ways = expected + before[is_near, None] + np.outer((errors - before)[is_near], reached)
        is_near[is_near] = (ways < limit).any(axis=1)
        below.append(is_near)
        before = errors
    return {
        f"chance_below_{name}": np.mean(below, axis=1).tolist(),
        f"chance_below_{name}_by": np.logical_or.accumulate(below).mean(axis=1).tolist(),
    }


def _by_month(flows: Iterable[tuple[date, Series, Decimal]], edge: Boundary) -> list[Floats]:
    net: dict[date, Decimal] = defaultdict(Decimal)
    for day, _, amount in flows:
        net[day] += amount
    months = ([month + timedelta(n) for n in range(month_end(month).day)] for month in edge.horizon)
    return [np.array([float(net[day]) for day in days if day >= edge.days_ahead[0]]) for days in months]


def cash_position_risk(
    cash_position_monthly: Annotated[pl.DataFrame, CASH_POSITION_MONTHLY],
    before_bills: Annotated[pl.DataFrame, FORECAST_BEFORE_BILLS],
    bills: Annotated[pl.DataFrame, FORECAST_BILLS],
    forecast_timing: Annotated[pl.DataFrame, FORECAST_TIMING],
    forecast_backtest: Annotated[pl.DataFrame, FORECAST_BACKTEST],
    regular_flows: Annotated[pl.DataFrame, REGULAR_FLOWS],
    parameters: Annotated[pl.DataFrame, PARAMETERS],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
    calendar: BusinessCalendar,
    minimum_balance: MinimumBalance,
    minimum_dcoh: MinimumDcoh,
) -> pl.DataFrame:
    ahead = cash_position_monthly.filter(~pl.col("is_actual")).drop_nulls("closing_cash")
    # A move to investments changes the cash, and not the balance that includes them.
    investments = parameters.filter(section="investments")
    edge = Boundary.of(boundary)
    left = 1 - edge.data_through.day / month_end(edge.data_through).day if edge.open_month and edge.data_through else 1
    if ahead.is_empty() or forecast_backtest.is_empty():
        return CASH_POSITION_RISK.frame([])
    history, origins = History.of(regular_flows, edge), forecast_backtest["origin"]
    errors = forecast_backtest.with_columns(error=history.in_todays_terms(pl.col("actual") - pl.col("amount"), origins))
    cash, balance = drift(errors, left), drift(errors.join(investments, on="parameter", how="anti"), left)
    if cash is None:
        return CASH_POSITION_RISK.frame([])
    balance = np.zeros_like(cash) if balance is None else balance
    columns = ahead.select("month", "closing_cash", "closing_balance").to_dict(as_series=False)
    ends = {name: ahead[f"closing_{name}"].cast(pl.Float64).to_numpy() for name in ("cash", "balance")}
    for name, paths in (("cash", cash), ("balance", balance)):
        for end, share in (("low", (1 - intervals.COVERAGE) / 2), ("high", (1 + intervals.COVERAGE) / 2)):
            columns[f"{name}_{end}"] = list(map(cents, np.quantile(ends[name] + paths, share, axis=0)))
    if minimum_balance is not None or minimum_dcoh:
        span = edge.days_ahead[0], month_end(edge.horizon[-1])
        flows = spreading.with_bills(before_bills, bills, forecast_timing, *span, calendar)
    restricted = ahead["restricted_cash"].cast(pl.Float64).to_numpy()
    if minimum_balance is not None:
        limits = restricted + float(minimum_balance)
        columns |= _chances("minimum", cash, ends["cash"], _by_month(flows, edge), limits)
    if minimum_dcoh:
        invested = set(investments["parameter"])
        spent = _by_month((each for each in flows if each[1][0] not in invested), edge)
        limits = restricted + minimum_dcoh * ahead["daily_outflow"].cast(pl.Float64).fill_null(0).to_numpy()
        columns |= _chances("dcoh", balance, ends["balance"], spent, limits)
    return CASH_POSITION_RISK.frame(pl.DataFrame(columns).to_dicts())
