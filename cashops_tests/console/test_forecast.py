"""The thirteen weeks and the outlook, through the API."""

from decimal import Decimal

import fastexcel
import pytest

from cashops_tests.console.support import TARN
from cashops_tests.support import D


@pytest.fixture
def ann(firm, person):
    return person("ann", "treasurer")


def test_the_lowest_point_ahead_is_a_day_of_the_thirteen_weeks(ann):
    now, days = ann.get("/cash/summary"), ann.get("/cash/forecast/days", limit=100)["rows"]
    lowest = min(days, key=lambda day: D(day["closing_cash"]))
    assert (now["lowest_day"], now["lowest_cash"]) == (lowest["cash_date"], lowest["closing_cash"])
    assert ann.column("/cash/forecast/bridge", "amount")[-1] == now["cash"]


def test_each_week_is_the_sum_of_what_it_leads_to(ann):
    weeks = ann.get("/cash/forecast/weeks")["rows"]
    behind = [D(ann.get("/cash/forecast/week", week=each["week"])["sums"]["amount"]) for each in weeks]
    assert behind == [D(each["closing_cash"]) - D(each["opening_cash"]) for each in weeks]
    assert len(weeks) == 13 and any(behind)


def test_a_card_has_what_its_counterparty_owes_and_was_paid(ann):
    tarn = ann.get("/counterparties/card", who=TARN)["master"]["counterparty_id"]
    [dealings] = ann.get("/outlook/group", counterparty_id=tarn)["rows"]
    assert (dealings["owed"], dealings["paid"]) == ("100.00", "500.00")
    assert ann.column("/outlook/links", "basis", counterparty_id=tarn) == ["listed", "name"]
    assert ann.column("/outlook/high-risk-payments", "unique_id") == ["k"]
    assert ann.column("/outlook/receipts", "balance", account_id="U") == ["100.00"]
    assert ann.column("/outlook/receipts", "name", account_id="U") == ["Umber Ltd"]
    for measure in ("owed", "overdue", "expected", "received", "paid", "billing_payments"):
        behind = ann.get("/outlook/source-rows", measure=measure, counterparty_id=tarn, currency="USD")
        assert sum(Decimal(row["amount"]) for row in behind["rows"]) == Decimal(dealings[measure]), measure
    assert ann.column("/outlook/source-rows", "bill_id", measure="expected", counterparty_id=tarn) == ["U1"]
    assert ann.column("/outlook/source-rows", "amount", measure="owed", key="V", currency="EUR") == ["250.00"]


def test_the_outlook_names_no_counterparty_to_someone_below_their_tier(ann, person):
    def named(them):
        pack = fastexcel.read_excel(them.fetch("/board-pack").content)
        tables = them.column("/tables", "name", limit=1000)
        return (
            TARN in them.fetch("/attention").text,
            bool({"Concentration", "High-risk payments"} & {*pack.sheet_names}),
            "outlook.exposure" in tables,
        )

    administrator = person("administrator")
    assert (named(ann), named(administrator)) == ((True,) * 3, (False,) * 3)
    assert TARN in ann.fetch("/table", name="outlook.exposure").text
    administrator.get("/table", 403, name="outlook.exposure")


def test_the_outlooks_rules_are_checked_and_saving_them_makes_it_stale(ann):
    given = {
        "path": "outlook/settings.yaml",
        "based_on": ann.get("/rules/file", path="outlook/settings.yaml")["version"],
    }
    assert "billed_share" in ann.refusal("/rules/save", **given, text="billed_share: 2")
    assert "the rules have changed" not in ann.get("/freshness", domain="outlook")["changes"]
    ann.post("/rules/save", **given, text="receipts_parameter: Sales")
    assert "the rules have changed" in ann.get("/freshness", domain="outlook")["changes"]


def test_with_enough_history_the_board_pack_has_the_risk_and_the_accuracy(books, person):
    """Sales are 100 a month in one year and 125 in the next, so last year's figure is always a fifth short."""
    months = [
        (f"{year}-{month:02}-28", amount) for year, amount in ((2022, 100), (2023, 125)) for month in range(1, 13)
    ]
    books.drop("post_date,amount,gl_account", *(f"{day},{amount},4000" for day, amount in months), "2023-12-31,0,4000")
    books.map(Sales="4000 operating seasonal")
    books.settings("opening_balance: {date: 2022-01-01, amount: 0}", "minimum_balance: 9000")
    books.table("adjustments", "parameter,month,amount,reason", "Sales,2024-06,900,A fair")
    books.publish("2024-01-02")
    viewer = person("viewer")
    pack = fastexcel.read_excel(viewer.fetch("/board-pack").content)
    risk, scores = (
        pack.load_sheet(name, header_row=4).to_polars().row(at, named=True)
        for name, at in (("Risk", 0), ("Accuracy", -1))
    )
    assert risk["Cash low"] < risk["Closing cash"] == 2825 < risk["Cash high"]
    assert risk["Chance below minimum"] == 1
    assert (scores["Forecasts"], scores["Months ahead"], scores["Against baseline"]) == ("Backtests", "All", 1)
    assert pack.load_sheet("Adjustments", header_row=4).to_polars().row(0)[1:] == ("Sales", 900, 125, "A fair")
    last = viewer.get("/cash/forecast/scores", parameter="Sales")["rows"][0]
    assert (last["forecast"], last["actual"]) == ("100.00", "125.00")
