"""The entities' statements and positions."""

from dataclasses import replace

from cashops.domains.cash.columns import (
    AMOUNT,
    CURRENCY,
    DIRECTION,
    ENTITY,
    LEDGER,
    MONTH,
    PARAMETER,
    SECTION,
    SERIES,
    table,
)
from cashops.domains.cash.statement.tables import CASH_POSITION_MONTHLY, IS_ACTUAL
from cashops.engine.tables import day, integer, money, text, total

_OWN_AMOUNT = total("own_amount", "In the entity's currency.")

ENTITIES = table(
    "entities",
    "The companies of the group. A project with one company needs none.",
    replace(ENTITY, doc="Its short name."),
    text("name", "Its full name."),
    CURRENCY,
    money("investments", "What it held in investments at the opening balance, in its own currency.").optional,
    integer("priority", "Its place in the file."),
    key=("entity",),
)
ENTITY_AMOUNTS = table(
    "entity_amounts",
    "The rows that are not in their entity's currency, converted to it at the rates of their day.",
    LEDGER,
    text("unique_id", "The row."),
    _OWN_AMOUNT.optional,
    key=("ledger", "unique_id"),
)
ENTITY_CASHFLOW_DAILY = table(
    "entity_cashflow_daily",
    "Each entity's statement by day, with its flows to and from the others.",
    ENTITY,
    day("cash_date", "The day."),
    PARAMETER,
    SECTION,
    DIRECTION,
    AMOUNT,
    _OWN_AMOUNT,
    key=("entity", "cash_date", *SERIES),
)
ENTITY_CASHFLOW_MONTHLY = table(
    "entity_cashflow_monthly",
    "The entities and the eliminations by month, through `last_actual`. They add up to `cashflow_monthly`.",
    replace(ENTITY, doc="An entity, or `Eliminations`."),
    MONTH,
    PARAMETER,
    SECTION,
    DIRECTION,
    AMOUNT,
    key=("entity", "month", *SERIES),
)
ENTITY_CASHFLOW_ENRICHED = table(
    "entity_cashflow_enriched",
    "Each entity's actuals and forecast as one series.",
    ENTITY,
    MONTH,
    PARAMETER,
    SECTION,
    DIRECTION,
    AMOUNT,
    _OWN_AMOUNT,
    total("own_so_far", "In the open month, the part of that which has already happened."),
    IS_ACTUAL,
    key=("entity", "month", *SERIES),
)
ENTITY_POSITION_MONTHLY = table(
    "entity_position_monthly",
    "Each entity's position, in its own currency. It needs an opening balance for each account.",
    ENTITY,
    *CASH_POSITION_MONTHLY.columns,
    key=("entity", "month"),
)
ENTITY_POSITION_DAILY = table(
    "entity_position_daily",
    "Each entity's book cash on each day of the thirteen weeks, in its own currency.",
    ENTITY,
    day("cash_date", "The day."),
    integer("week", "From 1 to 13."),
    total("inflows", "As forecast."),
    total("outflows", "As forecast; negative."),
    total("closing_cash", "At the day's end.").optional,
    total("restricted_cash", "The part of it that is in restricted accounts."),
    key=("entity", "cash_date"),
)
