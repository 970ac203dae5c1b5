"""The thirteen weeks."""

from cashops.domains.cash.columns import AMOUNT, DIRECTION, PARAMETER, SERIES, table
from cashops.engine.tables import day, flag, integer, ratio, text, total

_DAY = day("cash_date", "The day.")
_WEEK = integer("week", "From 1 to 13. Weeks end on Sunday.")
_FLOWS = (total("inflows", "As forecast."), total("outflows", "As forecast; negative."))
_CLOSING = total("closing_cash", "Book cash at its end; blank without an opening balance.").optional

DAYS_AHEAD = table("days_ahead", "The days of the thirteen weeks.", _DAY, _WEEK, key=("cash_date",), published=False)
FORECAST_TIMING = table(
    "forecast_timing",
    "How each series' money is spread within the months that the thirteen weeks touch; with a limit set, all twelve.",
    _DAY,
    PARAMETER,
    DIRECTION,
    ratio("share", "Of the month's figure, but for its recurring payments."),
    total("recurring", "Those that are expected on the day."),
    key=("cash_date", *SERIES),
    published=False,
)
FORECAST_DAILY = table(
    "forecast_daily",
    "Each series by day, for thirteen weeks from the last day with data. Days add up to their month's forecast.",
    _DAY,
    _WEEK,
    PARAMETER,
    DIRECTION,
    AMOUNT,
    key=("cash_date", *SERIES),
)
CASH_POSITION_DAILY = table(
    "cash_position_daily",
    "Book cash on each day of the thirteen weeks.",
    _DAY,
    _WEEK,
    *_FLOWS,
    _CLOSING,
    total("restricted_cash", "The part of it that is in restricted accounts."),
    total("minimum_balance", "As in the settings.").optional,
    flag("is_lowest", "Whether it is the first day with the least unrestricted cash, from the as-of date on."),
    flag("is_below_minimum", "Whether its unrestricted cash is under `minimum_balance`."),
    key=("cash_date",),
)
WEEKS_BACKTEST = table(
    "weeks_backtest",
    "Each backtest's first 91 days, as the net flow of all the series that it covers.",
    day("origin", "Its first day."),
    _DAY,
    integer("week", "From 1 to 13, counted from that day."),
    total("forecast", "As it would have been made then."),
    total("actual", "What happened."),
    total("last_year", "What happened 52 weeks before.").optional,
    key=("origin", "cash_date"),
)
DAILY_CASH_RISK = table(
    "daily_cash_risk",
    "The 80% interval of each day's book cash, from the backtests' errors.",
    _DAY,
    total("cash_low", "Its lower end."),
    total("closing_cash", "As forecast."),
    total("cash_high", "Its upper end."),
    key=("cash_date",),
)
CASH_POSITION_WEEKLY = table(
    "cash_position_weekly",
    "The same by week.",
    _WEEK,
    day("first_day", "Monday, but for the first week."),
    day("last_day", "Sunday."),
    total("opening_cash", "Book cash at its start.").optional,
    *_FLOWS,
    _CLOSING,
    total("lowest_cash", "Unrestricted cash at the end of its lowest day.").optional,
    key=("week",),
)
FORECAST_BRIDGE = table(
    "forecast_bridge",
    "From the banks' latest balances to the book cash that the thirteen weeks start from.",
    integer("step", "The order of the lines. The last is the sum of the others."),
    text("line", "What it is."),
    total("amount", "In the reporting currency."),
    key=("step",),
)
FORECAST_CHANGES = table(
    "forecast_changes",
    "Why cash, on the last day that both cover, differs from last week's forecast. The rows add up to the change.",
    day("earlier_as_of", "When that forecast was made."),
    day("compared_on", "The day whose closing cash is compared."),
    text(
        "cause",
        "The earlier starting cash was restated; the days since turned out otherwise; or the days ahead were revised.",
        *("restated", "actuals", "revised"),
    ),
    PARAMETER.optional,
    total("earlier", "In the earlier forecast."),
    total("now", "In this one."),
    total("change", "Positive is more cash."),
)
