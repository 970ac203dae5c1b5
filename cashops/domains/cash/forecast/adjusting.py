"""Takes the calendar out of a monthly series, so that it can be forecast, and says how to put it back."""

from dataclasses import dataclass

import numpy as np

from cashops.domains.cash.forecast import rhythm, structural
from cashops.domains.cash.forecast.history import History, Series
from cashops.domains.cash.forecast.rhythm import Days, Floats

# A month with almost none of a series' days says almost nothing of its level, so it is not scaled up by more.
LEAST_FACTOR = 0.5
# The calendar was fitted to the same days that then vouch for it, so their evidence counts for half.
CALENDAR_EVIDENCE, CALENDAR_PRESUMED = 0.5, 0.5


@dataclass(frozen=True)
class Adjusted:
    """Positive figures, one for each period from the series' first."""

    # As if every period had had the same days.
    values: Floats
    # What a forecast of `values` is multiplied by, for each period to come.
    factors: Floats


def _without(raw: Floats, factors: Floats) -> Floats:
    level = rhythm.running_level(raw, 3) / np.maximum(rhythm.running_level(factors, 3), LEAST_FACTOR)
    return level + (raw - level * factors) / np.maximum(factors, LEAST_FACTOR)


def _belief(raw: Floats, factors: Floats, steps: int) -> float:
    """From 0 to 1, how surely months follow their days. A rent that fell on three Mondays is still paid monthly."""
    raw, factors = raw[-12 * structural.YEARS_READ :], factors[-12 * structural.YEARS_READ :]
    unit = float(np.abs(raw).mean()) or 1.0
    with_days, plain = (structural.fit(each, steps, 12, unit)[1] for each in (_without(raw, factors), raw))
    odds = CALENDAR_EVIDENCE * (with_days - np.log(np.maximum(factors, LEAST_FACTOR)).sum() - plain) + CALENDAR_PRESUMED
    return float((1 + np.tanh(odds / 2)) / 2)


def adjust(history: History, series: Series, days: Days, steps: int) -> Adjusted:
    count = len(history.months)
    first = count - len(history.own_months(series))
    amounts = history.by_day[series]
    factors = days.by_month(days.shares(rhythm.learn(days, amounts, days.month_starts[first])))
    factors /= factors[first:count].mean() or 1.0
    raw = days.by_month(amounts)[first:]
    factors = 1 + _belief(raw, factors[first:count], steps) * (factors - 1)
    return Adjusted(_without(raw, factors[first:count]), factors[count : count + steps])
