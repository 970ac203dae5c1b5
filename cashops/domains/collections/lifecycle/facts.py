"""What billing says of a unit now. The lifecycle reads this, and never the warehouse."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from cashops.domains.collections import sql
from cashops.engine.statements import run_sql

ZERO = Decimal(0)


class Bill(NamedTuple):
    bill_id: str
    number: str
    bill_unit_id: str
    bill_date: date | None
    due_date: date
    balance: Decimal
    disputed: Decimal
    pay_url: str | None = None
    issued_by: str | None = None


class Fate(NamedTuple):
    """Why a bill that a record knew has moved."""

    is_void: bool
    # The file that gives it as it is, or the export that closed it.
    file_id: int
    # Whether it is taken as paid only because an export lacks it.
    is_absent: bool


@dataclass(slots=True)
class Balance:
    """A unit's debt in one currency, with that of the children whose bills it owes."""

    currency: str
    verdict: str = "no_balance"
    profile: str | None = None
    entry_days: int | None = None
    exit_amount: Decimal | None = None
    enters_on: date | None = None
    overdue: Decimal = ZERO
    disputed: Decimal = ZERO
    credit: Decimal = ZERO
    paid_to_date: Decimal = ZERO
    written_off_to_date: Decimal = ZERO
    digest: str = ""
    # The unpaid ones, oldest first, due or not.
    bills: list[Bill] = field(default_factory=list)

    @property
    def owed(self) -> Decimal:
        return self.overdue - self.credit

    @property
    def payable(self) -> Decimal:
        """What a notice asks for."""
        return self.owed - self.disputed

    def overdue_bills(self, today: date) -> list[Bill]:
        return [bill for bill in self.bills if bill.due_date < today]


@dataclass(slots=True)
class Facts:
    """One unit, as a row of facts.sql gives it."""

    bill_unit_id: str
    account_id: str
    name: str | None = None
    segment: str | None = None
    profile: str | None = None
    contact_name: str | None = None
    email: str | None = None
    phone: str | None = None
    address: str | None = None
    language: str | None = None
    # Who else gets its notices: each has an email, and a copy that is to or cc.
    copies: list[dict[str, str]] | None = None
    hold: str | None = None
    # Whether money of theirs has come that billing does not show.
    is_paying: bool = False
    children: list[str] | None = None
    # What the legacy engine has done: each has an action, a step and done_on.
    legacy: list[dict[str, Any]] | None = None
    do_not_contact: bool = False
    # What balances/filters.sql decides, for a unit that we have not had suspended and for one that we have.
    filtered_by: str | None = None
    filtered_by_if_suspended: str | None = None
    digest: str = ""
    balances: list[Balance] = field(default_factory=list)

    def balance(self, currency: str) -> Balance:
        return next((each for each in self.balances if each.currency == currency), None) or Balance(currency)

    def others(self, copy: str) -> tuple[str, ...]:
        found = {each["email"].lower(): each for each in reversed(self.copies or ())}
        found.pop((self.email or "").lower(), None)
        return tuple(each["email"] for each in reversed(found.values()) if each["copy"] == copy)

    def filtered_out(self, *, is_suspended: bool) -> str | None:
        """The filter that takes it out of collections, whatever it owes."""
        return self.filtered_by_if_suspended if is_suspended else self.filtered_by

    @property
    def eligible(self) -> Balance | None:
        return next((each for each in self.balances if each.verdict == "eligible"), None)


def read_fates(con: DuckDBPyConnection, units: Collection[str], bills: Collection[str]) -> dict[str, Fate]:
    """Why each of these bills has moved. One that no longer belongs to these units is left out."""
    if not bills:
        return {}
    asked = {"units": pl.DataFrame({"bill_unit_id": list(units)}), "bills": pl.DataFrame({"bill_id": list(bills)})}
    return {bill: Fate(*rest) for bill, *rest in run_sql(con, sql.read("fates"), asked).fetchall()}


def read(con: DuckDBPyConnection, units: Collection[str], values: Mapping[str, object]) -> dict[str, Facts]:
    """The facts of each of these units. One that billing no longer knows owes nothing."""
    found = {unit: Facts(unit, unit) for unit in units}
    wanted = pl.DataFrame({"bill_unit_id": list(units)}, {"bill_unit_id": pl.String})
    for *circumstances, balances in run_sql(con, sql.read("facts"), {**values, "wanted": wanted}).fetchall():
        facts = found[circumstances[0]] = Facts(*circumstances)
        for *figures, bills in balances or ():
            facts.balances.append(Balance(*figures))
            facts.balances[-1].bills = [Bill(*bill) for bill in bills]
    return found
