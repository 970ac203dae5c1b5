"""What a scenario does on each day: to the thirteen weeks, and to the covenants."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from cashops.core.errors import Refused, did_you_mean, quoted
from cashops.domains.cash.forecast.history import cents
from cashops.domains.cash.scenarios.applying import Adjustment, Flows
from cashops.domains.cash.weeks.lowest import Move

Row = dict[str, Any]
# By a line's name in lower case, and then by entity.
Shares = Mapping[str | None, Mapping[str, float]]
_WANTED = {
    "late_customer": "a customer whose invoices are in the forecast",
    "held_bill": "a bill or a supplier in the forecast",
    "draw": "one of your credit lines",
}


@dataclass(frozen=True)
class Known:
    """What a dated change can name. Each row has a `label`, its `names`, and a `value` in the reporting currency."""

    first_day: date
    # With the `cash_date` on which each is expected.
    receipts: Sequence[Row]
    bills: Sequence[Row]
    # These have a `headroom` and a `rate` instead.
    credit_lines: Sequence[Row]

    def of_kind(self, kind: str) -> Sequence[Row]:
        return {"late_customer": self.receipts, "held_bill": self.bills, "draw": self.credit_lines}[kind]

    def labels(self, kind: str) -> list[str]:
        return sorted({row["label"] for row in self.of_kind(kind)})

    def named(self, change: Adjustment) -> list[Row]:
        return [row for row in self.of_kind(change.kind) if (change.name or "").lower() in row["names"]]

    def require(self, change: Adjustment) -> None:
        assert change.name
        if not (rows := self.named(change)):
            hint = did_you_mean(change.name, self.labels(change.kind))
            raise Refused(f"{quoted(change.name)} is not {_WANTED[change.kind]}.{hint}")
        numbered = {row["label"] for row in rows if row.get("bill_id", "").lower() == change.name.lower()}
        if len(numbered) > 1:
            raise Refused(f"Several bills have the number {change.name}. Name one: {', '.join(sorted(numbered)[:5])}.")
        if change.kind == "draw" and change.amount and change.amount > rows[0]["headroom"]:
            raise Refused(f"Only {rows[0]['headroom']:,.2f} can still be drawn on {rows[0]['label']}.")


@dataclass(frozen=True)
class Dated:
    """Money that a change adds on a day. It is an entity's, or else is shared as its line is."""

    day: date
    amount: Decimal
    entity: str | None = None
    line: str | None = None
    is_draw: bool = False


class Playback:
    """Applies dated changes in order, each to what the earlier ones have left, so that nothing moves twice."""

    def __init__(self, known: Known) -> None:
        rows = (list(map(dict, each)) for each in (known.receipts, known.bills, known.credit_lines))
        self.left, self.moved = Known(known.first_day, *rows), list[Dated]()

    def apply(self, change: Adjustment) -> list[Move]:
        found = [each for row in self.left.named(change) for each in self._moves(change, row)]
        self.moved += found
        return [(each.day, each.amount) for each in found]

    def _moves(self, change: Adjustment, row: Row) -> Iterator[Dated]:
        if change.kind == "draw":
            assert change.day and change.amount
            if self.left.first_day <= change.day <= (row["expires"] or date.max):
                drawn = min(change.amount, row["headroom"])
                row["headroom"] -= drawn
                yield Dated(change.day, cents(drawn * row["rate"]), row["entity"], is_draw=True)
            return
        was, is_receipt = row["cash_date"], change.kind == "late_customer"
        row["cash_date"] = was + timedelta(change.days or 0) if is_receipt else max(was, change.day or date.max)
        if row["cash_date"] != was:
            value = row["value"] if is_receipt else -row["value"]
            for day, amount in ((was, -value), (row["cash_date"], value)):
                yield Dated(day, amount, row.get("entity"), row.get("line"))


def on_forecast_days(receipts: Iterable[Row], days: Sequence[Row]) -> Iterator[Row]:
    """The forecast has a receipt on the next business day. One from before its `days` is not in it."""
    expected = [row for row in days if row["expected"]]
    for row in receipts:
        at = bisect_left(expected, row["cash_date"], key=lambda each: each["cash_date"])
        if at < len(expected) and row["cash_date"] >= days[0]["cash_date"]:
            yield row | {"cash_date": expected[at]["cash_date"], "line": expected[at]["parameter"].lower()}


def spread(
    moves: Iterable[tuple[Adjustment, date, Decimal]], months: Flows, days: Sequence[Row], first_day: date
) -> Iterator[Dated]:
    """A change to a line's month falls on that line's days. A new amount falls on the month's first day ahead."""
    by_line: dict[tuple[str, date], list[Row]] = defaultdict(list)
    for row in days:
        by_line[row["parameter"].lower(), row["cash_date"].replace(day=1)].append(row)
    for change, month, amount in moves:
        line = (change.parameter or "").lower()
        whole = sum(each for name, each in months.get(month, {}).items() if name.lower() == line)
        if change.amount is None and whole:
            yield from (
                Dated(row["cash_date"], amount * row["amount"] / whole, line=line) for row in by_line[line, month]
            )
        else:
            yield Dated(max(month, first_day), amount, line=line)


@dataclass(frozen=True)
class Covenant:
    covenant: str
    minimum: Decimal
    lowest: float
    lowest_day: date
    first_breach: date | None
    # With one, the figures are in its currency.
    entity: str | None


def covenants(
    tests: Sequence[Row], dated: Sequence[Dated], by_day: Sequence[Dated], by_month: Sequence[Dated], shares: Shares
) -> list[Covenant]:
    """The changes to lines are given twice: `by_day` for the thirteen weeks, and `by_month` for the months' ends."""

    def share(move: Dated, entity: str | None) -> Decimal:
        if entity is None or move.entity:
            return Decimal(entity in (None, move.entity))
        return Decimal(shares.get(move.line, shares.get(None, {})).get(entity, 0))

    figures: dict[tuple[str, str | None, Decimal], list[tuple[float, date]]] = defaultdict(list)
    for test in tests:
        day, entity = test["cash_date"], test["entity"]
        moves = (*dated, *(by_month if (day + timedelta(1)).day == 1 else by_day))
        # A draw adds nothing where headroom counted already.
        counted = (each for each in moves if each.day <= day and not (each.is_draw and test["headroom"]))
        change = cents(sum((each.amount * share(each, entity) for each in counted), Decimal(0)) / test["rate"])
        figures[test["covenant"], entity, test["minimum"]].append(
            (float(test["liquidity"] + change) / (test["daily_expenses"] or 1), day)
        )
    return [
        Covenant(name, least, *min(own), min((day for figure, day in own if figure < least), default=None), entity)
        for (name, entity, least), own in figures.items()
    ]
