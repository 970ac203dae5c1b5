"""The open month and the thirteen weeks."""

import json
import random
from datetime import date, timedelta

import pytest

from cashops_tests.domains.cash.ledgers import HEADER, every, figures, monthly
from cashops_tests.support import D, mt940

START = date(2023, 1, 1)


@pytest.fixture
def books(books):
    books.settings("calendar: none", "opening_balance: {date: 2024-01-01, amount: 1000}", "minimum_balance: 800")
    books.map(Sales="4000 operating seasonal", Rent="5000 operating seasonal", Bonds="7000 financing schedule")
    rent = [f"2023-{month:02}-20,-300,5000" for month in range(1, 13)]
    books.drop(HEADER, *every(1, 4000, 10, START), *rent)
    return books.on("2024-01-11")


def days(books, parameter):
    return books.lookup(f"select cash_date, amount from cash.forecast_daily where parameter = '{parameter}'")


def january(books, *rows, through=10, amount=20):
    books.drop(HEADER, *every(1, 4000, amount, date(2024, 1, 1), date(2024, 1, through)), *rows, name="b.csv")


def test_the_open_month_is_what_has_happened_plus_its_remaining_days(books):
    january(books)
    assert figures(books, "Sales")[:2] == [10 * 20 + 21 * 10, 280]
    assert days(books, "Sales")["2024-01-11"] == 10
    assert days(books, "Rent") == {"2024-01-20": -300, "2024-02-20": -300, "2024-03-20": -300}
    assert books.rows("select * from cash.cash_position_weekly where week in (1, 2) order by week") == [
        (1, "2024-01-11", "2024-01-14", 1200, 40, 0, 1240, 1210),
        (2, "2024-01-15", "2024-01-21", 1240, 70, -300, 1010, 1000),
    ]
    assert books.verdict("days_agree_with_months").passed


def test_a_payment_made_early_is_not_expected_again_and_a_late_one_is_expected_at_once(books):
    january(books, "2024-01-05,-300,5000")
    assert (figures(books, "Rent")[0], "2024-01-20" in days(books, "Rent")) == (-300, False)
    books.drop(HEADER, "2024-02-23,10,4000", "2024-01-31,10,4000", name="c.csv")
    assert days(books.on("2024-02-24"), "Rent")["2024-02-26"] == -300


def test_a_line_that_is_not_forecast_still_counts_for_what_it_has_done(books):
    january(books, "2024-01-08,-55,9999")
    assert books.column("select opening_cash from cash.cash_position_weekly where week = 1") == [1145]
    assert books.column("select closing_cash from cash.cash_position_monthly where month = '2024-01-01'") == [1055]
    assert books.verdict("days_agree_with_months").passed


@pytest.mark.integration
def test_a_variance_is_against_the_whole_month_as_forecast_and_not_its_own_actuals(books):
    january(books, through=30)
    books.publish("2024-01-31")
    books.drop(HEADER, "2024-01-31,20,4000", name="c.csv")
    variance = "select variance from cash.cashflow_monthly_enriched where month = '2024-01-01' and parameter = 'Sales'"
    assert books.on("2024-02-01").column(variance) == [310]


def test_scheduled_items_fall_on_their_days_and_make_the_lowest_one(books):
    books.table("schedules", "schedule_id,parameter,amount,first_date", "s,Bonds,-500,2024-02-24")
    january(books)
    assert days(books, "Bonds") == {"2024-02-26": -500}
    [(day, cash)] = books.rows("select cash_date, closing_cash from cash.cash_position_daily where is_lowest")
    assert (day, cash) == ("2024-03-20", 490)
    assert "below the minimum of 800.00 on 2024-02-26" in books.said("cash_stays_above_the_limits")


@pytest.mark.parametrize("through", [1, 5, 6, 7, 19, 31])
def test_there_are_thirteen_weeks_that_agree_with_the_months_to_the_cent(books, through):
    books.table("adjustments", "parameter,month,amount,reason", "Sales,2024-01,1000.01,Fair", "Sales,2024-02,100,Quiet")
    january(books, through=through, amount="3.33")
    books.on(f"2024-01-{through:02}")
    weeks = books.rows("select week, isodow(last_day) from cash.cash_position_weekly order by week")
    assert weeks == [(week, 7) for week in range(1, 14)]
    assert figures(books, "Sales")[:2] == [D("1000.01") if through < 31 else 31 * D("3.33"), 100]
    assert books.verdict("days_agree_with_months").passed


def test_the_change_since_last_week_is_explained_in_full(books, cashops):
    january(books, through=3, amount=10)
    books.publish("2024-01-04")
    closing = "select closing_cash from cash.cash_position_daily where cash_date = '2024-03-31'"
    [(before,)] = books.published(closing)
    books.drop(HEADER, *every(1, 4000, 15, date(2024, 1, 4), date(2024, 1, 10)), "2024-01-02,-7,9999", name="c.csv")
    books.publish("2024-01-08")
    books.table("adjustments", "parameter,month,amount,reason", "Rent,2024-03,-400,Review")
    books.publish("2024-01-11")
    assert books.published("select earlier_as_of, cause, parameter, change from cash.forecast_changes order by 4") == [
        ("2024-01-04", "revised", "Rent", -100),
        ("2024-01-04", "restated", None, -7),
        ("2024-01-04", "actuals", "Sales", 35),
    ]
    assert books.published(closing) == [(before - 72,)]
    printed = cashops("forecast").out
    assert "Since the forecast of 2024-01-04, cash on 2024-03-31 has moved by -72.00" in printed
    assert "The lowest day is Wednesday 2024-03-20" in printed
    assert len(json.loads(cashops("forecast", "--by", "month", "--format", "json").out)) == 12
    assert "Review" in cashops("forecast", "rent").out
    assert "Did you mean" in cashops("forecast", "Rnet", status=1).err
    scores = json.loads(cashops("backtest", "--by", "series", "--format", "json").out)
    assert [row["weighted_error"] for row in scores if row["parameter"] == "Rent"] == [0]


def test_the_bridge_leads_from_the_bank_to_the_books(books):
    books.settings("opening_balance: {date: 2024-01-01, cash_codes: {OPS: 1000, PETTY: 50}}")
    books.table("accounts", "cash_code,bank_account", "OPS,12345")
    rows = "2024-01-02,500,4000,OPS", "2024-01-04,-120,5000,OPS", "2024-01-09,30,4000,OPS"
    books.drop(f"{HEADER},cash_code", *rows, name="b.csv")
    books.bank(mt940(1000, ("2024-01-02", 500), ("2024-01-05", -9)))
    assert books.rows("select line, amount from cash.forecast_bridge order by step") == [
        ("At the bank, by its latest statements", 1491),
        ("Payments in the books that have not cleared", -120),
        ("At the bank, and not yet in the books", 9),
        ("Booked since those statements", 30),
        ("Accounts with no statement, by the books", 50),
        ("Book cash at the end of 2024-01-09", 1460),
    ]


def test_with_no_finished_month_there_are_no_weeks(books):
    books.drop(HEADER, *monthly(4000, lambda _: 1), name="b.csv")
    assert books.on("2023-01-20").rows("from cash.cash_position_weekly") == []


def test_a_month_that_has_its_own_shape_each_year_keeps_it(books):
    days_paid = [date(2021, 1, 1) + timedelta(n) for n in range(3 * 365)]
    tax = [f"{day},{-3000 if (day.month, day.day) == (2, 15) else -10},5000" for day in days_paid]
    books.drop(HEADER, *tax)
    february = {day: amount for day, amount in days(books.on("2024-01-01"), "Rent").items() if day[5:7] == "02"}
    assert february["2024-02-15"] < -2200  # of 3,270


def test_the_weeks_are_backtested_by_day_and_their_errors_give_the_balance_an_interval(books):
    noise = random.Random(1)
    sales = [f"{date(2021, 1, 1) + timedelta(n)},{noise.randint(50, 150)},4000" for n in range(3 * 365)]
    books.drop(HEADER, *sales)
    books.on("2024-01-01")
    august = "from cash.weeks_backtest where origin = '2023-07-01' and month(cash_date) = 8"
    monthly_totals = books.lookup("select month, amount from cash.cashflow_monthly")
    [(forecast, actual)] = books.rows(f"select sum(forecast), sum(actual) {august}")
    assert (round(forecast), actual) == (monthly_totals["2022-08-01"], monthly_totals["2023-08-01"])
    widths = books.column("select (cash_high - cash_low)::double / 2 from cash.daily_cash_risk order by cash_date")
    assert (len(widths), widths) == (91, sorted(widths))
    # Each day is out by 29, and so is last year's, which the forecast repeats.
    assert 0.5 < widths[-1] / (1.28 * 29 * (2 * 91) ** 0.5) < 3
