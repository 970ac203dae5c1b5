"""What is expected again of financing and investing, and what is still to come of schedules and adjustments."""

import random
from datetime import date
from decimal import Decimal

import pytest

from cashops.domains.cash.calendar import add_months
from cashops.domains.cash.forecast.irregular import Flow, irregular, number_of
from cashops.domains.cash.forecast.settling import Item, settle
from cashops_tests.domains.cash.ledgers import HEADER, every, figures, methods

FIRST, LAST = date(2022, 1, 1), date(2023, 12, 1)


def each(period, amount, first=0, last=23, day=15):
    """Months are counted from January 2022."""
    return [(month, day, amount(month) if callable(amount) else amount) for month in range(first, last + 1, period)]


def varied(month):
    return random.Random(month).randint(40, 160)


@pytest.mark.parametrize(
    ("flows", "is_inflow", "left_out"),
    [
        ([(12, 9, 900)], True, [900]),
        ([(1, 9, 900), (13, 9, 900)], True, [900, 900]),
        (each(1, 100, first=21), True, [100] * 3),
        ([(14, 3, 300), (17, 9, 80), (18, 20, 500), (22, 2, 150)], True, [80, 150, 300, 500]),
        ([(15, 9, 900)], False, [900]),
        (each(1, 50), False, []),
        (each(1, 50, first=21), False, []),
        (each(3, lambda month: 100 - month), False, []),
        (each(6, 70), False, []),
        (each(12, 70, first=5), False, []),
        (each(1, varied), False, []),
        (each(1, varied), True, []),
        (each(1, 50, last=17), False, [50] * 18),
        ([*each(1, 50), (16, 3, 120)], False, [120]),
        (each(1, lambda month: 950 if month == 16 else 50), False, [900]),
        ([*each(3, 100), (15, 3, 900)], False, [900]),
        ([*each(1, varied), (16, 3, 5000)], False, [5000]),
        (each(1, varied) + each(12, 5000, first=4, day=3), False, []),
    ],
    ids=[
        "a draw", "a draw in two years", "three draws in a row", "draws as needed", "a purchase", "monthly",
        "a new loan", "quarterly", "coupons", "a yearly payment", "steady purchases", "steady receipts",
        "a paid loan", "a prepayment", "a prepayment with its instalment", "a balloon beside quarters",
        "a building among purchases", "a yearly order among purchases",
    ],
)  # fmt: skip
def test_only_what_has_shown_a_pattern_is_expected_again(flows, is_inflow, left_out):
    made = [Flow(add_months(FIRST, month).replace(day=day), Decimal(size)) for month, day, size in sorted(flows)]
    assert sorted(irregular(made, number_of(FIRST), number_of(LAST), is_inflow).values()) == left_out


@pytest.fixture
def books(books):
    books.settings("calendar: none", "opening_balance: {date: 2024-01-01, amount: 1000}")
    books.map(Sales="4000 operating seasonal", Rent="5000 operating seasonal", Bonds="7000 financing schedule")
    rent = [f"2023-{month:02}-20,-300,5000" for month in range(1, 13)]
    books.drop(HEADER, *every(1, 4000, 10, date(2023, 1, 1), date(2024, 1, 10)), *rent)
    return books.on("2024-01-11")


@pytest.mark.parametrize("line", ["financing auto", "investing seasonal", "financing schedule", "investments auto"])
def test_last_years_draw_is_not_forecast_and_its_repayments_are(books, line):
    books.map(Sales="4000 operating seasonal", Loan=f"2500 {line}")
    books.drop(
        HEADER, "2023-03-10,9000,2500", *(f"2023-{month:02}-28,-50,2500" for month in range(1, 13)), name="b.csv"
    )
    found = "select direction, sum(amount), min(forecast_method) from cash.cashflow_forecast where parameter = 'Loan'"
    inflow, outflow = books.rows(f"{found} group by 1 order by 1")
    assert (inflow[1:], outflow[1]) == ((0, "zero (nothing regular)"), -600)


@pytest.mark.parametrize(
    ("dues", "payments", "paid"),
    [
        ([(20, 500)], [(5, 200), (6, 480), (8, 700)], []),
        ([(20, 500)], [(5, 500)], [20]),
        ([(20, 500)], [(19, 530)], [20]),
        ([(20, 500)], [(5, 200), (9, 300)], [20]),
        ([(20, 500), (20, 40)], [(18, 540)], [20, 20]),
        ([(5, 500), (20, 500)], [(6, 500)], [5]),
    ],
    ids=["unrelated", "early", "floating", "in parts", "two as one", "one of two"],
)
def test_a_scheduled_payment_is_settled_by_its_own_payment_alone(dues, payments, paid):
    owed, made = ([Item(date(2024, 1, day), Decimal(-amount)) for day, amount in some] for some in (dues, payments))
    assert [due.day.day for due in settle(owed, made)] == paid


def days(books, parameter):
    return books.lookup(f"select cash_date, amount from cash.forecast_daily where parameter = '{parameter}'")


def test_an_unrelated_payment_leaves_the_scheduled_one_to_come_and_an_overdue_one_is_expected_at_once(books):
    books.table(
        "schedules", "schedule_id,parameter,amount,first_date", "a,Bonds,-500,2024-01-25", "b,Bonds,-70,2024-01-03"
    )
    books.drop(HEADER, "2024-01-08,-450,7000", name="b.csv")
    assert figures(books, "Bonds")[0] == -1020
    assert days(books, "Bonds") == {"2024-01-11": -70, "2024-01-25": -500}
    assert books.verdict("days_agree_with_months").passed


def test_a_payment_made_before_its_month_began_is_not_expected_again(books):
    books.table("schedules", "schedule_id,parameter,amount,first_date,every_months", "a,Bonds,-500,2023-12-01,1")
    books.drop(HEADER, "2023-12-01,-500,7000", "2023-12-29,-500,7000", name="b.csv")
    assert figures(books, "Bonds")[:2] == [0, -500]


def test_a_one_off_does_not_use_up_the_months_usual_payment(books):
    books.drop(HEADER, "2024-01-04,-999,5000", name="b.csv")
    books.table("one_offs", "one_off_id,parameter,date", "deposit,Rent,2024-01-04")
    assert days(books, "Rent")["2024-01-20"] == -300


@pytest.mark.parametrize(("adjusted", "figure", "is_exceeded"), [(60, 100, True), (0, 100, True), (150, 150, False)])
def test_an_adjustment_that_the_month_has_passed_says_so_and_leaves_the_models_figure(
    books, adjusted, figure, is_exceeded
):
    books.drop(HEADER, "2023-01-03,62,4000", name="b.csv")
    model = "select model_amount from cash.cashflow_forecast where parameter = 'Sales' and month = '2024-01-01'"
    before = books.column(model)
    books.table("adjustments", "parameter,month,direction,amount,reason", f"Sales,2024-01,inflow,{adjusted},Quiet")
    assert (figures(books, "Sales")[0], books.column(model)) == (figure, before)
    assert ("exceeded" in methods(books, "Sales")[0]) == is_exceeded
    assert ("but 100.00 has already moved" in books.said("adjustments_still_hold")) == is_exceeded


@pytest.mark.parametrize(
    ("absent", "may"), [(["2023-05"], -3100), (["2022-05", "2023-05"], 0)], ids=["missing", "a season"]
)
def test_a_month_that_was_never_loaded_is_not_forecast_as_nothing_or_counted_in_days_cash_on_hand(books, absent, may):
    books.drop(HEADER, *(row for row in every(1, 5000, -100, date(2022, 1, 1)) if row[:7] not in absent))
    assert figures(books.on("2024-01-01"), "Rent")[4] == may
    outflow = books.lookup("select month, daily_outflow from cash.cash_position_monthly")["2023-12-01"]
    assert (outflow == 100) == bool(may)


@pytest.mark.parametrize(
    ("schedule", "paid", "january"),
    [
        ("2023-12-28,", [], -500),
        ("2023-11-28,1", ["2023-11-28,-500"], -1000),
        ("2023-12-28,", ["2024-01-03,-500"], -500),
        ("2023-12-28,", ["2023-12-20,-420"], 0),
        ("2023-12-05,", [], 0),
        ("2023-10-28,1", [], -500),
    ],
    ids=["once", "monthly", "paid late", "perhaps paid", "long overdue", "never booked to its line"],
)
def test_a_payment_that_is_unpaid_when_its_month_ends_is_still_expected(books, schedule, paid, january):
    books.table("schedules", "schedule_id,parameter,amount,first_date,every_months", f"a,Bonds,-500,{schedule}")
    books.drop(HEADER, "2023-01-02,1,4000", *(f"{each},7000" for each in paid), name="b.csv")
    assert figures(books, "Bonds")[0] == january
    assert books.verdict("days_agree_with_months").passed
