"""Brings the forecast up to date with what has happened since the last whole month."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, Any

import polars as pl
from duckdb import DuckDBPyConnection

from cashops.domains.cash import sql
from cashops.domains.cash.calendar import add_months, month_end
from cashops.domains.cash.columns import SERIES
from cashops.domains.cash.forecast import scheduled
from cashops.domains.cash.forecast.history import Series, cents, sign_of
from cashops.domains.cash.forecast.tables import (
    FORECAST_BEFORE_BILLS,
    FORECAST_BILLED,
    FORECAST_CHOSEN,
    FORECAST_UNLOADED,
    FORECAST_WHOLE_MONTHS,
    REGULAR_FLOWS,
    SCHEDULED_PAYMENTS,
)
from cashops.domains.cash.recurring import dues
from cashops.domains.cash.recurring.tables import RECURRING_DUES
from cashops.domains.cash.rules.tables import OVERRIDES
from cashops.domains.cash.statement.boundary import Boundary
from cashops.domains.cash.statement.tables import BOUNDARY, CASHFLOW_DAILY
from cashops.domains.cash.weeks.spreading import shares_from
from cashops.domains.cash.weeks.tables import FORECAST_TIMING

# A series that moves on no more days a month than this is a few payments, which can come early or late.
MOST_DAYS_OF_A_LUMP = 3
ZERO = Decimal(0)
TOLD = ("schedule", "planned_override")
EXCEEDED = "actual so far (adjustment exceeded)"


def still_to_come(whole: Decimal, so_far: Decimal, share_ahead: float, is_lump: bool) -> Decimal:
    """Of a month's figure, in positive amounts."""
    unspent, by_days = max(whole - so_far, ZERO), cents(float(whole) * share_ahead)
    if is_lump and not so_far:
        return unspent
    return min(by_days, unspent) if is_lump else by_days


def _sums(flows: pl.DataFrame, first: date, last: date) -> dict[Series, Decimal]:
    summed = flows.filter(pl.col("cash_date").is_between(first, last)).group_by(SERIES).agg(pl.sum("amount"))
    return {(parameter, direction): amount for parameter, direction, amount in summed.iter_rows()}


def _is_lump(flows: pl.DataFrame, month: date, methods: dict[Series, str]) -> dict[Series, bool]:
    day = pl.col("cash_date")
    last_year = flows.filter(day.is_between(add_months(month, -12), month, "left"))
    frequent = last_year.group_by(SERIES).agg(days=pl.len() / day.dt.month_start().n_unique())
    steady = set(frequent.filter(pl.col("days") > MOST_DAYS_OF_A_LUMP).select(SERIES).rows())
    return {
        series: series not in steady and not method.endswith(("_cycle", "open bills"))
        for series, method in methods.items()
    }


def _model_methods(forecast_chosen: pl.DataFrame, month: date) -> dict[Series, str]:
    own = forecast_chosen.filter(month=month).select(*SERIES, "forecast_method")
    return {(parameter, direction): method for parameter, direction, method in own.iter_rows()}


def forecast_before_bills(
    forecast_whole_months: Annotated[pl.DataFrame, FORECAST_WHOLE_MONTHS],
    forecast_chosen: Annotated[pl.DataFrame, FORECAST_CHOSEN],
    forecast_billed: Annotated[pl.DataFrame, FORECAST_BILLED],
    forecast_timing: Annotated[pl.DataFrame, FORECAST_TIMING],
    scheduled_payments: Annotated[pl.DataFrame, SCHEDULED_PAYMENTS],
    recurring_dues: Annotated[pl.DataFrame, RECURRING_DUES],
    overrides: Annotated[pl.DataFrame, OVERRIDES],
    cashflow_daily: Annotated[pl.DataFrame, CASHFLOW_DAILY],
    regular_flows: Annotated[pl.DataFrame, REGULAR_FLOWS],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
) -> pl.DataFrame:
    edge = Boundary.of(boundary)
    rows: list[dict[str, Any]] = [row | {"actual_so_far": ZERO} for row in forecast_whole_months.iter_rows(named=True)]
    unpaid, planned = dues.by_month(scheduled_payments, "expected_on"), scheduled.planned(overrides, edge)
    told = set(forecast_chosen.filter(pl.col("forecast_method").is_in(TOLD)).select(*SERIES, "month").rows())
    due, to_come = (dues.by_month(recurring_dues, day) for day in ("due_date", "expected_on"))
    for row in rows:
        key = (row["parameter"], row["direction"]), row["month"]
        # A recurring payment may have been made already, or be overdue from the month before.
        moved = ("model_amount", *("amount", "low", "high") * (row["forecast_method"] != "adjusted"))
        row |= {name: row[name] + to_come[key] - due[key] for name in moved if row[name] is not None}
        # What is told is to come until its own payment is seen, whatever else moves on its line.
        if (*key[0], key[1]) in told and not row["forecast_method"].endswith("open bills"):
            row["model_amount"] = cents(unpaid.get(key, ZERO) + planned.get(key, ZERO))
            if row["forecast_method"] in TOLD:
                row["amount"] = row["low"] = row["high"] = row["model_amount"]
    month, through = edge.open_month, edge.data_through
    if not (month and through):
        return FORECAST_BEFORE_BILLS.frame(rows)
    methods = _model_methods(forecast_chosen, month)
    billed = forecast_billed.filter(
        pl.col("cash_date").dt.month_start() == month, (pl.col("expected") != 0) | (pl.col("replaced") != 0)
    )
    methods |= {(parameter, "inflow"): "open bills" for parameter in billed["parameter"].unique()}
    lumps, timing = _is_lump(regular_flows, month, methods), shares_from(forecast_timing, through + timedelta(1))
    # A one-off is no part of the figure, and uses none of it up.
    actuals, regular = _sums(cashflow_daily, month, through), _sums(regular_flows, month, through)
    for row in (row for row in rows if row["month"] == month):
        series = row["parameter"], row["direction"]
        sign, share, rest = sign_of(series), sum(timing[series, month].values()), row["model_amount"]
        if methods[series] not in TOLD:
            known, so_far = to_come[series, month], sign * regular.get(series, ZERO)
            rest = known + sign * still_to_come(sign * (rest - known), so_far, share, lumps[series])
        _bring_up_to_date(row, actuals.get(series, ZERO), rest, share, through == month_end(month))
    return FORECAST_BEFORE_BILLS.frame(rows)


def _bring_up_to_date(row: dict[str, Any], actual: Decimal, rest: Decimal, share: float, is_over: bool) -> None:
    """`rest` is what the model still expects, and `share` the part of the month that is ahead."""
    sign, whole = sign_of((row["parameter"], row["direction"])), row["amount"]
    row["model_amount"] = actual + (ZERO if is_over else rest)
    if row["forecast_method"] == "adjusted":
        rest = sign * max(sign * (whole - actual), ZERO)
        if sign * actual > sign * whole:
            row["forecast_method"] = EXCEEDED
    rest = ZERO if is_over else rest
    if row["low"] is not None:
        # What has happened is certain, so the interval narrows with what is left.
        left = max(float(rest / whole) if whole else 0, share) ** 0.5
        ends: list[Decimal] = [rest + cents(float(row[end] - whole) * left) for end in ("low", "high")]
        row["low"], row["high"] = (actual + (end if sign * end > 0 else 0) for end in ends)
    row |= {"amount": actual + rest, "actual_so_far": actual}


def _of_late_entities(
    con: DuckDBPyConnection, before_bills: pl.DataFrame, regular_flows: pl.DataFrame, edge: Boundary
) -> list[dict[str, Any]]:
    """Leaves out what the open month expects until it is seen: a lump that nobody has had, or an adjusted figure."""
    if not (flows := con.execute(sql.read("late_flows")).fetchall()) or not edge.data_through:
        return []
    month = edge.horizon[0]
    methods = _model_methods(before_bills, month)
    lumps, so_far = _is_lump(regular_flows, month, methods), _sums(regular_flows, month, edge.data_through)
    awaited = {each for each, method in methods.items() if method == "adjusted" or (lumps[each] and each not in so_far)}
    return [
        {"parameter": parameter, "direction": direction, "amount": cents(amount), "cash_code": code, "month": moved_in}
        for code, parameter, direction, moved_in, amount, is_scheduled in flows
        if (series := (parameter, direction)) in methods and is_scheduled == (methods[series] in TOLD)
        if amount and not (moved_in == month and series in awaited)
    ]


def forecast_unloaded(
    con: DuckDBPyConnection,
    before_bills: Annotated[pl.DataFrame, FORECAST_BEFORE_BILLS],
    forecast_chosen: Annotated[pl.DataFrame, FORECAST_CHOSEN],
    forecast_timing: Annotated[pl.DataFrame, FORECAST_TIMING],
    scheduled_payments: Annotated[pl.DataFrame, SCHEDULED_PAYMENTS],
    recurring_dues: Annotated[pl.DataFrame, RECURRING_DUES],
    regular_flows: Annotated[pl.DataFrame, REGULAR_FLOWS],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
) -> pl.DataFrame:
    """A provisional month is an actual, but its missing days did happen, and every later balance depends on them."""
    edge = Boundary.of(boundary)
    month, through = edge.last_actual, edge.data_through
    rows = _of_late_entities(con, before_bills, regular_flows, edge) if month else []
    if not (edge.is_provisional and month and through):
        return FORECAST_UNLOADED.frame(rows)
    # The last month of the forecast is the same month of the year.
    methods = _model_methods(forecast_chosen, edge.horizon[-1])
    lumps, so_far = _is_lump(regular_flows, month, methods), _sums(regular_flows, month, through)
    timing = shares_from(forecast_timing, through + timedelta(1))
    unpaid, to_come = (dues.by_month(each, "expected_on") for each in (scheduled_payments, recurring_dues))
    for parameter, direction, whole in forecast_chosen.filter(month=edge.horizon[-1]).select(*SERIES, "amount").rows():
        series, sign = (parameter, direction), sign_of((parameter, direction))
        rest = cents(float(whole) * sum(timing[series, month].values()))
        if methods[series] in TOLD:
            rest = unpaid.get((series, month), ZERO)
        elif lumps[series]:
            rest = sign * min(sign * rest, max(sign * (whole - so_far.get(series, ZERO)), ZERO))
        rest += to_come[series, month]
        rows += [{"parameter": parameter, "direction": direction, "amount": rest}] if rest else []
    return FORECAST_UNLOADED.frame(rows)
