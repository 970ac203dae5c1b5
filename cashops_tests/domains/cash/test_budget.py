"""Budgets as people keep them, their variances, and lines that are forecast from them."""

import textwrap

import pytest
import xlsxwriter

from cashops.core.errors import Refused
from cashops.domains.cash.budget import reading
from cashops.intake.options import FeedOptions
from cashops_tests.domains.cash.groups import group

FIGURES = "select month, parameter, sum(amount) from cash.budget_figures group by all"
EXPECTED = {("2024-03-01", "Sales"): 1100, ("2024-04-01", "Sales"): 1200}
EXPECTED |= {("2024-03-01", "Payroll"): -800, ("2024-04-01", "Payroll"): -900}
REPORT = """
    Example Inc
    Budget 2024

    ,Mar,Q1,Apr,Total
    Income,,,,
      4000 Sales,"1,100","1,100","1,200","2,300"
    Total Income,"1,100","1,100","1,200","2,300"
    Expenses,,,,
      6000 Wages,500,500,900,"1,400"
      6000 Bonuses,300,300,-,300
    Total Expenses,800,800,900,"1,700"
    Net Income,300,300,300,600
"""
FORMS = {
    "report": REPORT,
    "signed": "Line,Mar-24,Apr-24\nsales,1100,1200\nPayroll,(800),(900)\nTotal,300,300",
    "unsigned": "parameter;2024-03;2024-04\nSales;1.100,00;1.200,00\nPayroll;800,00;900,00",
    "credits": "Account,01/03/2024,01/04/2024\n4000,-1100,-1200\n6000,800,900",
    "thousands": "In $000\nCategory,March 2024,April 2024\nSales,1.1,1.2\nPayroll,0.8,0.9",
    "names last": "Mar 2024,Apr 2024,Total,Category\n1100,1200,2300,Sales\n800,900,1700,Payroll",
    "total first": "Total,Apr 2024,Mar 2024,Line\n2300,1200,1100,Sales\n1700,900,800,Payroll",
    "no corner": "Mar 2024,Apr 2024\nSales,1100,1200\nPayroll,800,900",
    "months down": "Budget 2024\nMonth,Sales,Payroll,Net\nMar,1100,800,300\nApr,1200,900,300\nTotal,2300,1700,600",
    "subtotal above": "Line,Mar 2024,Apr 2024\nSales,1100,1200\nPayroll,800,900\n6000 Pay,500,900\n6000 Bonus,300,",
    "years": "Year,Month,Line,Amount\n2024,Mar,Sales,1100\n2024,Apr,Sales,1200\n2024,Mar,Payroll,800\n"
    "2024,Apr,Payroll,900",
    "long": "parameter,month,amount\nSales,2024-03,1100\nSales,2024-04,1200\nPayroll,2024-03,-800\n"
    "Payroll,2024-04,-900",
}


@pytest.fixture
def books(books):
    return group(books)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_budget(books, form):
    books.drop(FORMS[form], name="Board plan.csv", feed="budgets")
    assert books.lookup(FIGURES) == EXPECTED
    assert books.column("select distinct budget_name from cash.budget_figures") == ["Board plan"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (REPORT.replace('500,500,900,"1,400"', '500,500,900,"1,900"'), "its months add up to 1,400.00"),
        (REPORT.replace("      6000 Bonuses,300,300,-,300\n", ""), "is not the sum of the rows above it"),
        ("Budget FY2025\nLine,Nov,Dec,Jan\nSales,1,2,3", "Its months have no year"),
        ("Line,Mar 2024,Mar 2024\nSales,1,2", "A month has several columns"),
        ("Line,Mar 2024\nSales,soon", "row 2"),
        ("Entity,Line,Mar 2024\nUK,Sales,1\n,Payroll,2", "could be of UK or of the whole group"),
        ("Line,Amount\nSales,1", "No row of it is a budget's header"),
    ],
)
def test_a_budget_in_doubt_is_refused(text, said):
    with pytest.raises(Refused) as refusal:
        reading.read(textwrap.dedent(text).encode(), "a.csv", FeedOptions(), "USD")
    assert said in str(refusal.value)


@pytest.mark.parametrize(
    ("row", "said"), [("Salez,5", "row 3: Salez is neither a line"), ("Debt,5", "row 3: Debt could be money in or out")]
)
def test_a_row_with_no_line_or_no_sign_stops_the_run(books, row, said):
    books.table("budget", "parameter,Mar 2024", "Payroll,800", row)
    assert said in books.said("budgets_are_understood")


@pytest.mark.parametrize(
    "text",
    [
        "Entity,Line,Mar 2024\nUK,Sales,10\n,Payroll,20\nUS,Sales,300\n,Payroll,400",
        "Line,Mar 2024\nSubsidiary Ltd,\nIncome,\nSales,£10\nCosts,\nPayroll,£20\n"
        "US,\nIncome,\nSales,300\nCosts,\nPayroll,400",
    ],
)
def test_a_block_of_rows_is_of_the_entity_at_its_head_and_in_its_currency(books, text):
    books.drop(text, name="Plan.csv", feed="budgets")
    assert books.lookup(FIGURES) == {("2024-03-01", "Sales"): 320, ("2024-03-01", "Payroll"): -440}
    assert books.verdict("budgets_are_understood").passed


@pytest.mark.parametrize("text", ["Line,Mar 2024\nSales,£10", "Entity,Currency,Line,Mar 2024\nUS,gbp,Sales,10"])
def test_a_budget_in_another_currency_stops_the_run(books, text):
    books.drop(text, name="Plan.csv", feed="budgets")
    assert "Sales is in GBP, but the budget of" in books.said("budgets_are_understood")


def test_a_workbook_may_have_a_sheet_for_each_entity_but_no_summary_beside_them(books):
    def save(**sales):
        path = books.drop("", name="Plan.xlsx", feed="budgets")
        with xlsxwriter.Workbook(path) as book:
            for name, amount in sales.items():
                sheet = book.add_worksheet(name)
                sheet.write_column(0, 0, ["Line", "Sales"])
                sheet.write_column(0, 1, ["Mar 2024", amount])

    save(US=300, UK=10, Summary=320)
    assert "the sheets Summary and UK both have a budget for March 2024" in books.said("budgets_are_understood")
    books.feeds("cash/budgets: {sheets: [US, UK]}")
    assert books.lookup(FIGURES) == {("2024-03-01", "Sales"): 320}
    books.feeds("")
    save(US=300, UK=20)
    assert books.lookup(FIGURES) == {("2024-03-01", "Sales"): 340}
    assert books.verdict("budgets_are_understood").passed


def test_a_line_is_forecast_from_its_entities_budgets_after_its_terms(books):
    lines = (
        "Sales,operating,seasonal,",
        "Payroll,operating,budget,15",
        "Suppliers,operating,seasonal,",
        "Debt,financing,none,",
    )
    books.table("parameters", "parameter,section,forecast,terms_days", *lines)
    books.table("budget", "entity,parameter,Mar 2024,Apr 2024", "US,Payroll,310,600", "UK,Payroll,0,1500")
    months = (
        "select amount, forecast_method from cash.cashflow_forecast where parameter = 'Payroll' order by month limit 2"
    )
    assert books.rows(months) == [(-150 - 300 - 1500, "budget"), (-900, "average (short history)")]
    april = "select entity, own_amount from cash.entity_cashflow_enriched"
    april += " where parameter = 'Payroll' and month = '2024-04-01'"
    assert books.lookup(april) == pytest.approx({"US": -450, "UK": -750}, abs=5)
    variance = (
        "select budget, actual, forecast, variance from cash.budget_variance where parameter = 'Payroll' order by month"
    )
    assert books.rows(variance) == [(-310, -900, None, -590), (-3600, None, -1950, 1650)]
