"""Entities, their eliminations, and each one's own view."""

import re
from datetime import UTC, date, datetime, timedelta

import pytest

from cashops.access import approvals
from cashops.core.errors import Refused
from cashops.domains.cash import published
from cashops.domains.cash.close.actions import Close, Reopen
from cashops_tests.domains.cash.groups import ACCOUNTS, BILLS, LEDGER, bills, borrowing, group, rates
from cashops_tests.domains.collections.support import PERSON
from cashops_tests.support import D, plain

MARCH = "month = '2024-03-01'"
NET = f"select entity, sum(amount) from cash.entity_cashflow_monthly where {MARCH} group by 1"
CLOSING = f"select entity, closing_cash from cash.entity_position_monthly where {MARCH}"


@pytest.fixture
def books(books):
    return group(books)


def more(books, *rows, header=LEDGER):
    books.drop(header, *rows, name="more.csv")


def test_each_entity_has_its_own_rules_and_currency_and_the_flows_between_them(books):
    own = f"select entity, parameter, sum(own_amount) from cash.entity_cashflow_enriched where {MARCH} group by all"
    assert books.lookup(own) == {
        ("US", "Sales"): 1000,
        ("US", "Payroll"): -600,
        ("US", "Suppliers"): -90,
        ("US", "Between entities"): -200,
        ("UK", "Between entities"): 100,
        ("UK", "Payroll"): -150,
        ("UK", "Suppliers"): -30,
    }
    assert books.lookup(NET) == {"US": 110, "UK": -160, "Eliminations": 0}
    assert books.lookup(CLOSING) == {"US": 14330, "UK": 260}
    assert books.column(f"select closing_cash from cash.cash_position_monthly where {MARCH}") == [14330 + 2 * 260]
    assert books.verdict("entities_add_up_to_the_group").passed


def test_transfers_in_transit_with_one_side_and_at_another_rate_are_told_apart(books):
    more(
        books,
        "a,2024-03-01,-1000,US_OP,1900,",
        "b,2024-03-04,490,UK_OP,1900,",
        "c,2024-03-18,-77,US_OP,1900,",
        "d,2024-03-28,-55,US_OP,1900,",
    )
    sides = "select unique_id, state, other_code, difference from cash.transfer_sides"
    sides += " where length(unique_id) = 1 order by 1"
    assert books.rows(sides) == [
        ("a", "paired", "UK_OP", None),
        ("b", "paired", "US_OP", -20),
        ("c", "one_sided", None, None),
        ("d", "in_transit", None, None),
    ]
    assert books.lookup(NET) == {"US": 110 - 1132, "UK": -160 + 980, "Eliminations": 132}
    assert books.verdict("entities_add_up_to_the_group").passed
    assert "US has 1 transfer with no other side in any entity (net -77.00)" in books.said(
        "flows_between_entities_have_two_sides"
    )


def test_a_rate_moves_the_group_and_not_the_subsidiarys_own_figures(books):
    books.table("accounts", f"{ACCOUNTS},currency", "US_OP,US", "US_PAY,US", "ESCROW,US", "UK_OP,UK", "UK_USD,UK,,,USD")
    rates(books, "2024-03-31,GBP,2.5")
    more(books, "a,2024-03-04,-50,UK_OP,1900,", "b,2024-03-04,100,UK_USD,1900,")
    # 210 pounds are worth 105 dollars more, and 100 dollars 10 pounds less.
    exchange = "select amount, own_amount from cash.entity_cashflow_enriched where section = 'exchange'"
    assert sorted(books.rows(exchange)) == [(0, -10), (105, 0)]
    assert books.lookup(CLOSING)["UK"] == 210 + 40
    assert books.verdict("entities_add_up_to_the_group").passed


def test_a_line_that_the_rules_exclude_still_moves_each_entitys_cash(books):
    books.parameters("Loans within the group,excluded")
    books.table("rules", "rule_id,type,gl_account,parameter", "1,GL_EXACT,1800,Loans within the group")
    more(books, "a,2024-03-01,-100,US_OP,1800,", "b,2024-03-01,50,UK_OP,1800,")
    assert books.lookup(CLOSING) == {"US": 14230, "UK": 310}


@pytest.mark.parametrize(
    ("header", "row", "said"),
    [
        (LEDGER, "a,2024-03-04,5,FR_OP,4000,", "more.csv, row 2: the row is of the bank account FR_OP, so its entity"),
        (f"{LEDGER},Legal entity", "a,2024-03-04,5,US_OP,4000,,FR", "row 2: the row says that it is of FR, but"),
    ],
)
def test_a_row_of_an_unknown_account_or_entity_is_named_and_stops_the_run(books, header, row, said):
    more(books, row, header=header)
    assert said in books.said("rows_have_their_entity")
    assert books.verdict("rows_have_their_entity").blocks


@pytest.mark.parametrize(
    ("row", "said"), [("UK_OP,UKK", "is not in entities.csv. Did you mean"), ("UK_OP,", "Say whose this is")]
)
def test_an_account_needs_a_listed_entity(books, row, said):
    books.table("accounts", "cash_code,entity", row)
    assert said in books.refusal()


@pytest.mark.parametrize(
    ("table", "lines", "said"),
    [
        ("credit_lines", ("credit_line,limit", "Revolver,900", "Total,900"), "would then count twice"),
        ("entities", ("entity", "US", "UK", "Total"), "would then count twice"),
        (
            "loans",
            (
                "loan_id;balance;interest_percent;first_date;last_date;repayment;parameter",
                "Term;120.000;4,5;2024-04-15;2025-03-15;equal;Debt",
            ),
            "before thousands or before decimals",
        ),
    ],
)
def test_a_total_row_or_an_unclear_amount_in_the_groups_rules_is_refused(books, table, lines, said):
    books.table(table, *lines)
    assert said in books.refusal()


def daily(books, uk_through):
    """Each business day the parent takes in 100 and pays 70, and the subsidiary pays 10 pounds."""
    days = [day for n in range(193) if (day := date(2023, 10, 2) + timedelta(n)).weekday() < 5]
    rows = [f"us{day},{day},100,US_OP,4000," for day in days]
    rows += [f"uk{day},{day},-10,UK_OP,6000," for day in days if str(day) <= uk_through]
    rows += [f"pay{day},{day},-70,US_OP,6000," for day in days]
    rows += ["a,2024-02-05,-600,US_OP,1900,", "b,2024-02-05,300,UK_OP,1900,", "c,2024-04-08,-620,US_OP,1900,"]
    rates(books, *(f"2023-{month}-01,GBP,2" for month in (10, 11, 12)))
    more(books, *rows)
    return books.on("2024-04-12")


@pytest.mark.parametrize(
    ("uk_through", "provisional"), [("2024-04-03", []), ("2024-03-26", [3]), ("2024-02-27", [2, 3])]
)
def test_the_days_that_an_entitys_ledger_lacks_are_forecast_and_not_taken_for_idle(books, uk_through, provisional):
    (books.project.inbox / "cash/transactions/a.csv").unlink()
    daily(books, uk_through)
    # 500 pounds at the start of the year, 610 from the parent, and 87 business days to the end of April.
    april = "select entity, closing_cash from cash.entity_position_daily where cash_date = '2024-04-30'"
    own = books.lookup(april)
    assert own["UK"] == pytest.approx(D(500 + 610 - 870), abs=25)
    assert books.column(april.replace("entity, ", "").replace("entity_", "cash_")) == [
        pytest.approx(own["US"] + 2 * own["UK"], abs=D("0.5"))
    ]
    assert books.column(
        "select balance from cash.account_position_daily where cash_code = 'UK_OP' and cash_date = '2024-04-30'"
    ) == [own["UK"]]
    months = "select month(month) from cash.{}_position_monthly where is_provisional {} order by 1"
    assert books.column(months.format("cash", "")) == provisional
    assert books.column(months.format("entity", "and entity = 'UK'")) == provisional
    assert books.column(months.format("entity", "and entity = 'US'")) == []
    assert f"The ledger of UK ends on {uk_through}" in books.said("no_period_is_missing")
    assert books.verdict("accounts_add_up_to_the_weeks").passed and books.verdict("days_agree_with_months").passed


def test_a_late_entitys_bills_and_scheduled_payments_count_once(books):
    (books.project.inbox / "cash/transactions/a.csv").unlink()
    daily(books, "2024-02-27")
    unloaded = "select parameter, sum(amount) from cash.forecast_unloaded group by all"
    usual = books.lookup(unloaded)["Payroll"]
    books.table("schedules", "schedule_id,parameter,amount,first_date,cash_code", "fee,Debt,-50,2024-03-05,UK_OP")
    bills(books, "1,Oak,2024-03-05,100,6000", day="2024-02-26", header=f"{BILLS},gl_account", folder="payables/uk")
    scheduled = books.column("select amount from cash.scheduled_payments")[0]
    assert books.lookup(unloaded) == pytest.approx({"Payroll": usual + 200, "Debt": scheduled}, abs=D("0.02"))
    assert books.column("select sum(value) from cash.bill_payments") == [200]
    assert books.column("select sum(amount) from cash.cashflow_forecast where parameter = 'Debt'") in ([0], [None])


def test_an_entitys_part_of_a_line_does_not_depend_on_its_pay_day(books):
    may = "select entity, own_amount from cash.entity_cashflow_enriched"
    may += " where parameter = 'Payroll' and month = '2024-05-01'"
    assert books.lookup(may) == pytest.approx({"US": -600, "UK": -150}, abs=D("0.5"))


def test_an_entity_that_is_often_quiet_is_not_behind(books):
    more(books, "a,2024-04-10,5,US_OP,4000,")
    assert books.on("2024-04-11").column("select entity from cash.entity_ledgers where is_behind") == []
    assert books.rows("from cash.forecast_unloaded") == []


def test_the_lowest_cash_of_a_week_is_unrestricted(books):
    lowest = books.column("select min(closing_cash) from cash.cash_position_daily group by week order by week")
    assert books.column("select lowest_cash + 9000 from cash.cash_position_weekly order by week") == lowest


def with_opening(books, uk, dates):
    amounts = f"{{US_OP: 5000, US_PAY: 0, ESCROW: 9000, UK_OP: {uk}}}"
    opening = f"opening_balance: {{date: 2024-02-01, cash_codes: {amounts}, dates: {{us: 2024-01-01, {dates}}}}}"
    books.settings("calendar: none", opening, "transfers: {gl_accounts: [1900]}")


def test_each_entity_may_give_its_opening_balance_on_a_day_of_its_own(books):
    with_opening(books, 340, "UK_OP: 2024-03-01")
    assert books.lookup(CLOSING) == {"US": 14330, "UK": 260}
    assert books.column(f"select closing_cash from cash.cash_position_monthly where {MARCH}") == [14330 + 2 * 260]
    with_opening(books, 340, "UK: 2024-06-01, FR: 2024-01-01")
    assert books.lookup(CLOSING) == {"US": None, "UK": None}
    assert "of UK is dated 2024-06-01, which its ledger does not reach" in books.said("anchor_fits_the_ledger")
    assert "FR, which is neither" in books.said("accounts_in_rules_are_usable")


def decide(books, action):
    approvals.submit(books.project, PERSON, action, datetime.now(UTC))


@pytest.mark.integration
def test_an_entitys_view_has_nothing_of_the_others_and_it_closes_by_itself(books):
    borrowing(books)
    books.publish()
    with published.of_entity(books.project, books.version, "uk") as con:

        def rows(sql):
            return [tuple(map(plain, row)) for row in con.execute(sql).fetchall()]

        for name in books.version.tables:
            text = str(rows(f"from cash.{name}"))
            assert not re.findall(r"Bluebell|Alder|ESCROW|US_PAY|Parent|(?<![.\d])(5330|14330|9000)", text), name
        assert rows(
            "select sum(signed_amount) from cash.categorized_transactions where month_of(cash_date) = '2024-03-01'"
        ) == [(-80,)]
        assert rows("select currency from cash.boundary") == [("GBP",)]
        april = "select closing_cash from cash.cash_position_{} where {} = '2024-04-{}'"
        assert rows(april.format("daily", "cash_date", 30)) == rows(april.format("monthly", "month", "01"))
    decide(books, Close(month=date(2024, 3, 1), entity="uk"))
    with pytest.raises(Refused, match="was closed by"):
        decide(books, Close(month=date(2024, 3, 1), entity="UK"))
    more(books, "a,2024-03-04,-7.5,UK_OP,6000,", "b,2024-03-04,-9,US_OP,6000,")
    assert books.rows("select entity, parameter, change from cash.entity_restatements") == [
        ("UK", "Payroll", D("-7.5"))
    ]
    assert books.rows("from cash.closed_months") == []
    decide(books, Reopen(month=date(2024, 3, 1), entity="UK", reason="Late payroll"))
    assert books.on("2024-04-01").rows("from cash.entity_restatements") == []


@pytest.mark.parametrize("uk_through", ["2024-04-03", "2024-02-27"])
def test_a_rent_in_the_days_that_an_entitys_ledger_lacks_counts_once_and_is_not_missing(books, uk_through):
    (books.project.inbox / "cash/transactions/a.csv").unlink()
    daily(books, uk_through)
    lines = books.project.rules / "cash/parameters.csv"
    lines.write_text(lines.read_text().replace("seasonal", "auto"))
    rents = [f"{month}-05" for month in ("2023-10", "2023-11", "2023-12", "2024-01", "2024-02", "2024-03")]
    books.drop(LEDGER, *(f"r{day},{day},-200,UK_OP,6000,Oak" for day in rents if day <= uk_through), name="rent.csv")
    april = "select closing_cash from cash.entity_position_daily where cash_date = '2024-04-30' and entity = 'UK'"
    assert books.column(april) == [pytest.approx(D(500 + 610 - 870 - 4 * 200), abs=25)]
    assert books.column("select state from cash.recurring_payments") == ["as_usual"]
