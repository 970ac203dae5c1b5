"""Payments whose payee is on a watchlist, or has bank details that are in doubt."""

from datetime import date

import polars as pl
import pytest

from cashops.domains.counterparties.conforming import vocabulary
from cashops.domains.counterparties.screening import comparing
from cashops.domains.outlook.alerts import payee_names
from cashops_tests.domains.outlook.test_links import Register

ALERTS = "select payee, amount, counterparty_id, reasons from outlook.payment_alerts order by amount"


@pytest.fixture
def inputs():
    made = Register()
    made.company("oak", "Oakhurst Consulting Ltd")
    made.company("zephyr", "Zephyr Media GmbH")
    return made


def hold(inputs, counterparty, **days):
    inputs.add("payment_holds", counterparty_id=counterparty, kind="unverified_account", reason="Changed.", **days)


def test_only_payments_made_while_an_account_was_in_doubt_are_flagged(inputs):
    hold(inputs, "oak", since=date(2024, 6, 10), until=date(2024, 6, 20))
    for amount, day in enumerate((9, 10, 20, 21), start=1):
        inputs.paid("Oakhurst Consulting", amount, date(2024, 6, day))
    inputs.paid("Oakhurst Consulting", -50, date(2024, 6, 15))
    inputs.paid("Zephyr Media", 60, date(2024, 6, 15))
    assert inputs.rows(ALERTS) == [("Oakhurst Consulting", amount, "oak", "Changed.") for amount in (2, 3)]
    assert inputs.problems()["no_recent_payment_is_flagged"] == (
        "Oakhurst Consulting was paid 5.00 USD in the last 30 days. Changed."
    )


def test_a_misspelt_payee_is_linked_and_one_that_only_may_be_held_is_flagged_too(inputs):
    inputs.company("delta", "Delta Foods Ltd"), inputs.company("delta2", "Delta Foods Ltd")
    inputs.company("jo", "Jolanta Smith", counterparty_type="individual")
    for each in ("oak", "delta2", "jo"):
        hold(inputs, each)
    names = ("OAKHURTS CONSULTING", "Delta Foods", "Smith, Jolanta", "Oakhurst Dental", "Oakhurst Consulting Group")
    for amount, name in enumerate(names, start=1):
        inputs.paid(name, amount)
    inputs.add("listed_links", kind="payee", key=names[4], source_file="links.csv", source_row=2)
    assert inputs.links()[names[0]] == ("oak", "similar_name") and inputs.links()[names[3]] == (None, "none")
    assert [row[1:] for row in inputs.rows(ALERTS)] == [
        (1, "oak", "Changed."),
        (2, "delta2", "It may be Delta Foods Ltd. Changed."),
        (3, "jo", "It may be Jolanta Smith. Changed."),
    ]


def test_a_payee_that_is_no_counterparty_is_screened_until_its_hit_is_cleared(inputs):
    inputs.add("watchlists", list="own", list_version="1", least_score=0.8)
    inputs.add("watchlist_entries", list="own", entry_id="1", name="Dmitri Halvorsk", entry_type="individual")
    inputs.paid("HALVORSK DMITRI", 5), inputs.paid("Zephyr Media", 6)
    assert inputs.rows(ALERTS) == [("HALVORSK DMITRI", 5, None, "The payee has an open hit on the watchlist own.")]
    assert "HALVORSK DMITRI has an open hit" in inputs.problems()["no_payee_hit_is_open"]
    [(hit, evidence)] = inputs.rows("select hit_id, evidence from outlook.payee_hits")
    inputs.add("hit_decisions", decision_id=1, hit_id=hit, evidence=evidence, verdict="cleared")
    assert not inputs.rows(ALERTS)


@pytest.mark.parametrize(
    "written",
    [
        "WIRE OUT 8812 OAKHURST CONSULTING LTD INV 4471",
        "ACH DEBIT Oakhurst Consulting DES:PAYMENT ID:99",
        "Fedwire via: First Bank BNF=Oakhurst Consulting",
        "Payment to Oakhurst Consulting for December",
        "Oakhurst Consulting Ltd December fees",
        "Oakhurst Consulting (USD)",
        "Oakhurst Consulting - V1001",
        "OAKHURST CONSULTING LI",
        "OAKHURST CONS",
        "Blue Cafe t/a Oakhurst Consulting",
    ],
)
def test_a_payee_is_found_among_references_and_when_cut_short(written):
    named = payee_names.names(pl.DataFrame({"payee": [written], "is_description": False}))["name"]
    held = pl.DataFrame({"listed": ["Oakhurst Consulting Ltd"], "party": "oak"})
    assert len(comparing.likenesses(named, held, vocabulary.build({}), 0.8, is_person=False))


def test_a_row_that_names_nobody_goes_by_its_description_and_one_hit_serves_every_reference(inputs):
    inputs.add("watchlists", list="own", list_version="1", least_score=0.8)
    inputs.add("watchlist_entries", list="own", entry_id="1", name="Dmitri Halvorsk", entry_type="individual")
    hold(inputs, "oak")
    for amount, memo in enumerate(
        ("WIRE TO OAKHURST CONSULTING REF 17", "CHAPS Dmitri Halvorsk 4471", "Rent"), start=1
    ):
        inputs.paid(None, amount)
        inputs.tables["categorized_transactions"][-1]["description"] = memo
    inputs.paid("Dmitri Halvorsk (2)", 4)
    assert [row[1:3] for row in inputs.rows(ALERTS)] == [(1, "oak"), (2, None), (4, None)]
    assert inputs.rows("select party_name from outlook.payee_hits") == [("Dmitri Halvorsk",)]


def test_an_open_bill_is_flagged_while_its_supplier_is_held(inputs):
    hold(inputs, "oak", since=date(2024, 6, 10))
    hold(inputs, "zephyr", since=date(2024, 1, 1), until=date(2024, 2, 1))
    for number, (supplier, amount) in enumerate(
        (("OAKHURTS CONSULTING", 9), ("Zephyr Media", 8), ("Oakhurst Consulting", -1))
    ):
        bill = {"bill_key": str(number), "bill_id": f"B{number}", "due_date": date(2024, 7, 1), "currency": "USD"}
        inputs.add("payables", **bill, supplier=supplier, amount_due=amount)
    assert inputs.rows("select bill_id, counterparty_id, reasons from outlook.bill_alerts") == [
        ("B0", "oak", "Changed.")
    ]
    assert "OAKHURTS CONSULTING is owed 9.00 USD, which should wait" in inputs.problems()["no_open_bill_is_flagged"]
