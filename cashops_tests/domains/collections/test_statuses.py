"""A bill's status, and the name and address that it may carry."""

import json

import pytest

from cashops.intake import bill_statuses
from cashops_tests.domains.collections.support import BILL

DUE = "select bill_id, amount_due from collections.bills"
STATUS = f"{BILL},status"


@pytest.mark.parametrize(
    ("meaning", "words"),
    [
        ("open", "Awaiting Payment|AUTHORISED|past_due|Overdue 15 days|Due in 30 days|Overdue (Viewed)|Partially paid"),
        ("open", "Überfällig|UBERFALLIG|impayée|Pendiente|Openstaand|Non pagata|Invoice : Open|CustInvc:A"),
        ("paid", "PAID|Invoice : Paid In Full|Paid (Not deposited)|Deposited|Bezahlt|Payée|Cobrada|Voldaan|Saldata"),
        ("draft", "Draft|Awaiting Approval|Pending Approval|Entwurf|Brouillon|Borrador|Concept|Bozza|Parked"),
        ("void", "void|VOIDED|Deleted|Cancelled|Storniert|Annulée|Anulada|Geannuleerd|Annullata|CustInvc:V"),
        ("written_off", "uncollectible|Written-off|Oninbaar"),
        ("10102", "10102"),
    ],
)
def test_what_a_status_means(meaning, words):
    assert {word: bill_statuses.meaning_of(word, {}) for word in words.split("|")} == dict.fromkeys(
        words.split("|"), meaning
    )


@pytest.mark.parametrize("word", ["Pending", "Cancelada", "P", "Paid/Void", "Open (on ice)"])
def test_a_word_that_could_mean_either_is_a_question(word):
    with pytest.raises(ValueError, match="Is such an invoice owed"):
        bill_statuses.meaning_of(word, {})


@pytest.mark.parametrize("amount", ["50", "$50.00"], ids=["as a machine writes", "as a report does"])
@pytest.mark.parametrize("folder", ["snapshot", "cdc"])
def test_a_draft_void_or_paid_bill_is_not_owed(billing, folder, amount):
    words = ["Open", "Draft", "Void", "Paid", "Uncollectible", "3", ""]
    rows = [f"{n},U,2024-02-01,{amount},{word},I" for n, word in enumerate(words)]
    rows += ["blank,U,,,Paid,I", "credit,U,2024-02-01,-7,Voided,I", "overpaid,U,2024-02-01,-2,Paid,I"]
    billing.drop(f"bills/{folder}", f"{STATUS},op", *rows)
    assert {key: due for key, due in billing.lookup(DUE).items() if due} == {"0": 50, "5": 50, "6": 50, "overpaid": -2}
    assert billing.rows("select open_amount, written_off_to_date from collections.ageing") == [(150, 50)]


@pytest.mark.parametrize("amount", ["50", "$50.00"])
def test_a_draft_needs_no_number_customer_or_date(billing, amount):
    billing.snapshot("bills", STATUS, f"1,U,2024-02-01,{amount},open", ",,,9,draft", ",U,,8,draft")
    assert billing.lookup(DUE) == {"1": 50}


def test_unknown_statuses_are_asked_about_together_and_codes_answer(billing):
    billing.snapshot("bills", STATUS, "1,U,2024-02-01,1,Pending", "2,U,2024-02-01,2,On ice", "3,U,2024-02-01,4,9")
    assert 'row 2, column status: "Pending" is not a status' in billing.refusal()
    assert "--set codes.status.Pending=draft  it is only a draft: 1 row, for 1.00, would not" in billing.refusal()
    assert '`codes: {status: {"On ice": open}}`' in billing.refusal()
    billing.feeds("billing/bills: {codes: {status: {pending: open, On ice: draft, 9: void}}}")
    assert billing.lookup(DUE) == {"1": 1, "2": 0, "3": 0}


def test_a_draft_keeps_its_amount_for_when_a_change_only_approves_it(billing):
    billing.snapshot("bills", STATUS, "1,U,2024-02-01,50,draft", name="2024-02-01.csv")
    assert billing.lookup(DUE) == {"1": 0}
    update = {"op_type": "U", "op_ts": "2024-03-01 00:00:00", "after": {"bill_id": "1", "status": "posted"}}
    billing.drop("bills/cdc", json.dumps(update), name="1.jsonl")
    assert billing.lookup(DUE) == {"1": 50}


def test_a_bill_whose_status_is_disputed_is_not_asked_for(billing):
    billing.snapshot("bills", f"{STATUS},email", "1,U,2024-03-04,50,Disputed,", "2,U,2024-03-04,7,Sent,u@example.com")
    assert billing.run().notices[0]["Subject"] == "Reminder: 7.00 USD is overdue"


def test_one_file_of_open_invoices_is_enough_to_send_a_notice(billing):
    billing.rule("do_not_contact.csv", "email", "@quiet.example")
    rows = ["1,U,2024-03-01,5,Old Name,old@example.com", "2,U,2024-03-04,5,Alder Ltd,Al <ap@alder.example>"]
    rows += ["3,V,2024-03-04,5,Birch,bills@birch.example", "4,W,2024-03-04,5,Cedar,ap@quiet.example"]
    billing.snapshot("bills", f"{BILL},customer_name,email", *rows)
    billing.snapshot("contacts", "contact_id,account_id,email", "C,V,contact@birch.example")
    assert [(each["To"], each.get_body(["plain"]).get_content().splitlines()[0]) for each in billing.run().notices] == [
        *(("ap@alder.example", "Dear Alder Ltd,"), ("contact@birch.example", "Dear Birch,"))
    ]
