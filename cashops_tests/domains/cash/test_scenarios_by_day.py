"""Changes that name a customer, a bill or a credit line."""

from datetime import date

import pytest

from cashops.core.errors import Refused
from cashops.domains.cash.scenarios import by_day
from cashops.domains.cash.scenarios.applying import Adjustment
from cashops.domains.cash.weeks import lowest
from cashops_tests.support import D

DAYS = [date(2024, 4, day) for day in range(1, 31)]
SATURDAY, MONDAY = date(2024, 4, 6), date(2024, 4, 8)
BILLED = [{"cash_date": day, "parameter": "Sales", "expected": 500 * (day == MONDAY)} for day in DAYS]
RECEIPTS = [
    {"label": "Bluebell", "names": ["bluebell"], "cash_date": day, "value": D(500)}
    for day in (date(2024, 3, 28), SATURDAY)
]
BILLS = [
    {"label": f"{name}/1", "names": [name, "1"], "bill_id": "1", "cash_date": MONDAY, "value": D(70), "entity": "UK"}
    for name in ("oak", "elm")
]
LINES = [{"label": "Line", "names": ["line"], "headroom": D(100), "rate": D(2), "expires": None, "entity": "UK"}]
KNOWN = by_day.Known(DAYS[0], list(by_day.on_forecast_days(RECEIPTS, BILLED)), BILLS, LINES)
LATE = {"kind": "late_customer", "name": "Bluebell", "days": 7}


def played(*changes):
    playback = by_day.Playback(KNOWN)
    for change in changes:
        playback.apply(Adjustment(**change))
    return playback.moved


def differences(*changes):
    days = lowest.after([(day, D(0)) for day in DAYS], [(each.day, each.amount) for each in played(*changes)])
    return {day.day: cash for day, cash in days if cash}


def test_a_late_receipt_is_missed_from_the_day_on_which_the_forecast_has_it():
    assert differences(LATE) == dict.fromkeys(range(8, 15), -500)


def test_nothing_moves_twice():
    assert differences(LATE, LATE) == dict.fromkeys(range(8, 22), -500)
    held = {"kind": "held_bill", "name": "Oak"}
    assert differences(held | {"day": "2024-04-10"}, held, held) == dict.fromkeys(range(8, 31), 70)
    draw = {"kind": "draw", "name": "Line", "amount": 80, "day": "2024-04-30"}
    assert differences(draw, draw) == {30: 200}


def test_a_number_that_two_suppliers_use_names_no_bill():
    with pytest.raises(Refused, match="Name one: elm/1, oak/1"):
        KNOWN.require(Adjustment(kind="held_bill", name="1"))


def test_a_late_receipt_tests_each_entitys_covenant_by_its_part_of_the_line():
    test = {"cash_date": date(2024, 4, 10), "minimum": 900, "liquidity": D(1000), "headroom": None}
    tests = [
        test | {"covenant": "Floor", "entity": entity, "rate": D(rate), "daily_expenses": None}
        for entity, rate in ((None, 1), ("US", 1), ("UK", 2))
    ]
    found = by_day.covenants(tests, played(LATE), [], [], {"sales": {"US": 0.8, "UK": 0.2}})
    assert [(each.lowest, bool(each.first_breach)) for each in found] == [(500, True), (600, True), (950, False)]
