"""Cash in transit, the bridge from the banks, the chance of a breach, and balances that cannot be known."""

from datetime import date

import pytest

from cashops.domains.cash.calendar import Calendar
from cashops.domains.cash.statement import layout as statement
from cashops_tests.domains.cash.ledgers import HEADER, every
from cashops_tests.support import mt940

CODED = f"{HEADER},cash_code"
BRIDGE = "select line, amount from cash.forecast_bridge order by step"
CLOSING = "select month, closing_cash, in_transit from cash.cash_position_monthly where is_actual order by 1"
TRANSFERS = "transfers: {gl_accounts: 1900}"


def test_the_bridge_has_every_account_at_the_bank_and_names_what_is_in_transit(books):
    books.settings("opening_balance: {date: 2024-01-01, cash_codes: {OPS: 1000, EURO: 500, PETTY: 40}}", TRANSFERS)
    books.table("accounts", "cash_code,currency,bank_account", "OPS,USD,1", "EURO,EUR,2")
    books.table("rates", "date,currency,rate", "2024-01-01,EUR,2", "2024-02-02,EUR,3")
    rows = [
        "2024-01-10,-200,1900,OPS",
        "2024-01-10,100,1900,EURO",
        "2024-02-05,-70,1900,OPS",
        "2024-02-05,-10,5000,EURO",
    ]
    books.drop(CODED, *rows)
    books.bank(mt940(1000, ("2024-01-10", -200), ("2024-02-05", -70), account="1"), name="1")
    books.bank(mt940(500, ("2024-01-10", 100), account="2", currency="EUR", closed="2024-02-05"), name="2")
    assert books.on("2024-02-06").rows(BRIDGE) == [
        ("At the bank, by its latest statements", 730 + 600 * 3),
        ("Payments in the books that have not cleared", -30),
        ("Change in exchange rates, not yet booked", -600),
        ("Accounts with no statement, by the books", 40),
        ("In transit between own accounts", 70),
        ("Book cash at the end of 2024-02-05", 2010),
    ]


def test_accounts_with_no_statement_are_shown_at_what_they_hold_after_transfers_and_exclusions(books):
    books.settings("opening_balance: {date: 2024-01-01, cash_codes: {A: 1000, B: 0}}", TRANSFERS)
    books.map(Hidden="9000 excluded")
    books.drop(
        CODED, "2024-01-10,-300,1900,A", "2024-01-11,300,1900,B", "2024-01-31,-50,1900,A", "2024-01-31,-8,9000,B"
    )
    assert books.on("2024-02-01").rows(BRIDGE)[:-1] == [
        ("Accounts with no statement, by the books", 942),
        ("In transit between own accounts", 50),
        ("Moved in those accounts, and left out of the statement", 8),
    ]


def test_the_statement_shows_what_is_in_transit_at_a_months_end(books):
    books.settings("opening_balance: {date: 2024-01-01, cash_codes: {A: 100, B: 0}}", TRANSFERS)
    books.drop(CODED, "2024-01-31,-70,1900,A", "2024-02-01,70,1900,B", "2024-02-29,-1,5000,B")
    assert books.rows(CLOSING) == [("2024-01-01", 100, 70), ("2024-02-01", 99, 0)]
    books.rows("from cash.closed_months, cash.restatements")
    _, lines = statement.lay_out(books._builder.warehouse.con, date(2024, 1, 1), date(2024, 2, 1))
    assert {line.label: line.figures for line in lines}["Of which in transit between own accounts"] == [70, None]


def test_opening_balances_struck_in_the_middle_of_a_transfer_do_not_lose_it(books):
    books.settings("opening_balance: {date: 2024-01-01, cash_codes: {A: 9, B: 0}}", TRANSFERS)
    books.drop(CODED, "2023-12-29,-70,1900,A", "2024-01-02,70,1900,B", "2024-01-31,-1,5000,B")
    assert books.rows(CLOSING) == [("2023-12-01", 79, 70), ("2024-01-01", 78, 0)]


@pytest.mark.parametrize(
    ("opening", "row", "said"),
    [
        ("{date: 2023-06-01, amount: 9}", "2024-01-31,-5,5000,A", "the ledger starts in 2024-01"),
        ("{date: 2024-01-01, cash_codes: {A: 9}}", "2024-01-31,-5,5000,B", "not for B, so balances are blank"),
        ("{date: 2024-01-09, cash_codes: {A: 9}}", "2024-01-02,5,4000,B", "not for B, so balances are blank"),
    ],
    ids=["months are missing", "an account would be overdrawn", "an account was in use"],
)
def test_a_balance_that_cannot_be_known_is_blank_with_the_reason(books, opening, row, said):
    books.settings(f"opening_balance: {opening}")
    books.drop(CODED, "2024-01-31,1,4000,A", row)
    assert books.column("select distinct closing_cash from cash.cash_position_monthly") == [None]
    assert said in books.said("anchor_fits_the_ledger")


@pytest.fixture
def dipping(books):
    """900 goes out on the 5th of each month and comes back on the 25th, so every month ends at 1,000."""
    limits = "minimum_balance: 500", "minimum_dcoh: 20"
    books.settings("calendar: none", "opening_balance: {date: 2024-01-01, amount: 1000}", *limits)
    books.map(Sales="4000 operating seasonal", Rent="5000 operating seasonal", Bonds="7000 financing schedule")
    months = [f"{year}-{month:02}" for year in (2022, 2023) for month in range(1, 13)]
    rows = [row for month in months for row in (f"{month}-05,-900,5000", f"{month}-25,900,4000")]
    books.drop(HEADER, *rows, "2023-12-31,0,4000")
    return books.on("2024-01-01")


def test_the_chance_of_a_breach_counts_every_day_of_all_twelve_months(dipping):
    assert dipping.column("select min(closing_cash) from cash.cash_position_daily") == [100]
    chances = "closing_cash, chance_below_minimum, chance_below_minimum_by, chance_below_dcoh"
    assert dipping.rows(f"select {chances} from cash.cash_position_risk") == [(1000, 1, 1, 1)] * 12


def test_a_dip_beyond_the_thirteen_weeks_counts_in_its_own_month_and_from_then_on(dipping):
    dipping.settings("calendar: none", "opening_balance: {date: 2024-01-01, amount: 1000}", "minimum_balance: 50")
    dipping.table(
        "schedules", "schedule_id,parameter,amount,first_date", "a,Bonds,-60,2024-08-12", "b,Bonds,60,2024-08-13"
    )
    found = dipping.rows(
        "select chance_below_minimum, chance_below_minimum_by from cash.cash_position_risk order by month"
    )
    assert found == [(0, 0)] * 7 + [(1, 1)] + [(0, 1)] * 4


@pytest.mark.parametrize(
    ("today", "lowest"), [("2024-01-01", ["2024-01-01"]), ("2024-02-10", ["2024-02-10"]), ("2024-06-01", [])]
)
def test_the_lowest_day_ahead_is_never_in_the_past(books, today, lowest):
    books.settings("calendar: none", "opening_balance: {date: 2024-01-01, amount: 0}")
    books.drop(HEADER, *every(1, 4000, 10, date(2023, 1, 1)))
    assert books.on(today).column("select cash_date from cash.cash_position_daily where is_lowest") == lowest


def test_the_missing_days_of_a_provisional_month_are_in_every_balance_ahead(books):
    books.settings("calendar: none", "opening_balance: {date: 2023-12-01, amount: 1000}")
    books.map(Sales="4000 operating seasonal", Bonds="7000 financing schedule")
    books.table("schedules", "schedule_id,parameter,amount,first_date", "s,Bonds,-500,2023-12-20")
    books.drop(HEADER, *every(1, 4000, 10, date(2022, 1, 1), date(2023, 12, 10)))
    closing = books.on("2024-01-02").lookup("select month, closing_cash from cash.cash_position_monthly")
    assert (closing["2023-12-01"], closing["2024-01-01"]) == (1100, 1000 + 310 - 500 + 310)
    assert books.rows(BRIDGE)[-2:] == [
        ("Expected in the days that are not loaded yet", 210 - 500),
        ("Book cash at the end of 2023-12-31", 810),
    ]
    assert books.verdict("days_agree_with_months").passed


@pytest.mark.parametrize("code", ["US", "us-ny"])
def test_us_banks_are_open_on_the_friday_before_a_saturdays_holiday(code):
    open_days = [date(2027, 12, 31), date(2027, 12, 24), date(2026, 7, 3), date(2027, 6, 18), date(2023, 11, 10)]
    closed = [date(2027, 7, 5), date(2023, 1, 2), date(2022, 12, 26), date(2026, 11, 26), date(2026, 10, 12)]
    assert [Calendar(code).is_business_day(day) for day in open_days + closed] == [True] * 5 + [False] * 5
    assert not Calendar("GB-ENG").is_business_day(date(2027, 12, 28))


def test_low_cash_is_still_told_when_the_ledger_is_too_old_to_have_days_ahead(books):
    books.settings("opening_balance: {date: 2024-01-01, amount: 500}", "minimum_balance: 100000")
    books.drop("post_date,amount", "2024-01-31,70")
    assert "too old to say what cash is now" in books.on("2026-06-01").said("cash_stays_above_the_limits")


@pytest.mark.parametrize("code", ["", "OPS"])
def test_no_balance_is_rolled_across_an_export_that_is_missing(books, code):
    opening = "opening_balance: {date: 2023-01-01, amount: 1000}"
    books.settings(opening)
    days = [f"2023-{month:02}-{day:02}" for month in (1, 2, 4) for day in range(9, 29)]
    books.on("2023-05-01").drop("post_date,amount,cash_code", *(f"{day},1,{code}" for day in days))
    closing = "select closing_cash from cash.cash_position_monthly where is_actual order by month"
    assert books.column(closing) == [None] * 4
    assert f"no transactions for {code and 'OPS in '}March 2023" in books.said("anchor_fits_the_ledger")
    books.settings(opening, "empty_months: [2023-03]")
    assert books.column(closing) == [1020, 1040, 1040, 1060]
    assert "March" not in books.said("no_period_is_missing")
