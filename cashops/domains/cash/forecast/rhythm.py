"""Learns on which days of the calendar a series moves, so that models need not."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from cashops.domains.cash.calendar import Calendar, add_months, month_end, months_between

Floats = NDArray[np.float64]
# What each mark adds to a day on which it falls, where an average day is about 1.
Rhythm = dict[str, float]
NO_RHYTHM: Rhythm = {"business days": 1.0}

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
LEVEL_DAYS = 91
HALF_LIFE_DAYS = 730
MOST_MARKS = 16
# A mark must explain this many times the noise, on a log scale of the days seen. Cash is too spiky for the usual 1.
PENALTY = 2.0
FEWEST_DAYS = 56
# A mark that accounts for less of the money would only scatter cents over other days.
LEAST_SHARE = 0.02
MOST_FREAK = 1.5


def ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number < 20 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _marked_days(calendar: Calendar, months: list[date]) -> dict[str, list[date]]:
    """Each kind of day on which money might tend to move, by its description."""
    marked: dict[str, list[date]] = defaultdict(list)
    for month in months:
        days = [month + timedelta(offset) for offset in range(month_end(month).day)]
        working = [day for day in days if calendar.is_business_day(day)]
        marked["business days"] += working
        marked["weekends and holidays"] += sorted(set(days) - set(working))
        for place in range(1, min(len(working), 5) + 1):
            marked[f"the {ordinal(place)} business day"].append(working[place - 1])
            marked[f"the {ordinal(place) + ' ' if place > 1 else ''}last business day"].append(working[-place])
        for day in days:
            name, weekday = "the last day" if day == days[-1] else f"the {ordinal(day.day)}", WEEKDAYS[day.weekday()]
            before, after = calendar.roll(day, "previous"), calendar.roll(day, "next")
            fortnight = f"every other {weekday} ({'odd' if (day.toordinal() - 1) // 7 % 2 else 'even'} weeks)"
            for label in {name, f"the {ordinal(day.day)}"} - {"the 31st"}:
                marked[label].append(day)
                marked[f"{label} or the business day before"].append(before)
                marked[f"{label} or the business day after"].append(after)
            marked[f"{weekday}s"].append(day)
            if day.weekday() >= 5:
                continue
            marked[fortnight].append(day)
            if day in working:
                marked[f"{weekday}s but not holidays"].append(day)
            else:
                marked["the day after a holiday"].append(after)
                marked["the day before a holiday"].append(before)
            for side, rolled in (("before", before), ("after", after)):
                marked[f"{weekday}s or the business day {side}"].append(rolled)
                marked[f"{fortnight} or the business day {side}"].append(rolled)
            if day.day <= 28:
                marked[f"the {ordinal((day.day + 6) // 7)} {weekday}"].append(before)
    return marked


@dataclass(frozen=True)
class Days:
    """Whole months of days, and how many times each mark falls on each."""

    first: date
    names: list[str]
    marks: Floats
    # The index of each month's first day, and of the day after the last.
    month_starts: NDArray[np.int64]

    def shares(self, rhythm: Rhythm, days: slice = slice(None)) -> Floats:
        """How money is spread over the days. Only the proportions mean anything."""
        columns = [self.names.index(name) for name in rhythm]
        shares: Floats = np.maximum(self.marks[days, columns] @ np.array(list(rhythm.values())), 0)
        return shares

    def within(self, month: date) -> slice:
        return slice((month - self.first).days, (add_months(month, 1) - self.first).days)

    def business_days(self, month: date) -> NDArray[np.int64]:
        """Their places in the month."""
        return np.flatnonzero(self.spread(NO_RHYTHM, month))

    def spread(self, rhythm: Rhythm, month: date) -> Floats:
        """A month's days' shares of it. If it has none of the rhythm's days, its business days stand in."""
        days = self.within(month)
        choices = self.shares(rhythm, days), self.shares(NO_RHYTHM, days), np.ones(days.stop - days.start)
        weights = next(each for each in choices if each.any())
        shares: Floats = weights / weights.sum()
        return shares

    def by_month(self, daily: Floats) -> Floats:
        """Sums along the last axis, which may stop short at the end of any month."""
        return np.add.reduceat(daily, self.month_starts[self.month_starts < daily.shape[-1]], axis=-1)


@lru_cache(maxsize=4)
def days_of(calendar: Calendar, first_month: date, last_month: date) -> Days:
    # A day rolls into the span from the months beside it.
    marked = _marked_days(calendar, months_between(add_months(first_month, -1), add_months(last_month, 1)))
    starts = [(month - first_month).days for month in months_between(first_month, add_months(last_month, 1))]
    names = sorted(marked, key=lambda name: (name != "business days", name != "weekends and holidays", len(name), name))
    marks = np.zeros((starts[-1], len(names)))
    for column, name in enumerate(names):
        places = np.array([(day - first_month).days for day in marked[name]], dtype=np.int64)
        np.add.at(marks[:, column], places[(places >= 0) & (places < len(marks))], 1)
    return Days(first_month, names, marks, np.array(starts))


def running_level(values: Floats, width: int) -> Floats:
    """A centred, tapered mean of the sizes."""
    window, size = np.bartlett(2 * width + 1), np.abs(values)
    level: Floats = np.convolve(size, window)[width:-width] / np.convolve(np.ones(len(size)), window)[width:-width]
    return level


def tamed(values: Floats, year: int) -> Floats:
    """Under a year has no season to put one freak day or month down to, so that is cut to not far above the next."""
    return np.minimum(values, MOST_FREAK * np.sort(values)[-2]) if 1 < len(values) < year else values


def learn(days: Days, amounts: Floats, start: int) -> Rhythm:
    """`amounts` are positive, and run from the first of the days. The series begins on day `start`.

    Each day's share of the running level is regressed on the marks, which are added one by one while they pay.
    """
    own, marks = tamed(amounts[start:], 365), days.marks[start : len(amounts)]
    level = running_level(own, LEVEL_DAYS) if own.any() else own
    if np.count_nonzero(level) < FEWEST_DAYS:
        return NO_RHYTHM
    weight = (level > 0) * 0.5 ** (np.arange(len(own))[::-1] / HALF_LIFE_DAYS)
    design = marks * np.sqrt(weight)[:, None]
    target = np.divide(own, level, out=np.zeros(len(own)), where=level > 0) * np.sqrt(weight)
    chosen = _worthwhile(design, target, seen=float(weight.sum() ** 2 / (weight**2).sum()))
    effects = np.linalg.lstsq(design[:, chosen], target, rcond=None)[0]
    sizes = np.abs(effects) * marks[:, chosen].mean(axis=0)
    chosen = [mark for mark, size in zip(chosen, sizes, strict=True) if size >= LEAST_SHARE]
    effects = np.linalg.lstsq(design[:, chosen], target, rcond=None)[0]
    found = {days.names[mark]: round(float(effect), 9) for mark, effect in zip(chosen, effects, strict=True)}
    return {name: effect for name, effect in found.items() if effect} if days.shares(found).any() else NO_RHYTHM


def _worthwhile(design: Floats, target: Floats, seen: float) -> list[int]:
    """Forward selection, by a pivoted Cholesky factor. Business days and the others are always in."""
    sizes, fits, error = np.einsum("dm,dm->m", design, design), target @ design, float(target @ target)
    # What the chosen marks leave unexplained of each mark, and the factor's rows.
    left, rows, least_error = sizes, np.zeros((0, len(sizes))), error * 1e-9
    chosen: list[int] = []
    for step in range(MOST_MARKS):
        usable = left > 1e-8 * sizes
        gains = np.divide(fits**2, left, out=np.zeros(len(fits)), where=usable)
        # Of marks that explain the same, but for rounding, the first is the plainest.
        best = step if step < 2 else int(np.argmax(gains >= gains.max() * (1 - 1e-9)))
        if step >= 2 and (error <= least_error or gains[best] < error * (1 - seen ** (-PENALTY / seen))):
            break
        if usable[best]:
            chosen.append(best)
            days = np.flatnonzero(design[:, best])
            row = (design[days, best] @ design[days] - rows[:, best] @ rows) / np.sqrt(left[best])
            error, fits = error - gains[best], fits - row * fits[best] / np.sqrt(left[best])
            left, rows = left - row**2, np.vstack([rows, row])
    return chosen
