"""Takes a run's open receipts through the matcher: first what quotes an invoice, and then the rest."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from cashops.domains.collections.application.items import ZERO, Ledger, Line, Receipt
from cashops.domains.collections.application.matching import Answer, Matcher
from cashops.domains.collections.rules.settings import Receipts

# The bank and a list of receipts may date one payment so far apart.
_LISTED_WITHIN = timedelta(3)
# A name that fits more customers than this holds none of them.
_MOST_HELD = 25


class Settled(NamedTuple):
    line: Line
    # The invoice's balance once billing has booked it, and how much of that is let go.
    balance_after: Decimal
    remainder: Decimal


@dataclass(slots=True)
class Outcome:
    state: str
    reason: str
    lines: list[Settled] = field(default_factory=list)
    # Those who may have paid it.
    units: Sequence[str] = ()


def settled(receipt: Receipt, lines: Sequence[Line], settings: Receipts) -> list[Settled]:
    """What is left of an invoice is let go if all that is left is within the tolerance, or is a discount earned."""
    lefts = [line.item.room - (ZERO if line.is_booked else line.amount) for line in lines]
    is_slight = sum(lefts) <= settings.tolerance(sum((line.amount for line in lines), sum(lefts, ZERO)))
    found = []
    for line, left in zip(lines, lefts, strict=True):
        issued = line.item.bill_date
        is_early = bool(issued and (receipt.day - issued).days <= settings.discount_days)
        is_earned = is_early and left <= round((line.amount + left) * settings.discount_percent / 100, 2)
        found.append(Settled(line, left, left if left > 0 and (is_slight or is_earned) else ZERO))
    return found


class Settler:
    def __init__(self, ledger: Ledger, settings: Receipts) -> None:
        self._ledger, self._settings, self._matcher = ledger, settings, Matcher(ledger, settings)
        self.outcomes: dict[str, Outcome] = {}
        self._counted = defaultdict[tuple[Decimal, str], list[Receipt]](list)

    def note_counted(self, receipt: Receipt, unit: str) -> None:
        self._counted[receipt.amount, unit].append(receipt)

    def settle(self, receipts: Sequence[Receipt], strangers: Mapping[Decimal, Sequence[str]]) -> None:
        """Only what is applied uses an invoice up, so a doubtful answer is sought again when the sure ones are in."""
        for receipt in receipts:
            if receipt.buried and not any(map(self._ledger.named, receipt.quoted)):
                receipt.quoted = receipt.quoted + list(filter(self._ledger.named, receipt.buried))
            receipt.is_old = receipt.is_old and not self._is_missed(receipt)
        for is_last in (False, True):
            for receipt in receipts:
                if receipt.receipt_id in self.outcomes or self._is_listed_twice(receipt):
                    continue
                answer = self._matcher.by_reference(receipt)
                if is_last and not (receipt.is_old or (answer and (answer.lines or answer.repeats))):
                    found = self._matcher.by_amount(receipt, strangers.get(receipt.amount, ()))
                    answer = found.doubted(f"{answer.reason} {found.reason}") if found and answer else found or answer
                if answer and receipt.is_return and receipt.amount > 0:
                    answer = answer.doubted(f"{answer.reason} But the bank marks it as a payment of yours, come back.")
                if answer and answer.is_clear and not (receipt.is_old or receipt.barred):
                    self._apply(receipt, answer)
                elif is_last:
                    outcome = self.outcomes[receipt.receipt_id] = self._left_open(receipt, answer)
                    if len(units := {*outcome.units, *(each.line.item.unit for each in outcome.lines)}) == 1:
                        self.note_counted(receipt, units.pop())

    def _is_missed(self, receipt: Receipt) -> bool:
        """Whether billing has been watched since it came, and has taken no such sum off its payer's invoices."""
        if not (receipt.is_watched and receipt.payers.sure and receipt.amount > 0):
            return False
        fallen = self._ledger.fallen(receipt, sorted(receipt.payers.possible))
        return fallen < receipt.amount - self._settings.tolerance(receipt.amount)

    def _named_units(self, receipt: Receipt) -> set[str]:
        telling = (each for each in receipt.quoted if each.is_telling)
        return {item.unit for reference in telling for item in self._ledger.named(reference)}

    def _is_listed_twice(self, receipt: Receipt) -> bool:
        """Whether it is the bank's line for a receipt that a list has given already, or the other way round."""
        for unit in sorted(receipt.payers.possible or self._named_units(receipt)):
            counted = self._counted.get((receipt.amount, unit), [])
            for other in counted:
                if other.source != receipt.source and abs(other.day - receipt.day) <= _LISTED_WITHIN:
                    counted.remove(other)
                    reason = f"It is the same money as receipt {other.receipt_id}."
                    self.outcomes[receipt.receipt_id] = Outcome("copy", reason, units=[unit])
                    return True
        return False

    def _apply(self, receipt: Receipt, answer: Answer) -> None:
        self.outcomes[receipt.receipt_id] = Outcome(
            "applied", answer.reason, settled(receipt, answer.lines, self._settings)
        )
        for item, amount, is_booked in answer.lines:
            if is_booked:
                item.falls = [fall - amount for fall in item.falls if abs(fall) > abs(amount)]
            else:
                item.room -= amount
                item.has_total = True
        self.note_counted(receipt, answer.lines[0].item.unit)

    def _left_open(self, receipt: Receipt, answer: Answer | None) -> Outcome:
        lines = settled(receipt, answer.lines, self._settings) if answer else []
        if receipt.is_old:
            # Billing's word stands, unless the receipt plainly pays invoices that it still shows.
            is_missed = all(not each.line.is_booked and each.balance_after == each.remainder for each in lines)
            if not (answer and answer.is_clear and is_missed):
                return Outcome("earlier", "Billing has had time to book it.")
            return Outcome("proposed", f"{answer.reason} Billing has not booked it, though it has had time to.", lines)
        if answer and answer.repeats:
            return Outcome("duplicate", answer.reason, units=[answer.repeats.unit])
        units = sorted(receipt.payers.likeliest or self._named_units(receipt))
        units = units if len(units) <= _MOST_HELD else []
        if answer and lines:
            return Outcome("proposed", answer.reason, lines, units if receipt.payers.sure else ())
        if units:
            known = f"The payer is known by {receipt.payers.evidence or 'an invoice that it quotes'}"
            return Outcome("unapplied", answer.reason if answer else f"{known}, but no invoice fits.", units=units)
        return Outcome("unidentified", "Nothing in it points to a customer or an invoice.")
