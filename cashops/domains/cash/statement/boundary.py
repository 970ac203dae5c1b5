"""The one place where `last_actual` is derived."""

from collections import Counter
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby
from statistics import median
from typing import Annotated

import polars as pl
from duckdb import DuckDBPyConnection

from cashops.domains.cash import sql
from cashops.domains.cash.calendar import Calendar, add_months, month_end
from cashops.domains.cash.statement.tables import BOUNDARY, ENTITY_LEDGERS
from cashops.domains.cash.step_inputs import BusinessCalendar, Currency
from cashops.engine.pipeline import AsOf

HORIZON, WEEKS = 12, 13
# After an empty month, fewer rows than this share of a usual month are taken for mistyped dates.
STRAY_SHARE = 0.1
# A first month is partial if it begins this much later than the others. A lone one must have so many days with rows.
LATE_START_DAYS, BUSY_DAYS = 4, 5


@dataclass(frozen=True)
class Boundary:
    as_of: date
    currency: str
    first_month: date | None = None
    data_from: date | None = None
    data_through: date | None = None
    last_actual: date | None = None
    is_provisional: bool = False
    trained_through: date | None = None

    @classmethod
    def of(cls, frame: pl.DataFrame) -> "Boundary":
        return cls(**frame.row(0, named=True))

    @cached_property
    def horizon(self) -> list[date]:
        return [add_months(self.last_actual, ahead) for ahead in range(1, HORIZON + 1)] if self.last_actual else []

    @property
    def open_month(self) -> date | None:
        """The month of the forecast in which the data ends."""
        month = self.data_through and self.data_through.replace(day=1)
        return month if month in self.horizon else None

    @cached_property
    def days_ahead(self) -> list[date]:
        """Thirteen weeks that end on Sundays. They follow the data, or a provisional month's end."""
        if not (self.last_actual and self.data_through):
            return []
        first = max(self.data_through, month_end(self.last_actual)) + timedelta(1)
        # A weekend is no week of its own.
        count = 7 * WEEKS - first.weekday() + (7 if first.weekday() >= 5 else 0)
        return [first + timedelta(n) for n in range(count) if first + timedelta(n) <= month_end(self.horizon[-1])]


def derive(
    rows_by_day: dict[date, int], as_of: date, calendar: Calendar, currency: str, whole_through: date | None = None
) -> Boundary:
    """`whole_through` is the last day of a ledger that is behind the others."""
    days = [day for day in rows_by_day if day <= as_of]
    if not days:
        return Boundary(as_of, currency)
    by_month: Counter[date] = Counter()
    for day in days:
        by_month[day.replace(day=1)] += rows_by_day[day]
    months = _without_strays(by_month)
    data_through = max(day for day in days if day <= month_end(months[-1]))
    data_from = _data_from(sorted(days))
    last_actual = max((month for month in months if month_end(month) < as_of), default=None)
    if last_actual is None:
        return Boundary(as_of, currency, months[0], data_from, data_through)
    whole_through = whole_through or data_through
    is_short = whole_through < calendar.roll(month_end(whole_through), "previous")
    trained_through = min(add_months(whole_through.replace(day=1), -is_short), last_actual)
    is_provisional = trained_through < last_actual
    return Boundary(
        as_of,
        currency,
        months[0],
        data_from,
        data_through,
        last_actual,
        is_provisional,
        trained_through if trained_through >= months[0] else None,
    )


def _data_from(days: list[date]) -> date:
    """An export of "the last 90 days" begins in the middle of a month. A ledger of monthly totals only seems to."""
    first, *others = (next(own).day for _, own in groupby(days, lambda day: day.replace(day=1)))
    usual = median(others) if others else 1 if len(days) >= BUSY_DAYS else first
    return days[0] if first >= usual + LATE_START_DAYS else days[0].replace(day=1)


def _without_strays(by_month: Counter[date]) -> list[date]:
    """A date can be mistyped into the ledger's future and still be in the past, when the ledger is an old one."""
    months = sorted(by_month)
    for index in range(1, len(months)):
        if months[index] > add_months(months[index - 1], 1):
            usual = median(by_month[month] for month in months[:index])
            if sum(by_month[month] for month in months[index:]) < STRAY_SHARE * usual:
                return months[:index]
    return months


def boundary(
    con: DuckDBPyConnection,
    entity_ledgers: Annotated[pl.DataFrame, ENTITY_LEDGERS],
    as_of: AsOf,
    calendar: BusinessCalendar,
    currency: Currency,
) -> pl.DataFrame:
    whole_through = min(entity_ledgers.filter("is_behind")["last_date"], default=None)
    rows_by_day = dict(con.execute(sql.read("activity")).fetchall())
    return BOUNDARY.frame([asdict(derive(rows_by_day, as_of, calendar, currency, whole_through))])
