"""People move, split and hold supplier bills. That changes the forecast, and pays nothing."""

from abc import abstractmethod
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import ROUND_DOWN, Decimal
from typing import Annotated, Any

from duckdb import DuckDBPyConnection
from pydantic import Field

from cashops.access.actions import Action, Request, View
from cashops.access.actors import Role
from cashops.access.arguments import Amount, Cli, Day
from cashops.access.audit import Change
from cashops.core.errors import Refused, counted, did_you_mean
from cashops.domains.cash import published
from cashops.domains.cash.columns import DOMAIN
from cashops.domains.cash.records import bill_plans
from cashops.domains.cash.weeks import lowest
from cashops.engine.statements import query

Bill = dict[str, Any]
# A day, and what is paid on it; or None for all that is owed.
Part = tuple[date, Decimal | None]
Bills = Annotated[
    list[str],
    Field(min_length=1, max_length=10_000, description="Bills' numbers or keys; or suppliers, for all their bills."),
]


def named(con: DuckDBPyConnection, names: Sequence[str]) -> list[Bill]:
    published.require_table(con, "payables")
    bills, found = query(con, "from cash.payables order by bill_key", {}).to_dicts(), dict[str, Bill]()
    indexes: list[dict[str, list[Bill]]] = [{}, {}, {}]
    for bill in bills:
        for index, column in zip(indexes, ("bill_key", "bill_id", "supplier"), strict=True):
            index.setdefault(bill[column].lower(), []).append(bill)
    for name in names:
        by_key, by_number, by_supplier = (index.get(name.strip().lower(), []) for index in indexes)
        if not by_key and len(by_number) > 1:
            raise Refused(
                f"Several bills have the number {name}. Name one: {', '.join(b['bill_key'] for b in by_number[:5])}."
            )
        if not (own := by_key or by_number or by_supplier):
            hint = did_you_mean(name, {bill[column] for bill in bills for column in ("bill_id", "supplier")})
            raise Refused(f"No open bill or supplier is called {name}.{hint}")
        found |= {bill["bill_key"]: bill for bill in own if bill["amount_due"] > 0}
    if not found:
        raise Refused("That is a credit, which goes against the supplier's oldest bills.")
    return list(found.values())


class Planning(Action):
    domain, role, panel = DOMAIN, Role.TREASURER, "Supplier bills"
    warns_if_stale = True

    @property
    @abstractmethod
    def names(self) -> Sequence[str]: ...

    @abstractmethod
    def parts(self, bill: Bill) -> list[Part] | None:
        """None leaves the bill to the forecast again."""

    def change(self, view: View) -> Change:
        with view.connect(DOMAIN) as con:
            bills = named(con, self.names)
            plans = {bill["bill_key"]: self.parts(bill) for bill in bills}
            [(as_of,)] = con.execute("select as_of from cash.boundary").fetchall()
            if past := [day for parts in plans.values() for day, _ in parts or () if day < as_of]:
                raise Refused(f"{past[0]} is past. Choose a day from {as_of} on.")
            effect = lowest.sentence(con, _moves(con, bills, plans))
        stored = {
            key: None if parts is None else [[day.isoformat(), amount and str(amount)] for day, amount in parts]
            for key, parts in plans.items()
        }
        [first, *more] = bills
        subject = counted(len(bills), "bill") if more else f"bill {first['bill_id']} of {first['supplier']}"
        return self.change_to(subject, {"plans": stored, "effect": effect})

    @classmethod
    def apply(cls, request: Request) -> None:
        plans, c = request.change.details["plans"], bill_plans.c
        request.db.execute(
            bill_plans.update().where(c.bill_key.in_(plans), c.withdrawn_at.is_(None)).values(withdrawn_at=request.now)
        )
        common = {"decided_by": request.by, "decided_at": request.now}
        if rows := [common | {"bill_key": key, "parts": parts} for key, parts in plans.items() if parts is not None]:
            request.db.execute(bill_plans.insert(), rows)

    def notes(self, change: Change) -> list[str]:
        return list(filter(None, [change.details["effect"]]))


def _moves(con: DuckDBPyConnection, bills: list[Bill], plans: dict[str, list[Part] | None]) -> list[lowest.Move]:
    """Each payment that the forecast has is put back, and each planned one taken out."""
    now = "select cash_date, value from cash.bill_payments where bill_key in (select unnest(?))"
    moves: list[lowest.Move] = con.execute(now, [list(plans)]).fetchall()
    for bill in (each for each in bills if each["parameter"]):
        parts, left = plans[bill["bill_key"]], bill["to_pay"]
        for day, amount in reversed([(bill["usual_date"], None)] if parts is None else parts):
            paid = min(amount or left, left)
            moves, left = [*moves, (day, -paid * bill["value"] / bill["amount_due"])], left - paid
    return moves


class OfBills(Planning):
    bills: Bills

    @property
    def names(self) -> Sequence[str]:
        return self.bills


class MoveBills(OfBills):
    """Plan to pay supplier bills on another day."""

    name, route, command = "move bills", "/cash/bills/move", "move-bills"
    done = "Moved {subject} to {day}"

    day: Annotated[Day, Field(title="Pay on", description="The day on which to pay."), Cli("--to")]

    def parts(self, bill: Bill) -> list[Part]:
        return [(self.day, None)]


class HoldBills(OfBills):
    """Keep supplier bills out of the forecast and the payment run, until they are released."""

    name, route, command = "hold bills", "/cash/bills/hold", "hold-bills"
    done = "Held {subject}"

    def parts(self, bill: Bill) -> list[Part]:
        return []


class ReleaseBills(OfBills):
    """Undo the move, split or hold of supplier bills."""

    name, route, command = "release bills", "/cash/bills/release", "release-bills"
    done = "Released {subject}"

    def parts(self, bill: Bill) -> None:
        return None


class SplitBill(Planning):
    """Plan to pay a supplier bill in parts."""

    name, route, command = "split bill", "/cash/bills/split", "split-bill"
    done = "Split {subject}"

    bill: Annotated[str, Field(description="Its number or key.")]
    amount: Annotated[Amount, Field(title="First part", description="In the bill's currency."), Cli("--amount")]
    day: Annotated[Day, Field(title="Pay it on", description="The day of the first part."), Cli("--on")]
    rest_day: Annotated[Day, Field(title="Pay the rest on", description="The day of the rest."), Cli("--rest-on")]
    rest_parts: Annotated[
        int, Field(ge=1, le=60, title="Parts of the rest", description="In how many equal parts, from that day.")
    ] = 1
    days_apart: Annotated[int, Field(ge=1, le=366, description="The days between those parts.")] = 7

    @property
    def names(self) -> Sequence[str]:
        return [self.bill]

    def change(self, view: View) -> Change:
        if len((change := super().change(view)).details["plans"]) > 1:
            raise Refused(f"{self.bill} has several bills. Name one of them.")
        return change

    def parts(self, bill: Bill) -> list[Part]:
        if not 0 < self.amount < bill["amount_due"]:
            raise Refused(
                f"The first part must be above zero, and less than the {bill['amount_due']:,.2f} that is owed."
            )
        if self.rest_day <= self.day:
            raise Refused("The rest must be paid after the first part.")
        rest = bill["amount_due"] - self.amount
        if not (each := (rest / self.rest_parts).quantize(Decimal("0.01"), ROUND_DOWN)) and self.rest_parts > 1:
            raise Refused(f"The rest, {rest:,.2f}, is too little for {self.rest_parts} parts.")
        amounts = [*[each] * (self.rest_parts - 1), rest - each * (self.rest_parts - 1)]
        days = (self.rest_day + timedelta(self.days_apart * place) for place in range(self.rest_parts))
        return [(self.day, self.amount), *zip(days, amounts, strict=True)]
