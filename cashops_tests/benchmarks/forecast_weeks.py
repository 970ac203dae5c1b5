"""The thirteen weeks against what happened, beside three plainer ways to forecast them."""

from datetime import timedelta

import numpy as np
import polars as pl

DAYS = 91
MEASURES = ("Weekly flow", "Week 1", "Week 4", "Week 13", "Lowest cash", "Its day")


def _by_day(flows, origin, ahead):
    """A row for each series, over the whole weeks before the origin and some days from it."""
    before = (origin - flows["day"].min()).days // 7 * 7
    placed = flows.select(
        row=pl.col("series").rank("dense") - 1,
        column=(pl.col("day") - origin).dt.total_days() + before,
        amount=pl.col("amount").cast(pl.Float64),
    ).filter(pl.col("column").is_between(0, before + ahead - 1))
    table = np.zeros((flows["series"].n_unique(), before + ahead))
    table[placed["row"], placed["column"]] = placed["amount"]
    return table[:, :before], table[:, before:]


def _errors(said, truth):
    ours, true = said.cumsum(), truth.cumsum()
    weekly = np.abs((said - truth).reshape(-1, 7).sum(axis=1)).mean()
    return weekly, *np.abs(ours - true)[[6, 27, 90]], abs(ours.min() - true.min()), abs(ours.argmin() - true.argmin())


def score(books, flows, origin, stock_autogluon, errors):
    """Adds each method's errors, and returns whether each day's balance fell within its interval."""
    past, ahead = _by_day(flows, origin, DAYS)
    net, truth = past.sum(axis=0), ahead.sum(axis=0)
    weekly = stock_autogluon(past.reshape(len(past), -1, 7).sum(axis=2), DAYS // 7, "W").sum(axis=0)
    working = np.array([(origin + timedelta(day)).weekday() < 5 for day in range(DAYS)]) / 5
    ours = np.array(
        books.column("select (inflows + outflows)::double from cash.cash_position_daily order by cash_date")
    )
    # The weeks end on a Sunday, so there may be a few days under 91. No method is scored on those.
    covered = np.arange(DAYS) < len(ours)
    compared = {
        "Default": np.resize(ours, DAYS),
        "Same week last year": net[-364 : DAYS - 364],
        "Recent average": net[-DAYS:].mean() * 7 * working,
        "Stock AutoGluon": weekly.repeat(7) * working,
    }
    for name, said in compared.items():
        errors[name].append(_errors(said * covered, truth * covered))
    ranges = books.rows("select cash_low::double, cash_high::double from cash.daily_cash_risk order by cash_date")
    return [low <= cash <= high for (low, high), cash in zip(ranges, truth.cumsum(), strict=False)]


def report(errors):
    means = {name: np.mean(found, axis=0) for name, found in errors.items()}
    best = np.min([each for name, each in means.items() if name != "Default"], axis=0)
    print(f"  {'Thirteen weeks, over the best other':<38}" + "".join(f"{name:>13}" for name in MEASURES))
    for name, each in means.items():
        ratios = (f"{error / least:13.2f}" if least else f"{'-':>13}" for error, least in zip(each, best, strict=True))
        print(f"    {name:<36}" + "".join(ratios), flush=True)
