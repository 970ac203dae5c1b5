"""Supplier bills: their lists, their days, and the forecast that they replace."""

import textwrap
from datetime import UTC, date, datetime, timedelta

import pytest

from cashops.access import approvals
from cashops.access.actions import View
from cashops.core.errors import Refused
from cashops.domains.cash import published
from cashops.domains.cash.payables import payment_run, reading
from cashops.domains.cash.payables.actions import HoldBills, MoveBills, ReleaseBills, SplitBill
from cashops.intake.options import FeedOptions
from cashops_tests.domains.cash.groups import BILLS, LEDGER, bills, group
from cashops_tests.domains.collections.support import PERSON
from cashops_tests.support import D

EXPECTED = "select bill_id, expected_date from cash.payables"
TOTAL = "select sum(amount) from cash.forecast_daily where parameter = 'Suppliers'"
BY_AGE = """
    Example Inc
    A/P Aging Detail
    As of March 31, 2024

    ,Date,Transaction Type,Num,Vendor,Due Date,Past Due,Amount,Open Balance
    1 - 30 days past due,,,,,,,,
    ,02/14/2024,Bill,17,Alder,03/15/2024,16,"1,500.00","1,200.00"
    ,02/20/2024,Vendor Credit,,Alder,,,-200.00,-200.00
    Total for 1 - 30 days past due,,,,,,,"$1,300.00","$1,000.00"
    Current,,,,,,,,
    ,03/20/2024,Bill,B9,Total Tools,04/19/2024,,50.00,50.00
    Total for Current,,,,,,,$50.00,$50.00
    TOTAL,,,,,,,"$1,350.00","$1,050.00"
"""
BY_SUPPLIER = """
    Aged Payables Detail
    As at 31 March 2024

    Invoice Date,Due Date,Invoice Reference,Current,1 Month,Total
    Alder,,,,,
    14 Feb 2024,15 Mar 2024,17,,1000.00,1000.00
    Total Alder,,,,1000.00,1000.00
    Birch,,,,,
    20 Mar 2024,19 Apr 2024,B9,50.00,,50.00
    Total Birch,,,50.00,,50.00
"""
BY_LINE = """
    ContactName,InvoiceNumber,InvoiceDate,DueDate,Total,InvoiceAmountDue,LineAmount,AccountCode,Currency,Status
    Alder,17,14/02/2024,15/03/2024,1500,1000,900,5000,USD,Awaiting Payment
    Alder,17,14/02/2024,15/03/2024,1500,1000,600,5100,USD,Awaiting Payment
    Birch,B9,20/03/2024,19/04/2024,50,50,50,5000,USD,Awaiting Payment
    Birch,B8,20/01/2024,19/02/2024,70,0,70,5000,USD,Paid
    Cedar,C1,21/03/2024,20/04/2024,80,80,80,5000,USD,Draft
"""
NET = "Lieferant;Rechnungsnummer;Fälligkeit;Betrag;bezahlt\nAlder;17;15.03.2024;1.500,00;500,00\n"
NET += "Birch;B9;19.04.2024;50,00;\n"


def read(text, **options):
    return reading.read(
        textwrap.dedent(text).lstrip("\n").replace("As of March 31, 2024", '"As of March 31, 2024"').encode(),
        "a.csv",
        FeedOptions(**options),
        "USD",
    )


@pytest.mark.parametrize("text", [BY_AGE, BY_SUPPLIER, BY_LINE, NET], ids=["by age", "by supplier", "by line", "net"])
def test_lists_as_other_systems_print_them(text):
    assert reading.figures(read(text)).startswith("1,050.00")
    assert read(text).frames["rows"].row(0)[:3] == ("17", "Alder", date(2024, 3, 15))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (BY_AGE.replace("$1,050.00", "$2,050.00"), "The printed total is 2,050.00"),
        (f"{BILLS}\n1,Alder,2024-03-15,-10\n", "sign=inflow_positive  what is owed has a minus: 10.00 owed"),
        ("Vendor,Invoice,Due date,Amount\nAlder,1,2024-03-15,10\n", "Nothing in it says which bills are paid"),
        (f"{BILLS},description\n1,Alder,2024-03-15,10,Ink\n1,Alder,2024-03-15,10,Pens\n", "invoice_lines=repeat"),
        (f"{BILLS},status\n1,Alder,2024-03-15,10,Mulling\n", "Is such an invoice owed?"),
        ("Customer,Invoice,Due date,Open balance\nAlder,1,2024-03-15,10\n", "what customers owe"),
        (f"{BILLS}\n1,Alder,,10\n", "row 2"),
    ],
)
def test_a_list_that_is_in_doubt_is_not_loaded(text, said):
    with pytest.raises(Refused) as refusal:
        read(text)
    assert said in str(refusal.value)


@pytest.fixture
def books(books):
    """Suppliers are paid 700 on every Tuesday."""
    books.map(Suppliers="2000 operating ap")
    books.settings("calendar: none", "opening_balance: {date: 2024-01-01, amount: 20000}")
    tuesdays = (date(2024, 1, 2) + timedelta(weeks=n) for n in range(13))
    books.drop(
        "post_date,amount,gl_account,counterparty", *(f"{day},-700,2000,Oak" for day in tuesdays), "2024-03-29,0,2000,"
    )
    return books.on("2024-04-01")


def test_bills_replace_what_stood_for_them_and_no_more(books):
    assert books.column(TOTAL) == [-13 * 700]
    bills(books, "1,Alder,2024-04-11,100")
    assert books.column(TOTAL) == [-13 * 700]
    # Five runs fall within the terms of 30 days.
    bills(books, "1,Alder,2024-04-11,100", "2,Birch,2024-03-01,420000")
    assert books.column(TOTAL) == [-420100 - 8 * 700]
    assert books.lookup(EXPECTED) == {"1": "2024-04-09", "2": "2024-04-02"}
    assert books.verdict("days_agree_with_months").passed


def test_overdue_bills_are_paid_in_turn_and_credits_go_against_the_oldest(books):
    bills(books, *(f"{n},S{n},2024-02-0{n},100" for n in range(1, 5)), "5,S1,2024-04-20,50", "C,S1,2024-03-01,-120")
    assert books.lookup(EXPECTED) == {
        "1": None,
        "C": None,
        "2": "2024-04-02",
        "3": "2024-04-09",
        "4": "2024-04-16",
        "5": "2024-04-16",
    }
    assert books.column("select sum(amount) from cash.bill_payments") == [330]


def test_the_latest_list_counts_and_earlier_ones_show_how_each_supplier_is_paid(books):
    bills(books, "3,Oak Ltd,2024-04-09,60", "4,Birch,2024-04-09,60")
    bills(books, "1,Oak Ltd,2024-01-02,700", day="2024-01-14")
    bills(books, "2,Oak Ltd,2024-01-23,700", day="2024-01-20")
    bills(books, "2,Oak Ltd,2024-01-23,700", day="2024-02-04")
    bills(books, day="2024-02-09")
    assert books.rows("select bill_id, expected_date, basis from cash.payables order by 1") == [
        ("3", "2024-04-23", "supplier"),
        ("4", "2024-04-09", "due"),
    ]


def test_a_bill_that_the_ledger_has_paid_since_its_list_drops_out(books):
    bills(
        books,
        "1,OAK,2024-03-20,300",
        "2,OAK,2024-03-21,400",
        "3,OAK,2024-04-21,250",
        "4,Birch,2024-03-20,700",
        day="2024-03-22",
    )
    assert books.lookup(EXPECTED).keys() == {"3", "4"}


def test_duplicates_are_flagged_and_instalments_are_not(books):
    rows = (
        "INV-00123,Alder Ltd,2024-04-10,90",
        "123,ALDER,2024-04-12,90",
        "124,Alder,2024-04-12,90",
        "7,Birch,2024-04-12,5",
        "7,Birch,2024-05-12,5",
    )
    bills(books, *rows)
    assert books.rows("select bill_id, duplicate_of from cash.payables where duplicate_of is not null") == [
        ("123", "Alder Ltd/INV-00123")
    ]


@pytest.mark.parametrize(("entity", "said"), [("FR", "is of FR, which is not one of"), ("", "names no entity")])
def test_a_bill_of_an_unknown_entity_stops_the_run(books, entity, said):
    (books.project.inbox / "cash/transactions/a.csv").unlink()
    bills(group(books), f"1,Alder,2024-04-10,90,{entity}", header=f"{BILLS},entity")
    assert f"row 2: bill 1 of Alder {said}" in books.said("bills_can_be_placed")


def test_each_entity_has_its_own_list_in_its_own_currency(books):
    bills(group(books), "1,Yew,2024-04-10,90", folder="payables/uk")
    bills(books, "1,Alder,2024-04-10,90", folder="payables/us")
    assert books.rows("select entity, cash_code, value from cash.payables order by 1") == [
        ("UK", "UK_OP", 180),
        ("US", "US_OP", 90),
    ]


@pytest.fixture
def entities(books):
    (books.project.inbox / "cash/transactions/a.csv").unlink()
    return group(books)


def test_a_list_leaves_the_bills_of_entities_that_it_does_not_name(entities):
    header, owed = f"{BILLS},entity", "select bill_key from cash.payables order by 1"
    bills(entities, "1,Alder,2024-04-20,300,US", "2,Yew,2024-04-02,40,UK", header=header, day="2024-03-20")
    entities.drop(header, "3,Yew,2024-04-02,50,UK", name="uk-2024-03-27.csv", feed="payables")
    assert entities.column(owed) == ["UK/Yew/3", "US/Alder/1"]
    bills(entities, "4,Birch,2024-04-20,10,US", header=header, day="2024-03-28")
    assert entities.column(owed) == ["UK/Yew/3", "US/Birch/4"]


def test_an_entity_that_has_left_the_groups_list_owes_nothing(entities):
    header = f"{BILLS},entity"
    bills(entities, "1,Alder,2024-04-20,300,US", "2,Oak,2024-03-21,40,UK", header=header, day="2024-03-20")
    bills(entities, "1,Alder,2024-04-20,300,US", header=header, day="2024-03-24")
    assert entities.column("select bill_key from cash.bill_payments") == ["US/Alder/1"]


def test_a_paid_bill_stays_in_the_forecast_until_its_own_entitys_ledger_has_it(entities):
    bills(entities, "2,Oak,2024-03-27,40", day="2024-03-25", folder="payables/uk")
    bills(entities, day="2024-03-28", folder="payables/uk")
    # The parent's ledger reaches the 29th, and the subsidiary's the 25th.
    assert entities.rows("select entity, amount from cash.bill_payments") == [("UK", 40)]


def test_a_bill_repeats_none_of_another_entity(entities):
    rows = (f"{number},Alder,2024-04-20,300,{entity},USD" for number, entity in ((1, "US"), (1, "UK"), ("INV-1", "UK")))
    bills(entities, *rows, header=f"{BILLS},entity,currency")
    assert entities.lookup("select bill_key, duplicate_of from cash.payables") == {
        "US/Alder/1": None,
        "UK/Alder/1": None,
        "UK/Alder/INV-1": "UK/Alder/1",
    }


def test_the_next_list_clears_a_bill_of_an_unknown_entity(entities):
    header = f"{BILLS},entity"
    bills(entities, "1,Alder,2024-04-20,300,US", "2,Yew,2024-04-02,40,UJ", header=header, day="2024-03-30")
    bills(entities, "1,Alder,2024-04-20,300,US", "2,Yew,2024-04-02,40,UK", header=header)
    assert entities.verdict("bills_can_be_placed").passed
    assert entities.column("select bill_key from cash.bill_payments order by 1") == ["UK/Yew/2", "US/Alder/1"]


def test_a_small_bill_does_not_bring_back_the_scheduled_payment_that_another_replaces(entities):
    entities.table("schedules", "schedule_id,parameter,amount,first_date,every_months", "rent,Debt,-10000,2024-04-25,1")
    rows = "R1,Landlord,2024-04-25,10000,US,2024-03-26,2500", "R2,Landlord,2024-04-04,50,US,2024-03-28,2500"
    bills(entities, *rows, header=f"{BILLS},entity,bill_date,gl_account")
    months = "select amount from cash.cashflow_forecast where parameter = 'Debt' order by month limit 2"
    assert entities.column(months) == [-10050, -10000]
    # The ledger is still at March, and the rent is overdue.
    bills(entities, *rows, header=f"{BILLS},entity,bill_date,gl_account", day="2024-04-26")
    assert entities.on("2024-04-26").column(months) == [-10050, -10000]


def test_a_small_bill_on_short_terms_changes_little_of_what_a_large_one_replaces(books):
    bills(books, "1,Alder,2024-04-25,3500,2024-03-26", "2,Birch,2024-04-04,5,2024-03-28", header=f"{BILLS},bill_date")
    # The large bill alone leaves the weeks at 13 runs.
    assert books.column(TOTAL) == [pytest.approx(D(-13 * 700 - 5), abs=5)]


def test_the_ledgers_payments_since_a_list_come_off_its_bills(entities):
    rows = ["A1,Alder,2024-04-20,30000,", "A0,Alder,2024-04-01,500,disputed", "C1,Cedar,2024-04-20,5000,"]
    rows += ["B1,Birch,2024-04-20,1000,", "B2,Birch,2024-04-21,2000,", "B3,Birch,2024-04-22,4000,"]
    rows += ["E1,Elm,2024-04-20,100,", "E2,Elm,2024-04-21,200,"]
    bills(entities, *(f"{row},US" for row in rows), "Y1,Alder,2024-04-20,77,,UK", header=f"{BILLS},status,entity")
    paid = {"Alder": 20000, "Birch": 6000, "Cedar": 4900, "Elm": 150}
    entities.drop(LEDGER, *(f"{to},2024-04-02,-{amount},US_OP,2000,{to}" for to, amount in paid.items()), name="b.csv")
    owed = entities.on("2024-04-03").lookup("select bill_id, to_pay from cash.payables")
    assert owed == {"A0": 500, "A1": 10000, "B1": 1000, "C1": 100, "E2": 150, "Y1": 77}


def test_a_paid_bill_stays_in_the_forecast_until_the_ledger_has_it(books):
    bills(books, "1,Oak,2024-04-05,420000")
    assert books.on("2024-04-10").column(TOTAL) == [-420000 - 8 * 700]
    bills(books, day="2024-04-10")
    assert books.column(TOTAL) == [-420000 - 8 * 700]
    assert books.rows(EXPECTED) == []
    assert books.verdict("every_bill_is_forecast_once").passed and books.verdict("days_agree_with_months").passed
    payments, header = "select cash_date, amount from cash.bill_payments", "post_date,amount,gl_account,counterparty"
    assert books.lookup(payments) == {"2024-04-05": 420000}
    books.drop(header, "2024-04-08,-400000,2000,Oak", name="b.csv")
    assert books.lookup(payments) == {"2024-04-09": 20000}
    books.drop(header, "2024-04-10,-1,2000,Elm", name="c.csv")
    assert books.lookup(payments) == {}


def test_only_what_was_paid_between_two_lists_waits_for_the_ledger(books):
    before_and_after = {
        "Part": (["1,2024-04-05,900,"], ["1,2024-04-05,600,"]),
        "Marked": (["1,2024-04-05,80,"], ["1,2024-04-05,0,paid"]),
        "Instalment": (["1,2024-04-05,70,", "1,2024-05-05,70,"], ["1,2024-05-05,70,"]),
        "Credited": (["1,2024-04-05,100,", "C,2024-04-05,-40,"], []),
        "Offset": (["1,2024-04-05,100,", "C,2024-04-05,-40,"], ["1,2024-04-05,60,"]),
        "Voided": (["1,2024-04-05,50,"], ["1,2024-04-05,50,void"]),
        "Contested": (["1,2024-04-05,50,disputed"], []),
        "Copied": (["1,2024-04-05,50,", "INV-1,2024-04-05,50,"], ["1,2024-04-05,50,"]),
        "Booked": (["1,2024-03-25,50,"], []),
    }
    header = "supplier,bill_id,due_date,amount_due,status"
    for side, day in enumerate(("2024-03-22", "2024-04-10")):
        rows = (f"{supplier},{row}" for supplier, sides in before_and_after.items() for row in sides[side])
        bills(books, *rows, header=header, day=day)
    paid = "select bill_key, amount from cash.bill_payments anti join cash.payables using (bill_key)"
    assert books.on("2024-04-10").lookup(paid) == {
        f"{supplier}/1 (paid by 2024-04-10)": amount
        for supplier, amount in {"Part": 300, "Marked": 80, "Instalment": 70, "Credited": 60}.items()
    }


def decide(books, action):
    change = action.change(View(books.project))
    approvals.submit(books.project, PERSON, action, datetime.now(UTC), change)
    books.on("2024-04-01")
    return action.notes(change)


@pytest.mark.integration
def test_people_move_split_and_hold_bills_and_the_run_keeps_the_minimum(books):
    books.settings("calendar: none", "opening_balance: {date: 2024-01-01, amount: 20000}", "minimum_balance: 3000")
    bills(
        books, "1,Alder,2024-04-02,5000", "2,Birch,2024-04-03,4000", "3,Cedar,2024-04-04,1000", "4,Cedar,2024-04-05,10"
    )
    books.publish()
    with published.connect(books.project, books.version) as con:
        run = payment_run.propose(con, {("Cedar", "4"): "a listed party"})
    assert [(bill["bill_id"], bill["why_not"]) for bill in run] == [
        ("1", None),
        ("3", None),
        ("2", "Cash as a whole would fall below its minimum"),
        ("4", "Screening has flagged it: a listed party"),
    ]
    lowest = "select closing_cash from cash.cash_position_daily where is_lowest"
    assert decide(books, HoldBills(bills=["cedar"])) == [
        "The lowest day goes from -4,710.00 on 2024-06-25 to -3,700.00 on 2024-06-25."
    ]
    assert books.column(lowest) == [-3700]
    decide(books, MoveBills(bills=["2"], day=date(2024, 8, 1)))
    decide(books, SplitBill(bill="1", amount=D(1500), day=date(2024, 4, 5), rest_day=date(2024, 5, 6)))
    decide(books, ReleaseBills(bills=["4"]))
    payments = "select cash_date, amount from cash.bill_payments semi join cash.payables using (bill_key)"
    assert books.lookup(payments) == {"2024-04-02": 10, "2024-04-05": 1500, "2024-05-06": 3500, "2024-08-01": 4000}
    bills(books, "1,Alder,2024-04-02,3500", day="2024-04-01")
    assert books.lookup(payments) == {"2024-05-06": 3500}
    bills(books, "1,Alder,2024-04-02,3600", day="2024-04-01")
    assert books.lookup(payments) == {"2024-04-02": 3600}
    assert "the split no longer applies" in books.said("bills_need_no_attention")
    decide(books, SplitBill(bill="1", amount=D(1400), day=date(2024, 4, 5), rest_day=date(2024, 5, 6), rest_parts=7))
    bills(books, "1,Alder,2024-04-02,1028.60", day="2024-04-01")
    assert books.lookup(payments) == {"2024-06-10": D("514.28"), "2024-06-17": D("514.32")}
    with pytest.raises(Refused, match="is past"):
        decide(books, MoveBills(bills=["2"], day=date(2024, 3, 1)))
