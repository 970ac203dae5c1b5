"""The forecast, and the statement and position that join it to the actuals."""

from cashops.cash.tables.common import (
    AMOUNT,
    BRANCHES,
    DIRECTION,
    FORECAST_METHOD,
    MONTH,
    PARAMETER,
    SECTION,
    SERIES,
    table,
)
from cashops.storage.tables import Column, Table, day, flag, integer, ratio, text, total

IS_ACTUAL = flag("is_actual", "Whether the month is at or before `last_actual`.")
IS_PROVISIONAL = flag("is_provisional", "Whether it is an actual whose data may be incomplete.")
MADE_ON = day("forecast_made_on", "The as-of date of the last forecast made before the month ended.")


def _forecast(name: str, doc: str, *more: Column, published: bool = True) -> Table:
    columns = (MONTH, PARAMETER, DIRECTION, AMOUNT, FORECAST_METHOD, *more)
    return table(name, doc, *columns, key=("month", *SERIES), published=published)


FORECAST_SERIES = table(
    "forecast_series",
    "Each series to be forecast, and which branches may do it.",
    PARAMETER,
    DIRECTION,
    text("branch", "As its parameter says.", *BRANCHES),
    day("first_month", "Where its history starts.").optional,
    integer("weekly_months", "How many months the weekly model covers; 0 if it is not fit for it."),
    flag("is_monthly", "Whether it is fit for the monthly model."),
    text("fallback", "Why the seasonal baseline would be used.").optional,
    key=SERIES,
)
FORECAST_MODEL = table(
    "forecast_model",
    "One row: the training that the history calls for, and the one that this forecast used.",
    text("wanted", "The hash of the history and settings; blank if no series needs a model.").optional,
    text("used", "The hash of the training that was used.").optional,
    flag("is_current", "False while the forecast waits for training."),
)
FORECAST_WEEKLY = _forecast("forecast_weekly", "The weekly model, spread over months by days.", published=False)
FORECAST_MONTHLY = _forecast("forecast_monthly", "The monthly model.", published=False)
FORECAST_CYCLES = _forecast(
    "forecast_cycles",
    "A/P check runs and payrolls: the runs in each month, times the recent average for a run.",
    integer("runs", "The runs that fall in the month."),
    text("weekday", "The day that they are set to."),
    ratio("share_on_run_days", "How much of the recent money moved on run days.").optional,
)
FORECAST_SCHEDULED = _forecast(
    "forecast_scheduled", "Fixed schedules, and planned moves to investments.", published=False
)
FORECAST_SEASONAL = _forecast("forecast_seasonal", "The baseline: the same month last year, or else an average.")
CASHFLOW_FORECAST = _forecast("cashflow_forecast", "Every series, for the twelve months after `last_actual`.")
FORECASTS_AS_MADE = _forecast(
    "forecasts_as_made", "For each month that has ended, the last forecast made before it did.", MADE_ON
)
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
    ratio("dcoh", "Days Cash on Hand: closing balance over the daily operating outflow.").optional,
    integer("dcoh_days", "The days that the outflow is averaged over; under 365 with less than a year's history."),
    IS_ACTUAL,
    IS_PROVISIONAL,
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
