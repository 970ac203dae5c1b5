"""The step that matches receipts. It reads only the invoices of customers that an open receipt may be from."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any

import polars as pl
from duckdb import DuckDBPyConnection

from cashops.domains.collections import sql
from cashops.domains.collections.application import references, returns
from cashops.domains.collections.application.items import AdviceLine, Item, Ledger, Receipt
from cashops.domains.collections.application.payers import Customer, Directory, Payers
from cashops.domains.collections.application.settling import Outcome, Settler
from cashops.domains.collections.application.tables import RECEIPT_MATCHES
from cashops.domains.collections.rules.settings import Receipts
from cashops.engine.pipeline import Input, SqlValues
from cashops.engine.statements import run_sql
from cashops.engine.tables import Kind

QUERIES = ("open_receipts", "paying_customers", "equal_debts", "payable_items")
_ROWS_AT_A_TIME = 50_000


def receipt_matches(
    con: DuckDBPyConnection,
    values: SqlValues,
    settings: Annotated[Receipts, Input("receipt_settings")],
    applications: Annotated[pl.DataFrame, Input("applications")],
    decisions: Annotated[pl.DataFrame, Input("receipt_decisions")],
) -> pl.DataFrame:
    """Has the receipts that no stored application settles, and those that have been returned."""
    if not con.execute("from collections.received limit 1").fetchall():
        return RECEIPT_MATCHES.frame([])
    receipts = list(_receipts(con, values))
    standing = applications.filter(pl.col("state") == "applied")
    applied = dict(standing.select("receipt_id", "bill_unit_id").iter_rows())
    ignored = set(decisions.filter(pl.col("bill_unit_id").is_null())["receipt_id"])
    receipts = [each for each in receipts if each.receipt_id not in ignored]
    outcomes = dict.fromkeys(sorted(ignored), Outcome("ignored", "A person has said that it is no customer's payment."))
    amounts = dict(standing.select("receipt_id", "receipt_amount").iter_rows())
    for changed in (each.receipt_id for each in receipts if amounts.get(each.receipt_id, each.amount) != each.amount):
        outcomes[changed] = Outcome("unapplied", "Its amount has changed since it was applied.", [], [applied[changed]])
    if not (unsettled := [each for each in receipts if each.receipt_id not in applied]):
        return _frame(outcomes)

    returnable = returns.returnable(receipts)
    _identify(con, list(dict.fromkeys(unsettled + returnable)), applications, decisions)
    _recall_units(returnable, applications)
    for payment, debit in returns.returns(receipts, applied):
        outcomes[payment.receipt_id] = Outcome("returned", f"It was returned on {debit.day}.")
        outcomes[debit.receipt_id] = Outcome("returned", f"It takes back receipt {payment.receipt_id}.")
    unsettled = [each for each in unsettled if each.receipt_id not in outcomes]
    strangers = _equal_debts(con, unsettled)
    settler = Settler(Ledger(_items(con, values, unsettled, strangers)), settings)
    for receipt in receipts:
        if receipt.receipt_id in applied and receipt.receipt_id not in outcomes:
            settler.note_counted(receipt, applied[receipt.receipt_id])
    settler.settle(unsettled, strangers)
    return _frame(outcomes | settler.outcomes)


def _receipts(con: DuckDBPyConnection, values: SqlValues) -> Iterator[Receipt]:
    for *fields, advice in run_sql(con, sql.read("open_receipts"), values).fetchall():
        receipt = Receipt(*fields)
        receipt.advice = [AdviceLine(reference, amount) for reference, amount, _ in advice or ()]
        advised = " , ".join(f"{reference or ''} , {memo or ''}" for reference, _, memo in advice or ())
        receipt.quoted = references.quoted_in(f"{advised} , {receipt.text or ''}")
        receipt.buried = references.buried_in(receipt.text)
        yield receipt


def _identify(
    con: DuckDBPyConnection, receipts: list[Receipt], applications: pl.DataFrame, decisions: pl.DataFrame
) -> None:
    """Any application teaches whose a bank account is, and only a person's whose a name is."""
    by_people = pl.when(pl.col("decided_by").is_not_null()).then("payer")
    named = decisions.drop_nulls("bill_unit_id")
    learned = pl.concat(
        [
            applications.filter(pl.col("state") == "applied").select(by_people, "payer_account", "bill_unit_id"),
            named.select("payer", "payer_account", "bill_unit_id"),
        ]
    )
    customers = con.execute(sql.read("paying_customers")).fetchall()
    directory = Directory(map(Customer._make, customers), learned.unique().iter_rows())
    assigned, barred = dict(named.select("receipt_id", "bill_unit_id").iter_rows()), defaultdict(set)
    refused = applications.filter(pl.col("state").is_in(["undone", "rejected"]))
    for receipt_id, bill_id in refused.select("receipt_id", "bill_id").iter_rows():
        barred[receipt_id].add(bill_id)
    for receipt in receipts:
        receipt.barred = frozenset(barred.get(receipt.receipt_id, ()))
        if unit := assigned.get(receipt.receipt_id):
            receipt.payers = Payers(frozenset([unit]), frozenset([unit]), "a person's decision")
        else:
            receipt.payers = directory.payers(receipt.payer, receipt.payer_account, receipt.text)


def _recall_units(receipts: list[Receipt], applications: pl.DataFrame) -> None:
    """A withdrawn application counts, or the run after a return would not know whose it was, and apply it again."""
    units = defaultdict[tuple[str, Decimal], set[str]](set)
    made = applications.filter(
        pl.col("state").is_in(["applied", "withdrawn"]),
        pl.col("receipt_id").is_in([each.receipt_id for each in receipts]),
    )
    for receipt_id, amount, unit in made.select("receipt_id", "receipt_amount", "bill_unit_id").iter_rows():
        units[receipt_id, amount].add(unit)
    for receipt in receipts:
        receipt.paid_for = frozenset(units[receipt.receipt_id, receipt.amount])


def _equal_debts(con: DuckDBPyConnection, receipts: list[Receipt]) -> dict[Decimal, list[str]]:
    amounts = [each.amount for each in receipts if not (each.payers.possible or each.is_old)]
    con.register("asked_amounts", pl.DataFrame({"balance": amounts}, {"balance": Kind.MONEY.polars}))
    return dict(con.execute(sql.read("equal_debts")).fetchall()) if amounts else {}


def _items(
    con: DuckDBPyConnection, values: SqlValues, receipts: list[Receipt], strangers: dict[Decimal, list[str]]
) -> Iterator[Item]:
    units = set[str]().union(*(each.payers.possible for each in receipts), *strangers.values())
    numbers = {reference.number for each in receipts for reference in each.quoted + each.buried}
    con.register("asked_payers", pl.DataFrame({"debtor": list(units)}, {"debtor": pl.String}))
    con.register("asked_numbers", pl.DataFrame({"last_digits": list(numbers)}, {"last_digits": pl.String}))
    con.register("asked_days", pl.DataFrame({"day": list({each.day for each in receipts})}, {"day": pl.Date}))
    rows = run_sql(con, sql.read("payable_items"), values)
    while some := rows.fetchmany(_ROWS_AT_A_TIME):
        yield from (Item(*row) for row in some)


def _frame(outcomes: dict[str, Outcome]) -> pl.DataFrame:
    rows: list[tuple[Any, ...]] = []
    for receipt_id, outcome in outcomes.items():
        about = receipt_id, outcome.state, outcome.reason
        for (item, amount, is_booked), balance_after, remainder in outcome.lines:
            rows.append((*about, item.unit, item.bill_id, item.currency, amount, balance_after, remainder, is_booked))
        others = set(outcome.units) - {each.line.item.unit for each in outcome.lines}
        rows += [(*about, unit, *[None] * 6) for unit in sorted(others)]
        if not (others or outcome.lines):
            rows.append((*about, *[None] * 7))
    return pl.DataFrame(rows, RECEIPT_MATCHES.schema, orient="row")
