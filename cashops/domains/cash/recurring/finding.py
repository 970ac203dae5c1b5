"""Lays each steady payee's payments against the days that they were due, past and coming."""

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
from cashops.domains.cash.recurring import amounts, patterns
from cashops.domains.cash.recurring.patterns import Pattern
from cashops.domains.cash.recurring.tables import ONE_OFF_DAYS, PAYEE_DAYS, RECURRING_DAYS
from cashops.domains.cash.statement.boundary import Boundary
from cashops.domains.cash.statement.tables import BOUNDARY
from cashops.domains.cash.step_inputs import BusinessCalendar

# The largest are looked at. The rest are left to the models.
MOST_PAYEES = 500
# How much an amount may typically change. Models follow a varying monthly bill well, and a quarterly one badly.
MOST_CHANGE, MOST_CHANGE_IF_RARE, RARE_DAYS = 0.08, 0.35, 45
# A change is remarked on if it is over this share, and unusual for the payee.
LEAST_CHANGE = 0.02
LOOK_BACK = timedelta(730)
CANDIDATES = {"most_change": MOST_CHANGE_IF_RARE, "most_payees": MOST_PAYEES}


@dataclass(frozen=True)
class Payment:
    day: date
    amount: Decimal
    # It counts as made, but its amount says nothing of the next.
    has_one_off: bool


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


def _usual_change(turns: list[amounts.Paid]) -> float:
    latest = (list(paid.values())[-patterns.LATEST :] for paid in turns)
    return median([abs(float(later / earlier - 1)) for own in latest for earlier, later in pairwise(own)] or [1])


def _days(pattern: Pattern, payments: list[Payment], last: date, calendar: Calendar) -> Iterator[dict[str, object]]:
    """Nothing, if the amounts vary, or if the payee has a season or has had a break."""
    due_dates = pattern.due_dates(calendar, payments[0].day, last)
    claimed = _claimed(due_dates, payments)
    due_dates = [due for due in due_dates if min(claimed) <= due <= max(last, max(claimed))]
    record = "".join(" x"[due in claimed] for due in due_dates if max(claimed) - LOOK_BACK <= due <= max(claimed))
    # The two paydays of a month may differ, so each follows its own amounts.
    count = len(pattern.days) or 1
    turns = [due_dates[turn::count] for turn in range(count)]
    telling = {due: payment.amount for due, payment in claimed.items() if not payment.has_one_off}
    paid = [{due: telling[due] for due in dues if due in telling} for dues in turns]
    usual, is_rare = _usual_change(paid), pattern.interval > RARE_DAYS
    varies = usual > MOST_CHANGE_IF_RARE if is_rare else usual > MOST_CHANGE or any(map(amounts.has_season, paid))
    if varies or "  " in record or record.count(" ") > len(record) / 4:
        return
    expected = dict[date, Decimal]()
    for dues, own in zip(turns, paid, strict=True):
        expected.update(amounts.expected(dues, own, pattern.interval * count, usual))
    for due in due_dates:
        row = {"due_date": due, "late_after": due + timedelta(pattern.slack), "amount": expected.get(due)}
        if payment := claimed.get(due):
            change = abs(payment.amount / (expected.get(due) or payment.amount) - 1)
            is_changed = due in telling and change > max(LEAST_CHANGE, amounts.UNUSUAL * usual)
            yield {**row, "paid_on": payment.day, "paid": payment.amount, "is_changed": is_changed}
        else:
            yield {**row, "is_changed": False}


def recurring_days(
    paid: Annotated[pl.DataFrame, PAYEE_DAYS],
    one_offs: Annotated[pl.DataFrame, ONE_OFF_DAYS],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
    calendar: BusinessCalendar,
) -> pl.DataFrame:
    horizon, rows = Boundary.of(boundary).horizon, list[dict[str, object]]()
    if not horizon:
        return RECURRING_DAYS.frame([])
    marked = set(one_offs.select("cash_date", "gl_account").iter_rows())
    for number, ((_, account), own) in enumerate(paid.group_by("payee_key", "gl_account", maintain_order=True), 1):
        payments = [Payment(day, amount, (day, account) in marked) for day, amount in own["cash_date", "amount"].rows()]
        if pattern := patterns.find([each.day for each in payments], calendar):
            payee = own.row(-1, named=True) | {"recurring_id": number, "pattern": pattern.words}
            rows += [payee | day for day in _days(pattern, payments, month_end(horizon[-1]), calendar)]
    return RECURRING_DAYS.frame(rows)
