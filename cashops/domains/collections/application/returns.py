"""Which receipt a debit takes back. A wrong answer has a payer chased, so a debit that is in doubt takes back none."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from datetime import timedelta
from decimal import Decimal

from cashops.domains.collections.application.items import Receipt
from cashops.domains.collections.application.payers import account_key, words_of

# A direct debit can be called back for eight weeks.
RETURNED_WITHIN = timedelta(60)
# Some banks take their charge for a return in the same debit.
_MOST_CHARGED = Decimal(25)


def _undone_by(debit: Receipt, amounts: Sequence[Decimal]) -> Sequence[Decimal]:
    """Those of the sorted `amounts` that it may take back."""
    least = -debit.amount - _MOST_CHARGED * debit.is_return
    return amounts[bisect_left(amounts, least) : bisect_right(amounts, -debit.amount)]


def returnable(receipts: Sequence[Receipt]) -> list[Receipt]:
    """Those whose amount fits a debit."""
    amounts = sorted({each.amount for each in receipts if each.amount > 0})
    fitting = {amount for debit in receipts if debit.amount < 0 for amount in _undone_by(debit, amounts)}
    return [each for each in receipts if each.amount in fitting]


def returns(receipts: Sequence[Receipt], applied: Container[str] = ()) -> Iterator[tuple[Receipt, Receipt]]:
    """Each payment that was taken back, with the debit that took it."""
    amounts = sorted({each.amount for each in receipts if each.amount > 0})
    earlier, deposits = defaultdict[Decimal, list[Receipt]](list), list[Receipt]()
    for receipt in sorted(receipts, key=lambda each: (each.day, each.amount < 0)):
        if receipt.amount > 0:
            earlier[receipt.amount].append(receipt)
            if _names_nobody(receipt) and receipt.receipt_id not in applied:
                deposits.append(receipt)
            continue
        near = [each for amount in _undone_by(receipt, amounts) for each in _recent(earlier[amount], receipt)]
        if payment := _taken_back(receipt, near, deposits):
            earlier[payment.amount].remove(payment)
            yield payment, receipt


def _recent(receipts: list[Receipt], debit: Receipt) -> list[Receipt]:
    recent = receipts[bisect_right(receipts, debit.day - RETURNED_WITHIN, key=lambda each: each.day) :]
    return [each for each in recent if each.currency == debit.currency or each.source != debit.source]


def _taken_back(debit: Receipt, near: list[Receipt], deposits: list[Receipt]) -> Receipt | None:
    theirs = [each for each in near if _is_same_payer(each, debit)]
    theirs = [each for each in theirs if _quote_one_invoice(each, debit)] or theirs
    if exact := [each for each in theirs if each.amount == -debit.amount]:
        return exact[-1]
    if theirs:
        return theirs[-1] if len({each.amount for each in theirs}) == 1 else None
    # A bank may mark a return and name nobody. A word is not enough: a tax return is a debit too.
    equal = [each for each in near if each.amount == -debit.amount]
    if not (len(equal) == 1 and debit.is_return and _names_nobody(debit)):
        return None
    # Checks are banked together and come back singly, so it may be somebody else's, from within a larger deposit.
    return None if any(each.amount > -debit.amount for each in _recent(deposits, debit)) else equal[0]


def _names_nobody(receipt: Receipt) -> bool:
    return not (receipt.payer_account or receipt.payers.possible or (receipt.payer and receipt.amount < 0))


def _is_same_payer(one: Receipt, other: Receipt) -> bool:
    return bool(
        (other.payer_account and account_key(one.payer_account) == account_key(other.payer_account))
        or (other.payer and words_of(one.payer) == words_of(other.payer))
        or (one.payers.sure | one.paid_for) & other.payers.sure
        or _quote_one_invoice(one, other)
    )


def _quote_one_invoice(one: Receipt, other: Receipt) -> bool:
    return any(each.is_telling and each in one.quoted for each in other.quoted)
