"""Scenarios, and how each compares with the base forecast."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from itertools import accumulate
from typing import Annotated

import polars as pl
from pydantic import Field

from cashops.access import permissions
from cashops.access.arguments import Number, Words
from cashops.core.errors import Refused, did_you_mean, quoted
from cashops.domains.cash import sql
from cashops.domains.cash.forecast.history import cents
from cashops.domains.cash.rules import former_names
from cashops.domains.cash.scenarios import applying as scenarios
from cashops.domains.cash.scenarios import by_day
from cashops.domains.cash.scenarios import saved as saved_scenarios
from cashops.domains.cash.scenarios.applying import Adjustment
from cashops.domains.cash.weeks import lowest
from cashops.web.endpoints import Done, listing, read, write
from cashops.web.listings import Source, listed
from cashops.web.site import RequestContext
from cashops.web.version_cache import Row

_BILLED = """
    select cash_date, parameter, expected from cash.forecast_billed
    where cash_date >= (select min(cash_date) from cash.cash_position_daily) order by cash_date
"""
_CUSTOMERS = """
    select account_id, name from collections.accounts
    where name is not null and coalesce(list_has_any($names::varchar[], [lower(name), lower(account_id)]), true)
"""


@dataclass(frozen=True)
class Course:
    """The base has no id."""

    name: str
    # For each month. Without an opening balance there is no closing cash.
    net_change: list[Decimal]
    closing_cash: list[Decimal] | None
    # Closing cash less the base's.
    against_base: list[Decimal]
    # What delays moved past the last month.
    beyond: Decimal
    changes: list[Adjustment]
    # The places in `changes` of those that alter nothing in these months.
    idle: list[int]
    # Unrestricted cash on each day of the thirteen weeks, and the least of it.
    daily_cash: list[Decimal]
    lowest_day: date | None
    lowest_cash: Decimal | None
    covenants: list[by_day.Covenant]
    id: int | None = None
    revision: int | None = None
    saved_by: str | None = None
    saved_at: datetime | None = None
    # Why its changes cannot be applied. Its figures are then the base's, and it is left out of tables.
    problem: str | None = None


@dataclass(frozen=True)
class Comparison:
    months: list[date]
    courses: list[Course]
    days: list[date]


def _receipts(context: RequestContext, wanted: list[str] | None) -> list[Row]:
    cash, outlook, collections = context.cash, context.published("outlook"), context.published("collections")
    # Receipts are in the forecast only if billing has a line there.
    if wanted == [] or not (outlook and cash.version.tables["forecast_billed"].rows):
        return []
    names = (
        {row["account_id"]: row["name"] for row in collections.rows(_CUSTOMERS, names=wanted)} if collections else {}
    )
    accounts = wanted and [*wanted, *map(str.lower, names)]
    rates = {row["currency"]: row["rate"] for row in cash.rows("from cash.latest_rates")}
    receipts = [
        row
        | {
            "label": name,
            "names": [name.lower(), row["account_id"].lower()],
            "value": cents(row["expected"] * rates[row["currency"]]),
        }
        for row in outlook.rows(sql.read("queries/expected_from_customers"), accounts=accounts)
        if row["currency"] in rates and (name := names.get(row["account_id"], row["account_id"]))
    ]
    return list(by_day.on_forecast_days(receipts, cash.rows(_BILLED)))


def known(context: RequestContext, changes: Iterable[Adjustment] | None = None) -> by_day.Known:
    """The customers, bills and credit lines that a change can name. With `changes`, only the customers that they do."""
    cash = context.cash
    [edge] = cash.rows(
        "select greatest(as_of, (select min(cash_date) from cash.cash_position_daily)) as day from cash.boundary"
    )
    if "payables" not in cash.version.tables:  # published by an earlier release
        return by_day.Known(edge["day"], [], [], [])
    late = {each.name.lower() for each in changes or () if each.name and each.kind == "late_customer"}
    return by_day.Known(
        edge["day"],
        _receipts(context, None if changes is None else sorted(late)),
        cash.rows(sql.read("queries/bills_to_hold")),
        cash.rows(sql.read("queries/lines_to_draw")),
    )


def _to_come(context: RequestContext, months: list[date]) -> scenarios.Flows:
    forecast: dict[date, dict[str, Decimal]] = defaultdict(dict, {month: {} for month in months})
    to_come = "select month, parameter, sum(amount - actual_so_far) as amount from cash.cashflow_forecast group by all"
    for row in context.cash.rows(to_come):
        forecast[row["month"]][row["parameter"]] = row["amount"]
    return forecast


def _saved(context: RequestContext) -> list[saved_scenarios.Scenario]:
    """Each change names its line as it is called now."""
    names = former_names.present_names(
        pl.DataFrame(context.cash.rows("from cash.parameters"), infer_schema_length=None)
    )
    names = {old.lower(): new for old, new in names.items()}

    def renamed(change: Adjustment) -> Adjustment:
        return change.model_copy(update={"parameter": names.get((change.parameter or "").lower(), change.parameter)})

    return [replace(each, changes=list(map(renamed, each.changes))) for each in saved_scenarios.saved(context.project)]


@read("/cash/scenarios")
def compare(context: RequestContext) -> Comparison:
    """The base forecast and every saved scenario, month by month."""
    base = context.cash.rows("from cash.cash_position_monthly where not is_actual order by month")
    months = [row["month"] for row in base]
    forecast = _to_come(context, months)

    is_new = "covenant_tests" in context.cash.version.tables
    days = [(row["cash_date"], row["cash"]) for row in context.cash.rows(lowest.UNRESTRICTED)] if is_new else []
    tests = context.cash.rows(sql.read("queries/covenants_ahead")) if is_new else []
    shares: dict[str | None, dict[str, float]] = defaultdict(dict)
    for row in context.cash.rows(sql.read("queries/entity_shares")) if tests else ():
        shares[row["line"]][row["entity"]] = row["share"]
    flows, kept = context.cash.rows("from cash.forecast_daily"), _saved(context)
    named = known(context, [change for each in kept for change in each.changes])

    def course(name: str, changes: list[Adjustment], **saved: object) -> Course:
        played = by_day.Playback(named)
        try:
            outcome, dated = scenarios.apply(forecast, changes, played.apply), played.moved
        except Refused as refusal:
            outcome, dated, saved["problem"] = scenarios.apply(forecast, []), [], str(refusal)
        on_days = list(by_day.spread(outcome.moves, forecast, flows, named.first_day))
        in_months = [
            by_day.Dated(month, amount, line=(each.parameter or "").lower()) for each, month, amount in outcome.moves
        ]
        differences = [outcome.differences[month] for month in months]
        against = list(accumulate(differences))
        net = [row["net_change"] + each for row, each in zip(base, differences, strict=True)]
        cash_and_change = [(row["closing_cash"], each) for row, each in zip(base, against, strict=True)]
        closing = [cash + each for cash, each in cash_and_change if cash is not None]
        idle = [place for place, change in enumerate(changes) if any(change is each for each in outcome.idle)]
        daily = lowest.after(days, [(each.day, each.amount) for each in (*dated, *on_days)])
        covenants = by_day.covenants(tests, dated, on_days, in_months, shares)
        by_days = [cash for _, cash in daily], *(lowest.of(daily) or (None, None)), covenants
        return Course(name, net, closing or None, against, outcome.beyond, changes, idle, *by_days, **saved)  # type: ignore[arg-type]

    others = [course(**vars(each)) for each in kept]
    return Comparison(months, [course(saved_scenarios.BASE, []), *others], [day for day, _ in days])


@listing("/cash/scenario-figures")
def figures(context: RequestContext) -> Source:
    """The same, as a row for each scenario and month."""
    compared = compare(context)
    rows: list[Row] = [
        {"scenario": course.name, "month": month, "net_change": course.net_change[at]}
        | {"closing_cash": course.closing_cash and course.closing_cash[at], "against_base": course.against_base[at]}
        for course in compared.courses
        if not course.problem
        for at, month in enumerate(compared.months)
    ]
    return listed(rows, scenario="text", month="date", net_change="money", closing_cash="money", against_base="money")


@write("/cash/scenarios/save", permissions.TREASURER)
def save(
    context: RequestContext,
    name: Annotated[Words, Field(max_length=60)],
    changes: Annotated[tuple[Adjustment, ...], Field(max_length=100)] = (),
    id: Number | None = None,
    revision: Number | None = None,
) -> Done:
    """Save a new scenario, or with `id` and the `revision` that you read, replace one."""
    lines = [row["parameter"] for row in context.cash.rows("select parameter from cash.parameters")]
    kept = [change for each in _saved(context) if each.id == id for change in each.changes]
    for change in (each for each in changes if each not in kept):
        if change.parameter and change.amount is None and change.parameter.lower() not in map(str.lower, lines):
            hint = did_you_mean(change.parameter, lines)
            raise Refused(f"{quoted(change.parameter)} is not a line of the statement.{hint}")
        if change.name:
            known(context).require(change)
    if any(change not in kept for change in changes) or len(changes) > len(kept):
        months = context.cash.rows("select distinct month from cash.cashflow_forecast")
        scenarios.apply(_to_come(context, [row["month"] for row in months]), changes)
    number = saved_scenarios.save(context.project, context.actor, name, changes, context.now, id, revision)
    return Done(f"Saved {name}.", id=number)


@write("/cash/scenarios/delete", permissions.TREASURER)
def delete(context: RequestContext, id: Number, revision: Number) -> Done:
    """Delete a scenario."""
    return Done(f"Deleted {saved_scenarios.delete(context.project, context.actor, id, revision, context.now)}.")
