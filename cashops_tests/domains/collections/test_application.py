"""Cash application through whole runs: holds, hand-offs, decisions, and billing catching up."""

import json

import pytest

from cashops.core.errors import Refused
from cashops.domains.collections.actions import receipts as decide
from cashops_tests.domains.collections import servers
from cashops_tests.support import mt940

pytestmark = pytest.mark.integration

RECEIPT = "receipt_id,receipt_date,amount,payer,reference"
APPLIED = "select receipt_id, bill_id, amount, state, unbooked_amount from collections.cash_applications order by all"


@pytest.fixture
def alder(billing):
    billing.change("accounts", "account_id,name", "U,Alder Foods Inc", "V,Birch Ltd")
    billing.change("contacts", "contact_id,account_id,email", "1,U,u@example.com", "2,V,v@example.com")
    billing.bills("INV-1,U,2024-03-01,4760", "INV-2,U,2024-03-02,2975", "INV-9,V,2024-03-01,500")
    return billing


def handed_off(billing):
    batches = [json.loads(path.read_text()) for path in sorted(billing.project.outbox.glob("applications/*"))]
    return [(each["action"], line["bill_id"], line["amount"]) for each in batches for line in each["applications"]]


def chased(billing):
    return [notice["To"][0] for notice in billing.notices]


def test_a_receipt_holds_its_payer_until_billing_shows_it_and_its_fee_is_never_chased(alder):
    alder.drop("receipts", RECEIPT, "R1,2024-03-05,7710,ALDER FOODS,INV-1 INV-2")
    alder.run()
    assert alder.rows(APPLIED) == [("R1", "INV-1", 4760, "applied", 4760), ("R1", "INV-2", 2950, "applied", 2950)]
    assert chased(alder) == ["v"]
    assert "7,710.00 from ALDER FOODS" in alder.run("2024-03-14").said("receipts_reach_billing")

    alder.bills("INV-1,U,2024-03-01,0", "INV-2,U,2024-03-02,25")
    alder.run()
    assert [row[-1] for row in alder.rows(APPLIED)] == [0, 0]
    assert alder.rows("from collections.holds") == []
    assert alder.records[0] == ("U", "exited", "paid")
    assert "u" not in chased(alder)
    assert handed_off(alder) == [("apply_receipts", "INV-1", "4760.0000"), ("apply_receipts", "INV-2", "2950.0000")]


@pytest.mark.integration
def test_a_returned_payment_is_reversed_and_chased_again(alder):
    alder.drop("receipts", RECEIPT, "R1,2024-03-05,500,Birch Ltd,")
    alder.run()
    alder.drop("receipts", RECEIPT, "R2,2024-03-06,-500,Birch Ltd,Returned unpaid")
    alder.run("2024-03-06")
    assert alder.lookup("select receipt_id, state from collections.receipts") == {"R1": "returned", "R2": "returned"}
    assert [action for action, *_ in handed_off(alder)] == ["apply_receipts", "reverse_applications"]
    assert chased(alder) == ["u", "v"]


@pytest.mark.integration
def test_what_billing_booked_first_is_not_applied_to_the_next_invoice(alder):
    alder.run()
    alder.bills("INV-9,V,2024-03-01,0", "INV-10,V,2024-03-03,500")
    alder.drop("receipts", RECEIPT, "R1,2024-03-05,500,Birch Ltd,INV-9")
    alder.run()
    assert alder.rows(APPLIED) == [("R1", "INV-9", 500, "applied", 0)]
    assert handed_off(alder) == alder.rows("from collections.holds") == []


def test_a_bad_advice_is_named_and_frees_nobody(alder):
    alder.drop("receipts", RECEIPT, "R1,2024-03-05,1234,Holding Co,", "R2,2024-03-05,500,Agent,")
    alder.drop("remittances", "receipt_id,reference,amount", "R1,INV-1,lots", "R2,INV-9,500", name="bad.csv")
    alder.drop("remittances", "\x00\x01", name="worse.csv")
    alder.run()
    assert "bad.csv was set aside" in alder.said("every_file_is_understood")
    assert [row[::3] for row in alder.rows(APPLIED)] == [("R1", "proposed"), ("R2", "applied")]
    assert chased(alder) == []


def test_old_receipts_are_left_to_billing_unless_their_invoice_still_stands(alder):
    alder.drop("receipts", RECEIPT, "R1,2024-01-05,500,Birch Ltd,", "R2,2024-01-05,4760,Alder Foods,INV-1")
    assert alder.lookup("select receipt_id, state from collections.receipts") == {"R1": "earlier", "R2": "proposed"}


def test_notices_wait_for_a_statement_that_has_not_been_read(alder):
    statement = alder.write("data/inbox/cash/bank_statements/a.sta", ":20:S")
    assert "a.sta has not been read" in alder.run().said("nothing_stops_sending")
    assert chased(alder) == []
    statement.unlink()
    assert chased(alder.later(minutes=11).run()) == ["u", "v"]


@pytest.mark.integration
def test_people_decide_and_what_they_undo_stays_undone(alder):
    alder.drop("receipts", RECEIPT, "R1,2024-03-05,500,Birch Ltd,", "R2,2024-03-05,1000,Holding Co,")
    alder.publish()
    alder.do(decide.UndoReceipt(receipt_id="R1"))
    alder.do(decide.ApplyReceipt(receipt_id="R2", invoices=["inv-2"]))
    with pytest.raises(Refused, match="applied already"):
        alder.do(decide.ApplyReceipt(receipt_id="R2", invoices=["INV-1"]))
    with pytest.raises(Refused, match="meanwhile"):
        alder.do(decide.ApplyReceipt(receipt_id="R1", invoices=["INV-2"]))
    alder.drop("receipts", RECEIPT, "R3,2024-03-05,4760,HOLDING CO.,", "R4,2024-03-05,495,Birch,")
    alder.publish()
    assert [row[:4] for row in alder.rows(APPLIED)] == [
        ("R2", "INV-2", 1000, "applied"),
        ("R3", "INV-1", 4760, "applied"),
        ("R4", "INV-9", 495, "proposed"),
    ]
    alder.do(decide.RejectProposal(receipt_id="R4"))
    alder.do(decide.IgnoreReceipt(receipt_id="R1"))
    alder.do(decide.NamePayer(receipt_id="R4", unit="alder foods inc"))
    alder.publish()
    assert alder.rows("select receipt_id, state, bill_unit_id from collections.receipts where amount <= 500") == [
        ("R1", "ignored", None),
        ("R4", "proposed", "U"),
    ]
    assert "v" in chased(alder)


def test_a_receipt_applied_for_more_than_it_brought_stops_the_run(alder):
    alder.drop("receipts", RECEIPT, "R1,2024-03-05,500,Birch Ltd,")
    alder.made("cash_applications")
    alder.con.execute("update collections.cash_applications set amount = 501")
    assert "501.00 of it is applied" in alder.said("applications_add_up")


@pytest.mark.integration
def test_a_batch_that_may_not_have_arrived_is_posted_again_as_it_was(alder, monkeypatch):
    monkeypatch.setenv("CASHOPS_HANDOFF_SECRET", "key")
    alder.drop("receipts", RECEIPT, "R1,2024-03-05,500,Birch Ltd,")
    with servers.web_service() as service:
        alder.settings(f"handoffs: {{applications_url: '{service.url}/billing'}}")
        service.statuses.append(500)
        assert "could not be passed to billing" in alder.run().said("nothing_stops_sending")
        alder.later(minutes=11).run().run("2024-03-06")
    first, again = [(headers["Idempotency-Key"], json.loads(body)) for headers, body in service.calls]
    assert first == again and first[1]["applications"][0]["bill_id"] == "INV-9"


PAYMENT = "payment_id,bill_unit_id,amount,payment_date"
HELD = "select bill_unit_id from collections.holds where kind = 'receipt'"
IN_BILLING = "select receipt_id, is_in_billing from collections.receipts"


@pytest.fixture
def two_equal_invoices(billing):
    billing.change("accounts", "account_id,name", "U,Alder Foods Inc")
    billing.change("contacts", "contact_id,account_id,email", "1,U,u@example.com")
    billing.on("2024-03-01")
    billing.bills("INV-1001,U,2024-03-04,500", "INV-1002,U,2024-03-04,500")
    billing.run()
    return billing


def book_the_first(billing, day):
    billing.on(day)
    billing.change("payments", PAYMENT, f"P1,U,500,{day}")
    billing.bills("INV-1001,U,2024-03-04,0")


@pytest.mark.parametrize(
    ("booked_on", "is_first_received"), [("2024-03-02", True), ("2024-03-04", True), ("2024-03-02", False)]
)
def test_billings_payment_of_one_invoice_is_not_the_receipt_for_the_next(
    two_equal_invoices, booked_on, is_first_received
):
    billing = two_equal_invoices
    if is_first_received:
        billing.drop("receipts", RECEIPT, "R1,2024-03-02,500,Alder Foods,INV-1001")
        billing.run("2024-03-02")
    book_the_first(billing, booked_on)
    billing.drop("receipts", RECEIPT, "R2,2024-03-04,500,Alder Foods,INV-1002")
    billing.run("2024-03-05")
    assert billing.rows(APPLIED)[-1] == ("R2", "INV-1002", 500, "applied", 500)
    assert billing.rows(HELD) == [("U",)]
    assert chased(billing) == []


def test_a_receipt_that_billing_puts_to_another_invoice_counts_once_and_holds_however_long_it_takes(two_equal_invoices):
    billing = two_equal_invoices
    billing.drop("receipts", RECEIPT, "R2,2024-03-04,500,Alder Foods,INV-1002")
    billing.run("2024-03-04")
    book_the_first(billing, "2024-03-05")
    billing.run()
    assert billing.rows(APPLIED) == [("R2", "INV-1002", 500, "applied", 0)]
    assert billing.rows(HELD) == [("U",)]
    billing.on("2024-04-10")
    billing.bills("INV-1003,U,2024-04-20,70")
    assert billing.rows(HELD) == [("U",)]
    billing.bills("INV-1002,U,2024-03-04,0")
    assert billing.rows(HELD) == []


def test_a_receipt_that_billing_never_books_holds_until_its_payers_invoices_fall(alder):
    assert alder.rows(HELD) == []
    alder.drop("receipts", RECEIPT, "R1,2024-03-07,1234,Alder Foods Inc,")
    alder.on("2024-04-20")
    alder.snapshot("bills", "bill_id,bill_unit_id,due_date,amount_due", "INV-7,V,2024-05-01,9", name="2024-04-20.csv")
    assert alder.rows("select state, is_waiting from collections.receipts") == [("unapplied", True)]
    alder.bills("INV-1,U,2024-03-01,3526")
    assert alder.rows("select state, is_waiting from collections.receipts") == [("earlier", False)]


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("early.csv", ("receipt_id,reference,amount", "77001,inv1,4760")),
        ("own-headers.csv", ("Payment No,Invoice No,Amount Paid", "77001,inv 1,4760")),
        ("no-id.csv", ("Invoice No;Amount Paid", "INV-1;4.760,00")),
        ("letter.txt", ("Dear supplier,", 'today we paid "INV-1.')),
    ],
)
def test_an_advice_holds_its_sender_before_the_money_comes_however_it_is_written(alder, name, lines):
    alder.drop("remittances", *lines, name=name)
    assert alder.rows(HELD) == [("U",)]


def test_a_return_that_may_be_from_a_larger_deposit_frees_nobody_and_is_named(alder, books):
    books.table("accounts", "cash_code,bank_account", "OPS,12345")
    books.drop("unique_id,post_date,amount,cash_code", "s,2024-03-01,5,OPS")
    lines = ("2024-03-04", 500, "", "BIRCH INV-9"), ("2024-03-04", 9100, "", "DEPOSIT")
    books.bank(mt940(0, *lines, ("2024-03-05", -500, "", "DEPOSITED ITEM RETURNED")))
    books.publish("2024-03-05")
    assert alder.rows(HELD) == [("V",)]
    assert "The bank took back 500.00 on 2024-03-05" in alder.said("returns_find_their_receipts")


@pytest.mark.parametrize(("credits", "is_first_booked"), [(1, False), (2, True)])
def test_each_credit_stands_for_one_receipt_the_nearest_first(alder, credits, is_first_booked):
    alder.drop("receipts", RECEIPT, "R1,2024-03-04,77777,Birch Ltd,", "R2,2024-03-05,77777,Birch Ltd,")
    alder.bills(*(f"CR-{number},V,2024-03-05,-77777" for number in range(credits)))
    assert alder.lookup(IN_BILLING) == {"R1": is_first_booked, "R2": True}


def test_a_tax_return_of_the_same_sum_takes_no_payment_back(alder, books):
    books.table("accounts", "cash_code,bank_account", "OPS,12345")
    books.drop("unique_id,post_date,amount,cash_code", "s,2024-03-01,5,OPS")
    books.bank(mt940(0, ("2024-03-04", 500, "", "BIRCH INV-9"), ("2024-03-05", -500, "", "HMRC VAT RETURN Q4")))
    books.publish("2024-03-05")
    alder.run()
    assert alder.lookup("select amount, state from collections.receipts") == {500: "applied", -500: "unidentified"}
    assert chased(alder) == ["u"]


@pytest.mark.parametrize("text", ["ALDER FOODS INV-1", "INV-1"])
def test_a_later_return_that_names_the_payer_only_in_its_text_reverses_the_payment_for_good(alder, text):
    alder.drop("receipts", RECEIPT, f"R1,2024-03-05,4760,,{text}")
    assert chased(alder.run()) == ["v"]
    alder.drop("receipts", RECEIPT, "R2,2024-03-06,-4760,,RETURNED ITEM ALDER FOODS")
    for day in ("2024-03-06", "2024-03-07"):
        states = alder.run(day).lookup("select receipt_id, state from collections.receipts")
        assert states == {"R1": "returned", "R2": "returned"}
    assert [action for action, *_ in handed_off(alder)] == ["apply_receipts", "reverse_applications"]
    assert chased(alder) == ["u", "v"]


@pytest.mark.parametrize(("amounts", "received"), [((500, 500), 1000), ((700, 700), 700), ((500, 200), 700)])
def test_a_checks_amount_that_is_repeated_for_each_invoice_counts_once(billing, amounts, received):
    billing.bills("INV-1,U,2024-03-04,500", "INV-2,U,2024-03-04,500")
    billing.drop("receipts", RECEIPT, *(f"R1,2024-03-05,{each},,INV-{n}" for n, each in enumerate(amounts, 1)))
    assert billing.rows("select amount from collections.received") == [(received,)]


def test_a_receipts_currency_is_a_code_or_is_refused(billing):
    billing.drop("receipts", f"{RECEIPT},currency", "R1,2024-03-05,5,,,€", "R2,2024-03-05,5,,,usd")
    assert billing.lookup("select receipt_id, currency from collections.received") == {"R1": "EUR", "R2": "USD"}
    billing.drop("receipts", f"{RECEIPT},currency", "R3,2024-03-05,5,,,dollars")
    assert "is not one currency" in billing.refusal()
