"""Each series' past, as the branches of the forecast see it: complete months only."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property

import numpy as np
import polars as pl

from cashops.domains.cash.calendar import Calendar, add_months, month_end, months_between
from cashops.domains.cash.forecast.rhythm import Days, Floats, days_of
from cashops.domains.cash.statement.boundary import Boundary

Series = tuple[str, str]
LONGEST_HISTORY_MONTHS = 120
SIZE_MONTHS, MOST_GROWN = 6, 3


def sign_of(series: Series) -> int:
    """Models see every series as positive."""
    return -1 if series[1] == "outflow" else 1


@dataclass(frozen=True)
class History:
    # Every month that may be learned from, whether or not a series moved in it.
    months: list[date]
    daily: pl.DataFrame
    # The last of the forecast, which may follow provisional months.
    last_ahead: date = date.min

    @classmethod
    def of(cls, regular_flows: pl.DataFrame, boundary: Boundary) -> "History":
        if not (boundary.first_month and boundary.trained_through):
            return cls([], regular_flows.clear())
        first = max(boundary.first_month, add_months(boundary.trained_through, 1 - LONGEST_HISTORY_MONTHS))
        within = pl.col("cash_date").is_between(first, month_end(boundary.trained_through))
        return cls(months_between(first, boundary.trained_through), regular_flows.filter(within), boundary.horizon[-1])

    def before(self, origin: date) -> "History":
        """All that a forecast of `origin` and later could have known."""
        months = [month for month in self.months if month < origin]
        return History(months, self.daily.filter(pl.col("cash_date") < origin), self.last_ahead)

    def origins(self, months_back: int) -> list[date]:
        """The first months of the backtests: the last three, and every third before them."""
        # With under a year behind it the baseline is only an average, which says little of a longer history's forecast.
        least = 12 if len(self.months) >= 18 else 3
        backs = [back for back in range(months_back, 0, -1) if back <= 3 or back % 3 == 0]
        return [self.months[-back] for back in backs if len(self.months) - back >= least]

    def days(self, calendar: Calendar) -> Days:
        return days_of(calendar, self.months[0], self.last_ahead)

    @cached_property
    def by_day(self) -> dict[Series, Floats]:
        """Positive, and from the first day of the history."""
        found: dict[Series, Floats] = defaultdict(lambda: np.zeros((self.next_day - self.months[0]).days))
        placed = self.daily.with_columns(place=(pl.col("cash_date") - self.months[0]).dt.total_days())
        for (parameter, direction), rows in placed.group_by("parameter", "direction"):
            series = parameter, direction
            found[series][rows["place"].to_numpy()] = sign_of(series) * rows["amount"].cast(pl.Float64).to_numpy()
        return found

    @property
    def next_day(self) -> date:
        return add_months(self.months[-1], 1)

    def _totals(self, period: pl.Expr) -> dict[Series, dict[date, Decimal]]:
        totals: dict[Series, dict[date, Decimal]] = defaultdict(dict)
        summed = self.daily.group_by("parameter", "direction", period.alias("period")).agg(pl.sum("amount"))
        for parameter, direction, start, amount in summed.iter_rows():
            totals[parameter, direction][start] = amount
        return totals

    @cached_property
    def by_month(self) -> dict[Series, dict[date, Decimal]]:
        return self._totals(pl.col("cash_date").dt.month_start())

    def in_todays_terms(self, error: pl.Expr, origins: pl.Series) -> pl.Expr:
        """A backtest's error, grown or shrunk as the money that moves in a month has since its `origin`."""
        moved = [sum(abs(float(own.get(month, 0))) for own in self.by_month.values()) for month in self.months]

        def usual(end: int) -> float:
            return float(np.mean(moved[:end][-SIZE_MONTHS:])) or 1.0

        ratios = {origin: usual(len(moved)) / usual(self.months.index(origin)) for origin in origins.unique()}
        grown = pl.col("origin").replace_strict(ratios, return_dtype=pl.Float64).clip(1 / MOST_GROWN, MOST_GROWN)
        return error.cast(pl.Float64) * grown

    def own_months(self, series: Series) -> list[date]:
        """From the first in which it moved."""
        first = min(self.by_month[series], default=date.max)
        return [month for month in self.months if month >= first]

    def by_week(self) -> dict[Series, dict[date, Decimal]]:
        """Weeks are counted back from the end of the history, so that the last one is whole."""
        if not self.months:
            return defaultdict(dict)
        days_into_week = (pl.col("cash_date") - self.next_day).dt.total_days() % 7
        return self._totals(pl.col("cash_date") - pl.duration(days=days_into_week))

    def weeks_since(self, month: date) -> list[date]:
        return [self.next_day - timedelta(weeks=back) for back in range((self.next_day - month).days // 7, 0, -1)]

    def weeks_to_cover(self, month: date) -> int:
        return -((self.next_day - add_months(month, 1)).days // 7)

    def months_to_cover(self, month: date) -> int:
        return len(months_between(self.next_day, month))


def cents(amount: Decimal | float) -> Decimal:
    return Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP) + 0  # adding zero drops the sign of -0.00


def figure(month: date, series: Series, amount: Decimal | float, method: str) -> dict[str, object]:
    """A row of a forecast table, rounded to the cent."""
    named = {"parameter": series[0], "direction": series[1]}
    return {"month": month, **named, "amount": cents(amount), "forecast_method": method}
