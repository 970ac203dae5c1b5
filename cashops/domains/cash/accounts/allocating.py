"""Divides the one forecast among the bank accounts, so that they add up to it on every day, to the cent.

What a rule puts on an account goes there. Of the rest, each account gets its usual share of the month, on the days
that are most like its own: if one pays its staff on Fridays and another on the 25th, each keeps its day.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated, Any

import numpy as np
import polars as pl
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from cashops.domains.cash import sql
from cashops.domains.cash.accounts.tables import ACCOUNT_ALLOCATIONS, ACCOUNT_SHARES, MAIN_ACCOUNTS
from cashops.domains.cash.budget.tables import FORECAST_BUDGETED
from cashops.domains.cash.columns import SERIES
from cashops.domains.cash.forecast.history import Series
from cashops.domains.cash.forecast.rhythm import Floats
from cashops.domains.cash.forecast.tables import FORECAST_UNLOADED
from cashops.domains.cash.payables.tables import FORECAST_BILLS
from cashops.domains.cash.statement.boundary import Boundary
from cashops.domains.cash.statement.tables import BOUNDARY
from cashops.engine.statements import query
from cashops.engine.tables import Kind

QUERIES = ("flows_to_divide", "flows_with_accounts", "account_habits")
# Amounts are divided as whole numbers of the smallest part that money has here.
UNITS, CENT = 10_000, 100
WEEKDAYS, SLOTS = 7, 7 + 31
# The weight of a day on which an account has never moved, and of an account that has used up its month.
RARE = 0.001
FITTING_ROUNDS = 30
Whole = NDArray[np.int64]
# By series and month, and then by entity.
ByEntity = dict[tuple[Series, date], dict[str | None, float]]


@dataclass(frozen=True)
class Usual:
    """How one series has moved. Each array has a row for each account, the main one first."""

    shares: Floats
    so_far: Floats
    habits: Floats


def fitted(likelihood: Floats, of_accounts: Floats, of_days: Floats) -> Floats:
    """Scales rows and columns in turn until they have these totals, which is iterative proportional fitting."""
    table = likelihood * of_accounts[:, None]
    for _ in range(FITTING_ROUNDS if min(table.shape) > 1 else 0):
        table *= of_days / table.sum(axis=0)
        table *= (of_accounts / table.sum(axis=1))[:, None]
    return table


def in_cents(weights: Floats, amounts: Whole) -> Whole:
    """Each column's amount, divided by its weights. Rounding the running total keeps the sum exact."""
    reached = weights.cumsum(axis=0)
    shares = reached / reached[-1]
    running = np.where(shares >= 1, amounts, np.rint(shares * amounts / CENT).astype(np.int64) * CENT)
    parts: Whole = np.diff(running, axis=0, prepend=0)
    return parts


def _by_entity(rows: pl.DataFrame, amount: str) -> ByEntity:
    found: ByEntity = defaultdict(lambda: defaultdict(float))
    for parameter, direction, month, entity, size in rows.select(*SERIES, "month", "entity", amount).iter_rows():
        found[(parameter, direction), month][entity] += abs(float(size)) * UNITS
    return found


def _within_entities(amounts: dict[str | None, float], shares: Floats, owners: NDArray[Any]) -> Floats:
    """Each entity's amount, over its accounts by their shares, or else on its main one."""
    spread = np.zeros(len(shares))
    for entity, amount in amounts.items():
        is_own = (owners == entity) | (entity is None)
        own = shares * is_own if (shares * is_own).any() else is_own * (is_own.cumsum() == 1)
        spread += amount * own / (own.sum() or 1)
    return spread


def _weights(usual: Usual, shares: Floats, spent: Floats, days: list[date], sizes: Floats) -> Floats:
    """`spent` is the part of each account's month that has moved already, or that bills stand in for."""
    used, wanted = shares > 0, sizes > 0
    weights = np.zeros((len(shares), len(days)))
    if wanted.any():
        whole = sizes.sum() + spent.sum()
        of_accounts = np.maximum(shares * whole - spent, RARE * shares * sizes.sum())[used]
        habits = usual.habits[used]
        habits = 2 * habits / np.maximum(habits.sum(axis=1, keepdims=True), 1e-9) + RARE
        likelihood = habits[:, [day.weekday() for day in days]] * habits[:, [WEEKDAYS - 1 + day.day for day in days]]
        table = fitted(likelihood[:, wanted], of_accounts * sizes.sum() / of_accounts.sum(), sizes[wanted])
        weights[np.ix_(used, wanted)] = table / table.sum(axis=0) * sizes[wanted]
    return weights


def _usual(con: DuckDBPyConnection, account_shares: pl.DataFrame, places: dict[str | None, int]) -> dict[Series, Usual]:
    count = len(places)
    found: dict[Series, Usual] = defaultdict(lambda: Usual(np.zeros(count), np.zeros(count), np.zeros((count, SLOTS))))
    for parameter, direction, code, share, so_far in account_shares.select(
        *SERIES, "cash_code", "other_share", "so_far"
    ).rows():
        usual = found[parameter, direction]
        usual.shares[places[code]], usual.so_far[places[code]] = round(share, 12), abs(float(so_far)) * UNITS
    habits = query(con, sql.read("account_habits"), {})
    for (parameter, direction), own in habits.group_by(SERIES):
        rows = own["cash_code"].replace_strict(places).to_numpy()
        found[parameter, direction].habits[rows, own["slot"].to_numpy()] = own["weight"].to_numpy()
    return found


def account_allocations(
    con: DuckDBPyConnection,
    main_accounts: Annotated[pl.DataFrame, MAIN_ACCOUNTS],
    account_shares: Annotated[pl.DataFrame, ACCOUNT_SHARES],
    bills: Annotated[pl.DataFrame, FORECAST_BILLS],
    budgeted: Annotated[pl.DataFrame, FORECAST_BUDGETED],
    unloaded: Annotated[pl.DataFrame, FORECAST_UNLOADED],
    boundary: Annotated[pl.DataFrame, BOUNDARY],
) -> pl.DataFrame:
    flows = query(con, sql.read("flows_to_divide"), {})
    if len(main_accounts) < 2 or flows.is_empty():
        return _as_rows(
            flows.with_columns(cash_code=pl.lit(main_accounts["cash_code"].first(), pl.String), is_guessed=False)
        )
    places: dict[str | None, int] = {code: place for place, code in enumerate(main_accounts["cash_code"])}
    owners, usual = np.array(main_accounts["entity"].to_list(), object), _usual(con, account_shares, places)
    dated = bills.with_columns(direction=pl.lit("outflow"), month=pl.col("cash_date").dt.month_start())
    replaced, of_budget = _by_entity(dated, "replaced"), _by_entity(budgeted.drop_nulls("entity"), "amount")
    open_month, nothing, parts = Boundary.of(boundary).open_month, np.zeros(len(places)), []
    for row in unloaded.drop_nulls("cash_code").iter_rows(named=True):
        so_far = usual[row["parameter"], row["direction"]].so_far
        so_far[places[row["cash_code"]]] += abs(float(row["amount"])) * UNITS * (row["month"] == open_month)
    told: dict[tuple[Series, date], Floats] = defaultdict(lambda: np.zeros(len(places)))
    for parameter, direction, day, code, units in con.execute(sql.read("flows_with_accounts")).fetchall():
        told[(parameter, direction), day][places[code]] += units
    flows = flows.with_row_index("flow")
    for (parameter, direction, month), own in flows.group_by(*SERIES, "month", maintain_order=True):
        series, days, amounts = (parameter, direction), own["cash_date"].to_list(), own["units"].to_numpy()
        shares = _within_entities(of_budget[series, month], usual[series].shares, owners)
        shares = shares if shares.any() else usual[series].shares
        is_guessed = not shares.any()
        shares = np.eye(1, len(places))[0] if is_guessed else shares / shares.sum()
        placed = np.column_stack([told.get((series, day), nothing) for day in days])
        # What is left beside the scheduled payments is their rounding, unless it is more than a cent or two.
        sizes = np.abs(amounts) - placed.sum(axis=0)
        sizes = np.where(placed.any(axis=0) & (sizes <= 2 * CENT), 0, sizes)
        spent = _within_entities(replaced[series, month], shares, owners) + usual[series].so_far * (month == open_month)
        divided = in_cents(placed + _weights(usual[series], shares, spent, days, sizes), amounts)
        account, day = divided.nonzero()
        parts.append((own["flow"].to_numpy()[day], account, divided[account, day], is_guessed & (sizes[day] > 0)))
    flow, account, units, guessed = map(np.concatenate, zip(*parts, strict=True))
    columns = {"cash_code": main_accounts["cash_code"].gather(account), "units": pl.Series(units)}
    return _as_rows(flows[flow].with_columns(**columns, is_guessed=pl.Series(guessed)))


def _as_rows(flows: pl.DataFrame) -> pl.DataFrame:
    amount = pl.col("units").cast(Kind.TOTAL.polars) * Decimal("0.0001")
    return flows.with_columns(amount=amount).select(ACCOUNT_ALLOCATIONS.schema.names()).cast(ACCOUNT_ALLOCATIONS.schema)
