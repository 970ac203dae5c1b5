"""Public cash flows, as (day, series, amount). `CASHOPS_BENCH_DATA` names the folder that holds them."""

import os
import sys
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl


def public_data():
    folder = os.environ.get("CASHOPS_BENCH_DATA")
    if not folder or not Path(folder).is_dir():
        sys.exit("Set CASHOPS_BENCH_DATA to the folder of public data that docs/accuracy.md describes.")
    return Path(folder)


def _largest(flows, skip, count):
    """Of the series that moved in every year."""
    years = flows["day"].dt.year().n_unique()
    sizes = flows.group_by("series").agg(size=pl.col("amount").abs().sum(), years=pl.col("day").dt.year().n_unique())
    chosen = sizes.filter(years=years).sort("size", "series", descending=True).slice(skip, count)
    return flows.join(chosen, on="series", how="semi").group_by("day", "series").agg(pl.sum("amount")).sort(pl.all())


def treasury(skip, count):
    files = sorted(public_data().glob("cash/treasury/flows_*"))
    rows = pl.concat(pl.read_csv(path, try_parse_dates=True) for path in files)
    rows = rows.filter(
        pl.col("date").is_between(date(2005, 7, 1), date(2012, 12, 31)),
        ~pl.col("category").str.contains("Public Debt|derived|Unclassified"),
        is_transfer=0,
    )
    amount = pl.col("amount_musd") * pl.when(direction="deposit").then(1).otherwise(-1)
    return _largest(
        rows.select(day="date", series=pl.format("{} {}", "direction", "category"), amount=amount), skip, count
    )


def school_lines():
    """By object account, over the months whose registers are whole."""
    files = sorted(public_data().glob("cash/school_checks/troy_sd_lines_*"))
    rows = pl.concat(pl.read_csv(path, infer_schema=False) for path in files).select(
        day=pl.col("issue_date").str.to_date(),
        series="account",
        amount=-pl.col("amount").cast(pl.Decimal(18, 2)),
        counterparty="vendor_name",
    )
    return rows.filter(pl.col("day").is_between(date(2022, 6, 1), date(2026, 1, 31)))


def school():
    return _largest(school_lines(), 0, 20)


def nn5():
    """A row for each cash machine, and a column for each week."""
    rows = pl.read_csv(public_data() / "cash/nn5/nn5_weekly.csv").sort("series", "week")
    return rows["value"].to_numpy().reshape(rows["series"].n_unique(), -1)


def synthetic(count, last):
    """Five years of daily flows, each with its own season, weekday and noise."""
    chance = np.random.default_rng(1)
    days = pl.date_range(last.replace(year=last.year - 5), last, closed="right", eager=True)
    days = days.filter(days.dt.weekday() < 6)
    frames = []
    for number in range(count):
        season = 1 + 0.3 * np.sin(days.dt.ordinal_day().to_numpy() / 58 + number)
        weekday = 1 + 2 * (days.dt.weekday().to_numpy() == number % 5 + 1)
        amounts = (-1) ** number * season * weekday * chance.gamma(4, 250, len(days))
        frames.append(pl.DataFrame({"day": days, "series": f"Line {number}", "amount": amounts.round(2)}))
    return pl.concat(frames)
