"""Finds which scheduled payments the ledger already has, so that each is expected once: not twice, and not never."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import combinations, groupby
from typing import Annotated

import polars as pl
from duckdb import DuckDBPyConnection

from cashops.domains.cash import sql
from cashops.domains.cash.columns import SERIES
from cashops.domains.cash.forecast import scheduled
from cashops.domains.cash.forecast.history import Series
from cashops.domains.cash.forecast.tables import FORECAST_SCHEDULES, FORECAST_SERIES, SCHEDULED_PAYMENTS
from cashops.domains.cash.statement.boundary import Boundary
from cashops.domains.cash.statement.tables import BOUNDARY
from cashops.domains.cash.step_inputs import BusinessCalendar

# The amount itself may be paid well off its day. Interest at a floating rate is only near it, and must be on time.
SAME_AMOUNT, DAYS_EARLY, DAYS_LATE = Decimal("0.005"), 7, 31
NEAR_AMOUNT, NEAR_DAYS = Decimal("0.15"), 3
# Beyond this many payments, some two would add up to any amount.
MOST_PARTS_TRIED = 30


@dataclass(frozen=True, eq=False)
class Item:
    day: date
    amount: Decimal


def _total(items: list[Item]) -> Decimal:
    return sum((each.amount for each in items), Decimal(0))


def _is_in_time(payment: Item, due: Item) -> bool:
    is_same_month = payment.day.replace(day=1) == due.day.replace(day=1)
    return is_same_month or -DAYS_EARLY <= (payment.day - due.day).days <= DAYS_LATE


def _by_day(items: list[Item]) -> list[list[Item]]:
    days = (list(same) for _, same in groupby(sorted(items, key=lambda each: each.day), key=lambda each: each.day))
    return [each for each in days if len(each) > 1]


def _candidates(dues: list[Item], payments: list[Item]) -> Iterator[tuple[int, list[Item], list[Item]]]:
    """Each way to settle, with its rank. A day's dues may be paid as one, and one may be paid in parts."""
    for owed in [*([each] for each in dues), *_by_day(dues)]:
        due, amount = owed[0], _total(owed)
        timely = [each for each in payments if _is_in_time(each, due)]
        for each in timely:
            off = abs(each.amount - amount) / abs(amount or Decimal(1))
            if off <= SAME_AMOUNT:
                yield 0, owed, [each]
            elif off <= NEAR_AMOUNT and abs((each.day - due.day).days) <= NEAR_DAYS:
                yield 2, owed, [each]
        pairs = map(list, combinations(timely, 2)) if len(timely) <= MOST_PARTS_TRIED else ()
        yield from ((1, owed, parts) for parts in [*_by_day(timely), *pairs] if _total(parts) == amount)


def settle(dues: list[Item], payments: list[Item]) -> dict[Item, list[Item]]:
    """The payments that settle each due, surest and nearest first. Any other payment on the line settles nothing."""
    paid: dict[Item, list[Item]] = {}
    used: set[Item] = set()
    found = sorted(
        _candidates(dues, payments), key=lambda each: (each[0], abs((each[2][-1].day - each[1][0].day).days))
    )
    for _, owed, parts in found:
        if used.isdisjoint(parts) and not any(each in paid for each in owed):
            used.update(parts)
            paid |= dict.fromkeys(owed, parts)
    return paid


def _is_late(due: Item, unclaimed: set[Item], data_through: date) -> bool:
    """Whether a due of a month that has ended is still to be paid: nothing on its line could have been it."""
    return (data_through - due.day).days <= DAYS_LATE and not any(_is_in_time(each, due) for each in unclaimed)


def scheduled_payments(
    con: DuckDBPyConnection,
    forecast_series: Annotated[pl.DataFrame, FORECAST_SERIES],
    schedules: Annotated[pl.DataFrame, FORECAST_SCHEDULES],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
    calendar: BusinessCalendar,
) -> pl.DataFrame:
    edge = Boundary.of(boundary)
    if not (edge.last_actual and edge.data_through) or schedules.is_empty():
        return SCHEDULED_PAYMENTS.frame([])
    payments: dict[Series, list[Item]] = defaultdict(list)
    for parameter, direction, day, amount in con.execute(sql.read("payments_on_schedules")).fetchall():
        payments[parameter, direction].append(Item(day, amount))
    # A schedule that has been due before, on a line that has never moved, is being booked to some other line.
    seen = set(forecast_series.drop_nulls("first_month").select(SERIES).rows())
    owed: dict[Series, dict[Item, str]] = defaultdict(dict)
    first_days: dict[str, date] = {}
    for schedule, day in scheduled.dues(schedules, calendar, edge.horizon[-1]):
        first_days.setdefault(schedule["schedule_id"], day)
        if (edge.last_actual - day).days <= DAYS_LATE:  # an earlier one claims its own payment
            series = scheduled.series_of(schedule["parameter"], schedule["amount"])
            owed[series][Item(day, schedule["amount"])] = schedule["schedule_id"]
    rows = []
    for series, dues in owed.items():
        paid = settle(list(dues), payments[series])
        unclaimed = set(payments[series]).difference(*paid.values())
        for due, name in dues.items():
            row = {"schedule_id": name, "due_date": due.day, "parameter": series[0], "direction": series[1]}
            if due in paid:
                row["paid_on"] = max(each.day for each in paid[due])
            elif due.day > edge.data_through or due.day >= edge.horizon[0]:
                row["expected_on"] = due.day
            elif (series in seen or due.day == first_days[name]) and _is_late(due, unclaimed, edge.data_through):
                row["expected_on"] = calendar.roll(edge.horizon[0], "next")
            rows += [row | {"amount": due.amount}] if due.day >= edge.last_actual else []
    return SCHEDULED_PAYMENTS.frame(rows)
