"""How a series' money falls on the days of a month: by its calendar, and as it did in that month of earlier years.

The calendar knows that tax falls on the 15th. Only last April knows that in April nearly all of it does.
"""

from collections import defaultdict
from collections.abc import Callable
from datetime import date
from functools import cache

import numpy as np
import polars as pl

from cashops.domains.cash.calendar import Calendar, add_months
from cashops.domains.cash.columns import SERIES
from cashops.domains.cash.forecast import rhythm
from cashops.domains.cash.forecast.history import History, Series
from cashops.domains.cash.forecast.rhythm import Days, Floats, Rhythm

# The shares of a month's days, by the month's first.
Shape = Callable[[date], Floats]
YEARS, TESTED_MONTHS, HALFWAY_MONTHS = 3, 24, 4
# A fainter echo would only scatter cents over other days.
LEAST_WEIGHT = 0.2


def _shape(days: Days, learned: Rhythm, amounts: Floats, months: list[date]) -> Shape:
    @cache
    def usual(month: date) -> Floats:
        return days.spread(learned, month)

    @cache
    def departure(month: date) -> Floats:
        """From the calendar's shares, in a month that is past."""
        moved = np.maximum(amounts[days.within(month)], 0)
        return moved / moved.sum() - usual(month) if moved.any() else moved

    def echo(month: date) -> Floats:
        """The earlier years' departures, each on the same day of this month, or the next business day."""
        earlier = [each for years in range(1, YEARS + 1) if (each := add_months(month, -12 * years)) in months]
        working, found = days.business_days(month), np.zeros(len(usual(month)))
        for own in map(departure, earlier):
            np.add.at(found, working[np.searchsorted(working, np.arange(len(own))).clip(max=len(working) - 1)], own)
        return found / max(len(earlier), 1)

    # The echo counts for as much as it would have explained of the running total in recent months.
    tested, explained, size = months[12:][-TESTED_MONTHS:], 0.0, 0.0
    for month in tested:
        total = amounts[days.within(month)].sum()
        said, seen = total * echo(month).cumsum(), total * departure(month).cumsum()
        explained, size = explained + said @ seen, size + said @ said
    weight = np.clip(explained / size, 0, 1) * len(tested) / (len(tested) + HALFWAY_MONTHS) if size > 1e-6 else 0

    @cache
    def shares(month: date) -> Floats:
        found = np.maximum(usual(month) + weight * echo(month), 0).round(9) if weight > LEAST_WEIGHT else usual(month)
        shared: Floats = found / found.sum()
        return shared

    return shares


def of_series(
    history: History, forecast_calendars: pl.DataFrame, calendar: Calendar, horizon: list[date]
) -> Callable[[Series], Shape]:
    days = rhythm.days_of(calendar, (history.months or [add_months(horizon[0], -1)])[0], horizon[-1])
    learned: dict[Series, Rhythm] = defaultdict(dict)
    for parameter, direction, name, effect in forecast_calendars.select(*SERIES, "days", "effect").iter_rows():
        learned[parameter, direction][name] = effect

    @cache
    def shape(series: Series) -> Shape:
        months = history.own_months(series)
        return _shape(days, learned[series], history.by_day[series] if months else np.zeros(0), months)

    return shape
