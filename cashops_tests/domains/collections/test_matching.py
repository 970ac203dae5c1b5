"""Which invoices a receipt pays, on a few rows in memory."""

import itertools
import random
from datetime import date
from decimal import Decimal

import pytest

from cashops.core import subsets
from cashops.domains.collections.application import references, returns, settling
from cashops.domains.collections.application.items import AdviceLine, Item, Ledger, Receipt
from cashops.domains.collections.application.payers import Customer, Directory
from cashops.domains.collections.rules.settings import Receipts

DAY = date(2024, 3, 5)
CUSTOMERS = [
    Customer("A", "Alder Foods Inc", "A", "A", "DE02 1203 0000 0000 2020 51"),
    Customer("A2", "Hazel Bakeries", "A2", "A", None),
    Customer("B", "Birch Manufacturing Ltd", "K-2041", "B", None),
    Customer("C1", "Cedar Stores 1", "C1", "C1", None),
    Customer("C2", "Cedar Stores 2", "C2", "C2", None),
]
INVOICES = {
    "A": {"INV-00421": 1000, "INV-00587": 2500, "INV-00733": 640, "CN-0012": -150},
    "A2": {"INV-00950": 777},
    "B": {"INV-01200": 300, "INV-01345": 300, "INV-01999": 8000},
    "C1": {"INV-02111": 90},
    "C2": {"INV-02555": 90},
}


def item(number, unit, amount):
    return Item(number, number, unit, "USD", date(2024, 3, 1), DAY, Decimal(amount), [], date(2024, 3, 1), True)


def settle(*given, items=None, **settings):
    items = items or [item(n, unit, a) for unit, own in INVOICES.items() for n, a in own.items()]
    directory, receipts = Directory(CUSTOMERS, []), []
    for number, (amount, payer, text, more) in enumerate(each + ({},) * (4 - len(each)) for each in given):
        receipt = Receipt(str(number), DAY, Decimal(amount), payer=payer, text=text, **more)
        receipt.payers, receipt.quoted = (
            directory.payers(payer, receipt.payer_account, text),
            references.quoted_in(text),
        )
        receipt.buried = references.buried_in(text)
        receipts.append(receipt)
    settler = settling.Settler(Ledger(items), Receipts(**settings))
    settler.settle(receipts, {})
    return [settler.outcomes[each.receipt_id] for each in receipts]


def told(outcome):
    return outcome.state, {each.line.item.number[-4:]: each.line.amount for each in outcome.lines}


@pytest.mark.parametrize(
    ("receipt", "state", "lines"),
    [
        ((1000, None, "inv 421"), "applied", {"0421": 1000}),
        ((3500, "ALDER FOODS", "Rechnung 421/587 vom 01.03.2024"), "applied", {"0421": 1000, "0587": 2500}),
        ((300, "Birch Mfg", "INV-01354"), "applied", {"1345": 300}),
        ((640, None, None, {"payer_account": "DE02120300000000202051"}), "applied", {"0733": 640}),
        ((777, "Alder Foods", None), "applied", {"0950": 777}),
        ((8000, None, "SEPA CREDIT K-2041"), "applied", {"1999": 8000}),
        ((8000, None, "ACH BIRCH MANUFACTURING 0042"), "applied", {"1999": 8000}),
        ((1640, "Alder Foods", None), "applied", {"0421": 1000, "0733": 640}),
        ((850, "Alder Foods", "INV-00421"), "applied", {"0421": 1000, "0012": -150}),
        ((400, "Alder Foods", "INV-00587"), "applied", {"0587": 400}),
        ((9000, "Birch Manufacturing", "INV-01999"), "applied", {"1999": 8000}),
        ((7840, "Birch Manufacturing", "INV-01999"), "applied", {"1999": 7840}),
        ((3500, None, "INV00421INV00587"), "applied", {"0421": 1000, "0587": 2500}),
        ((1000, None, "REF.INV-00421_ALDER"), "applied", {"0421": 1000}),
        ((1000, None, "PAYMENTINV-00421"), "applied", {"0421": 1000}),
        ((1000, None, "INV-004 21"), "applied", {"0421": 1000}),
        ((1000, "ALDERFOODS", None), "applied", {"0421": 1000}),
        ((123, None, "ORIG CO NAME:BIRCH MANUFACTUR ORIG ID:99"), "unapplied", {}),
        ((123, None, "BIRCH MANOR HOTEL"), "unidentified", {}),
        # What is not sole and clear is only proposed.
        ((300, "Birch Manufacturing", None), "proposed", {"1200": 300}),
        ((90, "Cedar Stores", None), "proposed", {"2111": 90}),
        ((7985, "Birch Manufacturing", None), "proposed", {"1999": 7985}),
        ((1000, "Birch Manufacturing", "INV-00421"), "proposed", {"0421": 1000}),
        ((400, "Somebody", "INV-00587"), "proposed", {"0587": 400}),
        ((3000, "Alder Foods", "INV-00421 INV-00587"), "proposed", {"0421": 1000, "0587": 2000}),
        ((123, "Alder Foods", "Check 421"), "unapplied", {}),
        ((1000, "Alder Foods", "INV-00421", {"currency": "EUR"}), "unapplied", {}),
        ((1000, "Alder Foods", "INV-00421", {"barred": {"INV-00421"}}), "unapplied", {}),
        ((123, "Interest", None), "unidentified", {}),
    ],
)
def test_a_receipt_finds_its_invoices(receipt, state, lines):
    assert told(*settle(receipt)) == (state, lines)


def test_an_advice_is_followed_unless_it_lists_more_than_came():
    advice = {"advice": [AdviceLine("Invoice #421", Decimal(1000)), AdviceLine("PO-77", Decimal(640))]}
    assert told(*settle((1640, "AFI", None, advice))) == ("applied", {"0421": 1000, "0733": 640})
    assert told(*settle((1200, "AFI", None, advice))) == ("proposed", {"0421": 1000, "0733": 200})


def test_a_second_payment_is_a_duplicate_but_the_banks_line_for_a_listed_one_is_a_copy():
    paid = 300, "Birch Manufacturing", "INV-01200"
    assert [each.state for each in settle(paid, paid)] == ["applied", "duplicate"]
    assert [each.state for each in settle(paid, (*paid[:2], None, {"source": "bank"}))] == ["applied", "copy"]


def test_a_reference_has_its_invoice_before_an_amount_does():
    by_amount, by_reference = settle((300, "Birch Manufacturing", None), (300, "Birch Manufacturing", "INV-01200"))
    assert (told(by_amount), told(by_reference)) == (("applied", {"1345": 300}), ("applied", {"1200": 300}))


@pytest.mark.parametrize(
    ("amount", "settings", "remainder"),
    [
        (7975, {}, 25),
        (7940, {}, 0),
        (7840, {}, 0),
        (7840, {"discount_percent": 2}, 160),
        (7840, {"discount_percent": 2, "discount_days": 3}, 0),
    ],
)
def test_only_a_slight_shortfall_or_an_earned_discount_is_let_go(amount, settings, remainder):
    [outcome] = settle((amount, "Birch Manufacturing", "INV-01999"), **settings)
    assert outcome.lines[0].remainder == remainder


@pytest.mark.parametrize(("amount", "count"), [(50, 1), (350, 7)])
def test_very_many_equal_invoices_get_a_proposal_of_the_oldest(amount, count):
    [outcome] = settle((amount, "Alder Foods", None), items=[item(f"N{n:05}", "A", 50) for n in range(3000)])
    assert told(outcome) == ("proposed", {f"{n:04}": 50 for n in range(count)})


def test_a_return_takes_back_its_own_payers_receipt():
    first, other = (Receipt(name, DAY, Decimal(90), payer=name) for name in ("Alder", "Birch"))
    assert list(returns.returns([first, other, Receipt("x", DAY, Decimal(-90))])) == []
    debit = Receipt("x", DAY, Decimal(-90), payer="ALDER")
    assert list(returns.returns([first, other, debit])) == [(first, debit)]


def test_the_search_agrees_with_trying_every_combination():
    chance = random.Random(1)
    for _ in range(150):
        amounts, target = [Decimal(chance.randint(-9, 30)) for _ in range(7)], Decimal(chance.randint(1, 70))
        every = [
            some
            for size in range(1, 8)
            for some in itertools.combinations(range(7), size)
            if sum(amounts[place] for place in some) == target
        ]
        search = subsets.adding_up(amounts, target)
        assert set(search.found) <= set(every)
        assert len(search.found) == min(len(every), 2)
        assert search.sole == (every[0] if len(every) == 1 else None)


@pytest.mark.parametrize("is_marked", [False, True])
def test_a_debit_that_names_nobody_is_a_return_only_if_the_bank_marks_it(is_marked):
    payment, debit = Receipt("p", DAY, Decimal(90)), Receipt("d", DAY, Decimal(-90), is_return=is_marked)
    assert list(returns.returns([payment, debit])) == ([(payment, debit)] if is_marked else [])


def test_a_return_takes_back_the_payment_whose_invoice_it_quotes():
    first, second, debit = (
        Receipt(text, DAY, Decimal(amount), payer="Alder", quoted=references.quoted_in(text))
        for text, amount in (("INV-1001", 90), ("INV-1002", 90), ("Unpaid INV-1001", -90))
    )
    assert list(returns.returns([first, second, debit])) == [(first, debit)]


@pytest.mark.parametrize(
    ("debited", "is_marked", "is_returned"), [(93, True, True), (93, False, False), (190, True, False)]
)
def test_a_marked_return_may_include_the_banks_charge(debited, is_marked, is_returned):
    payment = Receipt("p", DAY, Decimal(90), payer="Alder")
    debit = Receipt("d", DAY, Decimal(-debited), payer="Alder", is_return=is_marked)
    assert list(returns.returns([payment, debit])) == [(payment, debit)] * is_returned


def test_our_own_payment_that_comes_back_is_not_applied():
    assert told(*settle((8000, "Birch Manufacturing", None, {"is_return": True}))) == ("proposed", {"1999": 8000})


@pytest.mark.parametrize(("amount", "state"), [(123, "unapplied"), (300, "proposed")])
def test_money_that_the_bank_and_a_list_both_show_counts_once_before_it_is_applied(amount, state):
    paid = amount, "Birch Manufacturing", None
    assert [each.state for each in settle(paid, (*paid, {"source": "bank"}))] == [state, "copy"]


def test_a_number_within_another_invoices_number_is_not_quoted():
    items = [item("INV-421", "A", 100), item("INV-421-B", "A", 100)]
    assert told(*settle((40, "Alder Foods", "INV-421-B"), items=items)) == ("applied", {"21-B": 40})
