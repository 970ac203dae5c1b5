"""Receipts and invoices as the matcher sees them, and the invoices by number and by customer."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from cashops.domains.collections.application.payers import Payers
from cashops.domains.collections.application.references import Reference

ZERO = Decimal(0)
# Billing may book a payment so long before the bank does, as with a check that is banked late.
BOOKED_EARLY = timedelta(7)
# Of a payer's invoices, only so many of the oldest are compared with a receipt that does not quote them.
MOST_COMPARED = 2000


@dataclass(slots=True, eq=False)
class Item:
    """An invoice or a credit note."""

    bill_id: str
    number: str
    unit: str
    currency: str
    bill_date: date | None
    due_date: date
    # Its balance, less the receipts that billing has yet to show.
    room: Decimal
    # What billing has taken off it that no receipt explains: since it was first seen, and since it was issued.
    falls: list[Decimal]
    # The day of billing's last word on it, and whether any source gives what it was issued for.
    stated_on: date
    has_total: bool


class AdviceLine(NamedTuple):
    reference: str | None
    amount: Decimal | None


@dataclass(slots=True, eq=False)
class Receipt:
    receipt_id: str
    day: date
    amount: Decimal
    # Blank fits any.
    currency: str | None = None
    payer: str | None = None
    payer_account: str | None = None
    text: str | None = None
    source: str = "table"
    # Whether billing has had so long to book it that its invoices are taken to show it.
    is_old: bool = False
    # Whether billing's files go back to before it, so that its booking would have been seen.
    is_watched: bool = False
    # Whether the bank marks it as undoing a payment.
    is_return: bool = False
    advice: list[AdviceLine] = field(default_factory=list)
    payers: Payers = field(default_factory=Payers)
    # The units that it is applied to, or was until it was returned.
    paid_for: frozenset[str] = frozenset()
    quoted: list[Reference] = field(default_factory=list)
    # What it may quote, if nothing in `quoted` is an invoice's number.
    buried: list[Reference] = field(default_factory=list)
    # The invoices that a person has said it does not pay.
    barred: frozenset[str] = frozenset()

    def may_pay(self, item: Item) -> bool:
        return self.currency in (None, item.currency) and item.bill_id not in self.barred

    def falls_of(self, item: Item) -> list[Decimal]:
        """Those that may be this receipt, already booked."""
        return item.falls if item.stated_on >= self.day - BOOKED_EARLY else []


class Line(NamedTuple):
    item: Item
    amount: Decimal
    # Whether billing has already taken it off the invoice.
    is_booked: bool = False


class Ledger:
    def __init__(self, items: Iterable[Item]) -> None:
        """`items` come oldest first."""
        self._by_key, self._by_unit = defaultdict[str, list[Item]](list), defaultdict[str, list[Item]](list)
        self._by_number: dict[str, dict[str, list[Item]]] = {}
        self._fallen: dict[str, list[Item]] = {}
        self._references: dict[Item, Reference] = {}
        for item in items:
            self._references[item] = reference = Reference.of(item.number)
            self._by_key[reference.key].append(item)
            self._by_unit[item.unit].append(item)

    def reference(self, item: Item) -> Reference:
        return self._references[item]

    def named(self, reference: Reference) -> list[Item]:
        """Anyone's."""
        return self._by_key.get(reference.key, [])

    def payers_own(self, receipt: Receipt, reference: Reference) -> list[Item]:
        """The payer's invoices of that number, in full or else shortened."""
        units = receipt.payers.possible
        found = [item for item in self.named(reference) if item.unit in units] or [
            item
            for unit in sorted(units)
            for number in {reference.number, reference.digits.lstrip("0")}
            for item in self._numbered(unit).get(number, ())
            if reference.shortens(self._references[item])
        ]
        return list(filter(receipt.may_pay, dict.fromkeys(found)))

    def _numbered(self, unit: str) -> dict[str, list[Item]]:
        if unit not in self._by_number:
            numbered = self._by_number[unit] = defaultdict(list)
            for item in self._by_unit.get(unit, ()):
                reference = self._references[item]
                for number in {reference.number, reference.digits.lstrip("0")}:
                    numbered[number].append(item)
        return self._by_number[unit]

    def fallen(self, receipt: Receipt, units: Iterable[str]) -> Decimal:
        """The most that billing may have taken off these customers' invoices for this receipt."""
        for unit in (units := list(units)):
            if unit not in self._fallen:
                self._fallen[unit] = [item for item in self._by_unit.get(unit, ()) if item.falls]
        items = islice((item for unit in units for item in self._fallen[unit]), MOST_COMPARED)
        return sum((max(receipt.falls_of(item), default=ZERO) for item in items), ZERO)

    def payable(self, receipt: Receipt, units: Iterable[str]) -> list[Item]:
        """What these customers had been billed by the receipt's day, and it may have paid. Oldest first."""
        found = (
            item
            for unit in sorted(units)
            for item in self._by_unit.get(unit, ())
            if (item.room or receipt.falls_of(item))
            and receipt.may_pay(item)
            and (item.bill_date or receipt.day) <= receipt.day
        )
        return sorted(islice(found, MOST_COMPARED), key=lambda item: (item.due_date, item.bill_id))
