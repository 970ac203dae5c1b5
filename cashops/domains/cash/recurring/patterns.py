"""Finds the rule by which a payee's latest payments fell due, such as "the 1st or the business day after"."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from itertools import pairwise, product
from statistics import median

from cashops.domains.cash.calendar import Calendar, Roll, add_months, month_end, months_between
from cashops.domains.cash.forecast.rhythm import WEEKDAYS, ordinal

LATEST, LAST_DAY = 8, 31
# Where no weekend or holiday has told, the first wins.
ROLLS: tuple[Roll, ...] = ("next", "previous", "stay")
_WEEKS = {1: "week", 2: "other week", 4: "four weeks"}
_MONTHS = {1: "month", 2: "other month", 3: "quarter", 6: "six months", 12: "year"}
MONTH_DAYS = 365.25 / 12


@dataclass(frozen=True)
class Pattern:
    """Every so many weeks from a day, or else on some days of every so many months from that day's."""

    anchor: date
    roll: Roll
    weeks: int = 0
    months: int = 0
    days: tuple[int, ...] = ()

    @property
    def interval(self) -> float:
        return 7 * self.weeks or self.months * MONTH_DAYS / len(self.days)

    @property
    def slack(self) -> int:
        """By how many days a payment may miss its own, and still be on time."""
        return min(round(self.interval / 6), 10)

    @property
    def words(self) -> str:
        if self.weeks:
            return f"Every {_WEEKS[self.weeks]} on {WEEKDAYS[self.anchor.weekday()]}"
        days = " and ".join("last day" if day == LAST_DAY else ordinal(day) for day in self.days)
        return f"Every {_MONTHS[self.months]} on the {days}"

    def due_dates(self, calendar: Calendar, first: date, last: date) -> list[date]:
        """Those between the two days, and at least one beyond each."""
        if step := 7 * self.weeks:
            numbers = range((first - self.anchor).days // step - 1, (last - self.anchor).days // step + 3)
            plain = [self.anchor + timedelta(step * number) for number in numbers]
        else:
            span = months_between(add_months(first, -self.months), add_months(last, self.months))
            ends = [month_end(month) for month in span if (month.month - self.anchor.month) % self.months == 0]
            plain = [end.replace(day=min(day, end.day)) for end in ends for day in self.days]
        return sorted({_rolled(calendar, day, self.roll) for day in plain})


_rolled = lru_cache(maxsize=32768)(Calendar.roll)


def nearest(due_dates: Sequence[date], day: date) -> date:
    place = bisect(due_dates, day)
    return min(due_dates[max(place - 1, 0) : place + 1], key=lambda due: abs(due - day))


def _days_of_month(paid: Sequence[date]) -> list[int]:
    """Those that the payments could have been moved from."""
    near = {(day + timedelta(shift)).day for day in paid[-3:] for shift in range(-2, 3)}
    seen = [LAST_DAY if day == month_end(day) else day.day for day in paid]
    return sorted(near | set(seen), key=lambda day: (-seen.count(day), day))[:6]


def _candidates(paid: Sequence[date]) -> Iterator[Pattern]:
    gap = median((later - earlier).days for earlier, later in pairwise(paid))
    for months, roll in product(_MONTHS, ROLLS):
        if 0.8 < gap / (months * MONTH_DAYS) < 1.2:
            # A payment may have been moved into the month beside its own.
            anchors = {paid[-1].replace(day=1), *((paid[-1] + timedelta(n)).replace(day=1) for n in (-4, 4))}
            for anchor, day in product(sorted(anchors)[: 1 if months == 1 else None], _days_of_month(paid)):
                yield Pattern(anchor, roll, months=months, days=(day,))
    for weeks, roll, anchor in product(_WEEKS, ROLLS, paid[-3:]):
        if 0.8 < gap / (7 * weeks) < 1.2:
            yield Pattern(anchor, roll, weeks=weeks)
    if 12 <= gap <= 18:
        for roll, one, other in product(ROLLS, _days_of_month(paid[::2])[:4], _days_of_month(paid[1::2])[:4]):
            if one != other:
                yield Pattern(paid[-1], roll, months=1, days=tuple(sorted((one, other))))


def find(days_paid: Sequence[date], calendar: Calendar) -> Pattern | None:
    """Of the latest payments, three in four must be on time, each for a day of its own.

    Two are enough only if they are a quarter apart to the day.
    """
    paid, best, least = days_paid[-LATEST:], None, float("inf")
    for pattern in _candidates(paid):
        due_dates = pattern.due_dates(calendar, paid[0], paid[-1])
        misses = [(abs(due - day).days, due) for day in paid for due in [nearest(due_dates, day)]]
        met = len({due for days, due in misses if days <= pattern.slack})
        error = sum(min(days, 2 * pattern.slack) for days, _ in misses)
        fewest = 2 if pattern.months == 3 and not error else 3
        # Under a month's payments are no evidence, however many they are.
        if met >= max(fewest, 0.75 * len(paid)) and met * pattern.interval > MONTH_DAYS + 10 and error < least:
            best, least = pattern, error
    return best
