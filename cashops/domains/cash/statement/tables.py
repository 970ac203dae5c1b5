"""The statement and position, which join the forecast to the actuals."""

from cashops.domains.cash.columns import (
    AMOUNT,
    CASH_CODE,
    CURRENCY,
    DIRECTION,
    ENTITY,
    FORECAST_METHOD,
    MONTH,
    PARAMETER,
    SECTION,
    SERIES,
    table,
)
from cashops.domains.cash.forecast.tables import MADE_ON
from cashops.domains.cash.rules.tables import RATE
from cashops.engine.tables import Column, day, flag, integer, ratio, text, total

IS_ACTUAL = flag("is_actual", "Whether the month is at or before `last_actual`.")
IS_PROVISIONAL = flag("is_provisional", "Whether it is an actual whose data may be incomplete.")

CASHFLOW_MONTHLY_ENRICHED = table(
    "cashflow_monthly_enriched",
    "Actuals and forecast as one series.",
    MONTH,
    PARAMETER,
    SECTION,
    DIRECTION,
    AMOUNT,
    IS_ACTUAL,
    IS_PROVISIONAL,
    FORECAST_METHOD.optional,
    total("forecast_amount", "For an actual, what was forecast before its month ended.").optional,
    total("variance", "The actual less that forecast; positive is more cash than expected.").optional,
    MADE_ON.optional,
    key=("month", *SERIES),
)
CASH_POSITION_MONTHLY = table(
    "cash_position_monthly",
    "The balance, rolled from the opening anchor. Without an anchor, balances are blank.",
    MONTH,
    total("opening_balance", "Cash and investments at the start of the month.").optional,
    total("net_change", "The change in cash, moves to investments included."),
    total("investment_amount", "What went into investments, net."),
    total("closing_balance", "Opening balance, plus net change, plus investment amount.").optional,
    total("closing_cash", "Cash alone at the end of the month.").optional,
    total("in_transit", "The part of that cash which had left one own account and not reached another."),
    total("restricted_cash", "The part of that cash which is in restricted accounts."),
    ratio(
        "dcoh", "Days Cash on Hand: closing balance, less restricted cash, over the daily operating outflow."
    ).optional,
    total("daily_outflow", "That outflow, over the trailing twelve months; positive.").optional,
    integer("dcoh_days", "The days that the outflow is averaged over; under 365 with less than a year's history."),
    IS_ACTUAL,
    IS_PROVISIONAL,
    key=("month",),
)
CASH_POSITION_RISK = table(
    "cash_position_risk",
    "How far each forecast month's closing figures may be out. It is empty until there is a balance and a backtest.",
    MONTH,
    total("closing_cash", "As forecast."),
    total("cash_low", "There is one chance in ten of less."),
    total("cash_high", "There is one chance in ten of more."),
    total("closing_balance", "As forecast, with investments."),
    total("balance_low", "There is one chance in ten of less."),
    total("balance_high", "There is one chance in ten of more."),
    ratio("chance_below_minimum", "That cash is under `minimum_balance` on some day of this month.").optional,
    ratio("chance_below_minimum_by", "That it is on some day up to this month's end.").optional,
    ratio("chance_below_dcoh", "That Days Cash on Hand is under `minimum_dcoh` on some day of this month.").optional,
    ratio("chance_below_dcoh_by", "That it is on some day up to this month's end.").optional,
    key=("month",),
)


def _metrics(prefix: str, of: str) -> list[Column]:
    columns = [
        total(f"{prefix}receipts", f"Operating inflows{of}."),
        total(f"{prefix}disbursements", f"Operating outflows{of}; negative."),
        total(f"{prefix}net", f"Their sum{of}."),
    ]
    margin = ratio(f"{prefix}margin", f"Net over receipts{of}.").optional
    return [*(column.optional if prefix else column for column in columns), margin]


INCOME_STATEMENT_METRICS = table(
    "income_statement_metrics",
    "Operating results on a cash basis. A comparison is blank unless it covers every month of the period.",
    MONTH,
    text("period", "The month alone, or the fiscal year up to it.", "month", "year_to_date"),
    integer("fiscal_year", "Named by the year in which it ends."),
    IS_ACTUAL,
    *_metrics("", ""),
    *_metrics("forecast_", ", as forecast beforehand"),
    *_metrics("last_year_", ", a year earlier"),
    total("net_against_forecast", "Net less forecast net.").optional,
    total("net_against_last_year", "Net less last year's.").optional,
    key=("month", "period"),
)
TRANSFERS_IN_TRANSIT = table(
    "transfers_in_transit",
    "What leaves one own account before it reaches another, by day. The statement counts it as cash throughout.",
    text("reason", "The kind of transfer, as the settings name it."),
    day("cash_date", "The day."),
    total("change", "What set out, less what arrived."),
    flag("is_in_cash", "False for what left before the opening balance, and did not arrive soon after."),
    key=("reason", "cash_date"),
)
OPENING_CASH = table(
    "opening_cash",
    "The cash at the start of the opening balance's day, if the ledger can roll it.",
    total("amount", "In the reporting currency.").optional,
    text("why_unknown", "Why it cannot.").optional,
    published=False,
)

BOUNDARY = table(
    "boundary",
    "One row: where actuals end and the forecast begins. Every other table reads it from here.",
    day("as_of", "The run's date."),
    text("currency", "The reporting currency."),
    day("first_month", "The first month with data.").optional,
    day("data_from", "That month's first day, or else the day well into it on which the ledger begins.").optional,
    day("data_through", "The latest cash date that is believed.").optional,
    day("last_actual", "The latest month with data that ended before the as-of date.").optional,
    flag("is_provisional", "Whether the data, or an entity's, stops short of that month's last business day."),
    day("trained_through", "The last month that forecasts learn from.").optional,
)
ENTITY_LEDGERS = table(
    "entity_ledgers",
    "How far each entity's ledger has come.",
    ENTITY,
    day("last_date", "Its latest cash date that is believed."),
    flag("is_behind", "Whether it has been silent since then for longer than is usual for it."),
    day("provisional_from", "The first actual month that it does not have whole.").optional,
    key=("entity",),
)
EXCHANGE_EFFECTS = table(
    "exchange_effects",
    "Changes in the value of cash that come from exchange rates alone.",
    day("cash_date", "A month's end, or the day on which a transfer arrived."),
    CASH_CODE,
    text(
        "kind", "A balance valued at a new rate, or the two sides of a transfer differing.", "revaluation", "transfer"
    ),
    CURRENCY,
    total("balance", "The balance that was valued, in its own currency.").optional,
    RATE.optional,
    AMOUNT.optional,
    text("excluded_reason", "For a transfer, the filter that left its sides out.").optional,
)
CASHFLOW_DAILY = table(
    "cashflow_daily",
    "The statement by day, the open month included.",
    day("cash_date", "The day."),
    PARAMETER,
    SECTION,
    DIRECTION,
    AMOUNT,
    key=("cash_date", *SERIES),
)
CASHFLOW_MONTHLY = table(
    "cashflow_monthly",
    "The statement by month, through `last_actual`.",
    MONTH,
    PARAMETER,
    SECTION,
    DIRECTION,
    AMOUNT,
    flag("is_provisional", "Whether the month's data may be incomplete."),
    key=("month", *SERIES),
)
