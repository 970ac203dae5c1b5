"""Each series' past, as the branches of the forecast see it: complete months only."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

import polars as pl

from cashops.cash.boundary import Boundary
from cashops.cash.calendar import add_months, month_end, months_between

Series = tuple[str, str]
LONGEST_HISTORY_MONTHS = 120


@dataclass(frozen=True)
class History:
    # Every month that may be learned from, whether or not a series moved in it.
    months: list[date]
    daily: pl.DataFrame

    @classmethod
    def of(cls, cashflow_daily: pl.DataFrame, boundary: Boundary) -> "History":
        if not (boundary.first_month and boundary.trained_through):
            return cls([], cashflow_daily.clear())
        first = max(boundary.first_month, add_months(boundary.trained_through, 1 - LONGEST_HISTORY_MONTHS))
        within = pl.col("cash_date").is_between(first, month_end(boundary.trained_through))
        return cls(months_between(first, boundary.trained_through), cashflow_daily.filter(within))

    @property
    def next_day(self) -> date:
        return add_months(self.months[-1], 1)

    def _totals(self, period: pl.Expr) -> dict[Series, dict[date, Decimal]]:
        totals: dict[Series, dict[date, Decimal]] = defaultdict(dict)
        summed = self.daily.group_by("parameter", "direction", period.alias("period")).agg(pl.sum("amount"))
        for parameter, direction, start, amount in summed.iter_rows():
            totals[parameter, direction][start] = amount
        return totals

    def by_month(self) -> dict[Series, dict[date, Decimal]]:
        return self._totals(pl.col("cash_date").dt.month_start())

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


def figure(month: date, series: Series, amount: Decimal | float, method: str) -> dict[str, object]:
    """A row of a forecast table, rounded to the cent."""
    cents = Decimal(amount).quantize(Decimal("0.01"), ROUND_HALF_UP)
    return {"month": month, "parameter": series[0], "direction": series[1], "amount": cents, "forecast_method": method}
