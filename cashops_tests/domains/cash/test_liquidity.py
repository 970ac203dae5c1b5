"""Each account's weeks, restricted cash, borrowing, covenants, and the ECB's rates."""

import io
import zipfile
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cashops.core.errors import Refused
from cashops.domains.cash.accounts import allocating
from cashops.domains.cash.liquidity import loans
from cashops.domains.cash.rates import ecb
from cashops_tests.domains.cash.groups import ACCOUNTS, ECB_XML, LEDGER, borrowing, group
from cashops_tests.support import D, mt940

APRIL = "cash_date < '2024-05-01'"


@pytest.fixture
def books(books):
    return group(books)


def test_each_account_keeps_its_own_days_and_together_they_are_the_whole(books):
    days = books.lookup(
        f"select cash_code, cash_date, amount from cash.account_forecast where parameter = 'Payroll' and {APRIL}"
    )
    assert days["US_PAY", "2024-04-15"] == pytest.approx(-600, abs=10)
    assert days["UK_OP", "2024-04-25"] == pytest.approx(-300, abs=10)
    assert books.rows("from cash.swept_accounts") == [("US_PAY", "US_OP")]
    assert set(books.column("select balance from cash.account_position_daily where cash_code = 'US_PAY'")) == {0}
    transfers = f"select cash_code, account_amount from cash.account_forecast where kind = 'transfer' and {APRIL}"
    assert books.lookup(transfers) == {"US_OP": -200, "UK_OP": 100}
    parts = books.lookup("select cash_date, sum(value) from cash.account_position_daily where not is_actual group by 1")
    assert parts == books.lookup("select cash_date, closing_cash from cash.cash_position_daily")


@given(st.lists(st.floats(0, 1e9), min_size=1, max_size=6), st.integers(-(10**15), 10**15))
def test_an_amount_is_divided_exactly_and_only_among_those_with_weight(weights, amount):
    weights = np.array([*weights, 1.0, 0.0])[:, None]
    parts = allocating.in_cents(weights, np.array([amount]))
    assert (parts.sum(), parts[weights == 0].any()) == (amount, False)


def test_a_short_account_is_covered_from_what_others_can_spare_then_credit_and_never_restricted_cash(books):
    borrowing(books)
    books.table("accounts", ACCOUNTS, "US_OP,US,,5000", "US_PAY,US,,", "ESCROW,US,yes,", "UK_OP,UK,,2000")
    covers = books.rows(
        "select cash_code, cover, source, amount, lowest_balance from cash.account_shortfalls order by step"
    )
    [spare] = books.column(
        "select min(balance) - 5000 from cash.account_position_daily where cash_code = 'US_OP' and not is_actual"
    )
    assert [row[:3] for row in covers] == [
        ("UK_OP", "transfer", "US_OP"),
        ("UK_OP", "draw", "Overdraft"),
        ("UK_OP", "none", None),
    ]
    assert (covers[0][3], covers[1][3]) == (pytest.approx(spare / 2, abs=D("0.01")), 750)
    assert sum(row[3] for row in covers) == 2000 - covers[0][4]
    assert "Draw 750.00 GBP on Overdraft by 2024-04-01." in books.said("accounts_keep_their_minimums")


def test_todays_cash_has_both_balances_and_restricted_cash_counts_towards_no_limit(books):
    books.table("accounts", f"{ACCOUNTS},bank_account", "US_OP,US,,,12345", "US_PAY,US", "ESCROW,US,Yes", "UK_OP,UK")
    books.bank(mt940(5420, ("2024-03-28", 0), opened="2024-03-27"))
    settings = books.project.rules / "cash/settings.yaml"
    books.settings(settings.read_text(), "minimum_balance: 10000")
    today = "select book_balance, book_age, bank_balance, bank_age from cash.cash_by_account where cash_code = 'US_OP'"
    assert books.rows(today) == [(5330, 3, 5420, 4)]
    [(cash, restricted, days)] = books.rows(
        "select closing_cash, restricted_cash, dcoh from cash.cash_position_monthly where month = '2024-03-01'"
    )
    assert (cash, restricted, days) == (14850, 9000, pytest.approx(5850 * 91 / 3150))
    assert "below the minimum of 10,000.00 on 2024-04-01" in books.said("cash_stays_above_the_limits")


@pytest.mark.parametrize(
    ("repayment", "first", "last"),
    [
        ("annuity", ("788.49", "100"), ("879.67", "8.80")),
        ("equal", ("833.33", "100"), ("833.37", "8.33")),
        ("bullet", (0, 100), (10000, 100)),
    ],
)
def test_a_loan_is_repaid_in_full(repayment, first, last):
    loan = {"balance": D(10000), "interest_percent": D(12), "every_months": 1, "repayment": repayment}
    payments = list(loans.payments(loan | {"first_date": date(2024, 1, 31), "last_date": date(2024, 12, 31)}))
    assert (payments[0][1:3], payments[-1][1:3]) == (tuple(map(D, first)), tuple(map(D, last)))
    assert (len(payments), sum(each[1] for each in payments), payments[1][0]) == (12, 10000, date(2024, 2, 29))


def test_loans_are_forecast_until_paid_and_covenants_follow_the_lenders_definition(books):
    borrowing(books)
    assert books.rows(
        f"select cash_code, cash_date, amount from cash.account_forecast where parameter = 'Debt' and {APRIL}"
    ) == [("US_OP", "2024-04-15", -112)]
    days = "select liquidity, daily_expenses, figure, is_breached from cash.covenant_tests"
    days += " where covenant = 'Days' and is_actual"
    assert books.rows(days) == [(5850, 100, 58.5, True)]
    assert books.column("select count(*) from cash.covenant_tests where covenant = 'Days'") == [5]
    assert set(books.column("select headroom from cash.covenant_tests where covenant = 'UK floor'")) == {750}
    assert "Days was breached on 2024-03-31, at 58.5 days against a minimum of 60." in books.said("covenants_hold")
    books.drop(LEDGER, "p,2024-04-12,-112,US_OP,2500,", name="april.csv")
    assert books.on("2024-04-13").rows(f"from cash.forecast_daily where parameter = 'Debt' and {APRIL}") == []


def test_a_credit_line_follows_the_ledger_and_expires(books):
    header = "credit_line,cash_code,limit,drawn,drawn_on,parameter,expires"
    books.table("credit_lines", header, "Revolver,US_OP,1000,100,2024-02-29,Debt,", "Old,UK_OP,500,,,,2024-03-31")
    books.drop(LEDGER, "p,2024-02-12,100,US_OP,2500,", "q,2024-03-12,300,US_OP,2500,", name="draws.csv")
    assert books.rows("select credit_line, drawn, headroom from cash.credit_position order by 1") == [
        ("Old", 0, 0),
        ("Revolver", 400, 600),
    ]


def zipped(text):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("eurofxref-hist.csv", text)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        ECB_XML.encode(),
        b"Date, USD, JPY, GBP, \n28 March 2024, 1.08, N/A, 0.54, \n",
        zipped("Date,USD,JPY,GBP,\n2024-03-28,1.08,N/A,0.54,\n"),
    ],
    ids=["xml", "csv", "zip"],
)
def test_each_of_the_ecbs_files_gives_the_same_rates(content):
    assert ecb.is_ecbs(content)
    assert ecb.read(content, "a.csv").frames["rates"].rows() == [
        (date(2024, 3, 28), "USD", D("1.08")),
        (date(2024, 3, 28), "GBP", D("0.54")),
    ]


def test_the_ecbs_rates_are_crossed_through_the_euro_and_your_own_win(books):
    books.drop(ECB_XML, name="eurofxref-daily.xml", feed="rates")
    on_that_day = "select currency, rate from cash.rates where date = '2024-03-28'"
    assert books.lookup(on_that_day) == {"EUR": D("1.08"), "GBP": 2}
    books.table("rates", "date,currency,rate", "2024-03-28,GBP,0.5")
    assert books.lookup(on_that_day)["GBP"] == D("0.5")
    assert "Is it the wrong way up?" in books.said("own_rates_are_near_the_ecbs")
    with pytest.raises(Refused, match="not a file of the ECB's"):
        ecb.read(b"date,currency,rate\n2024-03-28,GBP,2\n", "a.csv")
