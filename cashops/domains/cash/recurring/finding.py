"""Lays each steady payee's payments against the days that they were due, and says what the next ones will be."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from statistics import median
from typing import Annotated

import polars as pl

from cashops.domains.cash.calendar import Calendar, month_end
from cashops.domains.cash.forecast.history import cents
from cashops.domains.cash.recurring import patterns
from cashops.domains.cash.recurring.patterns import Pattern
from cashops.domains.cash.recurring.tables import PAYEE_DAYS, RECURRING_DAYS
from cashops.domains.cash.statement.boundary import Boundary
from cashops.domains.cash.statement.tables import BOUNDARY
from cashops.domains.cash.step_inputs import BusinessCalendar

# The largest are looked at. The rest are left to the models.
MOST_PAYEES = 500
# How much an amount may typically change. Models follow a varying monthly bill well, and a quarterly one badly.
MOST_CHANGE, MOST_CHANGE_IF_RARE, RARE_DAYS = 0.08, 0.35, 45
# A payment of this many times the one before, or as small a part, is a catching up or a stray until it is repeated.
STRAY = Decimal("1.9")
# An amount that has risen in each of this many payments is expected to go on, and less with each month.
RISES, RISE_KEPT = 5, 0.95
# A change is remarked on if it is over this share, and several times the payee's usual change.
LEAST_CHANGE, UNUSUAL = 0.02, 4
LOOK_BACK = timedelta(730)
CANDIDATES = {"most_change": MOST_CHANGE_IF_RARE, "most_payees": MOST_PAYEES}


@dataclass(frozen=True)
class Payment:
    day: date
    amount: Decimal


def _claimed(due_dates: list[date], payments: list[Payment]) -> dict[date, Payment]:
    """Each due date's payment: of those nearest to it, the one most like the last. The others are not recurring."""
    near: dict[date, list[Payment]] = defaultdict(list)
    for payment in payments:
        near[patterns.nearest(due_dates, payment.day)].append(payment)
    claimed, last = {}, median(each.amount for each in payments[: patterns.LATEST])
    for due, own in near.items():
        claimed[due] = min(own, key=lambda each: (abs(each.amount - last), abs(each.day - due)))
        last = claimed[due].amount
    return claimed


def _changes(amounts: list[Decimal]) -> list[float]:
    return [float(later / earlier - 1) for earlier, later in pairwise(amounts)]


def _expected(amounts: list[Decimal], ahead: int, interval: float) -> Decimal:
    """The payment that is so many after the last of these, which are `interval` days apart."""
    if len(amounts) > 1 and not 1 / STRAY < amounts[-1] / amounts[-2] < STRAY:
        return median(amounts[-3:])
    rises = _changes(amounts[-RISES - 1 :])
    if len(rises) < RISES or min(rises) <= 0:
        return amounts[-1]
    steps = sum(RISE_KEPT ** (step * interval / 30) for step in range(ahead))
    return cents(float(amounts[-1]) * (1 + median(rises)) ** steps)


def _days(pattern: Pattern, payments: list[Payment], last: date, calendar: Calendar) -> Iterator[dict[str, object]]:
    """Nothing, if the amounts vary, or if the payee has had a break, as one who is paid in a season has."""
    due_dates = pattern.due_dates(calendar, payments[0].day, last)
    claimed = _claimed(due_dates, payments)
    due_dates = [due for due in due_dates if min(claimed) <= due <= max(last, max(claimed))]
    record = "".join(" x"[due in claimed] for due in due_dates if max(claimed) - LOOK_BACK <= due <= max(claimed))
    # The two paydays of a month may differ, so each follows its own amounts.
    turns = len(pattern.days) or 1
    amounts = [[claimed[due].amount for due in due_dates[turn::turns] if due in claimed] for turn in range(turns)]
    usual = median([abs(each) for own in amounts for each in _changes(own[-patterns.LATEST :])] or [1])
    most = MOST_CHANGE_IF_RARE if pattern.interval > RARE_DAYS else MOST_CHANGE
    if usual > most or "  " in record or record.count(" ") > len(record) / 4:
        return
    seen, unpaid = [list[Decimal]() for _ in range(turns)], [0] * turns
    for place, due in enumerate(due_dates):
        turn, row = place % turns, dict[str, object](due_date=due, late_after=due + timedelta(pattern.slack))
        unpaid[turn] += 1
        expected = _expected(seen[turn], unpaid[turn], pattern.interval * turns) if seen[turn] else None
        row |= {"amount": expected, "is_changed": False}
        if payment := claimed.get(due):
            is_changed = bool(expected and abs(payment.amount / expected - 1) > max(LEAST_CHANGE, UNUSUAL * usual))
            row |= {"paid_on": payment.day, "paid": payment.amount, "is_changed": is_changed}
            seen[turn].append(payment.amount)
            unpaid[turn] = 0
        yield row


def recurring_days(
    paid: Annotated[pl.DataFrame, PAYEE_DAYS], boundary: Annotated[pl.DataFrame, BOUNDARY], calendar: BusinessCalendar
) -> pl.DataFrame:
    horizon, rows = Boundary.of(boundary).horizon, list[dict[str, object]]()
    if not horizon:
        return RECURRING_DAYS.frame([])
    for number, (_, own) in enumerate(paid.group_by("payee_key", "gl_account", maintain_order=True), 1):
        payments = [Payment(*row) for row in own.select("cash_date", "amount").iter_rows()]
        if pattern := patterns.find([each.day for each in payments], calendar):
            payee = own.row(-1, named=True) | {"recurring_id": number, "pattern": pattern.words}
            rows += [payee | day for day in _days(pattern, payments, month_end(horizon[-1]), calendar)]
    return RECURRING_DAYS.frame(rows)
