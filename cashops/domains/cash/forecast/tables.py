"""The monthly forecast: its branches, its record, and the figure that wins."""

from cashops.domains.cash.columns import AMOUNT, BRANCHES, DIRECTION, FORECAST_METHOD, MONTH, PARAMETER, SERIES, table
from cashops.domains.cash.rules.tables import SCHEDULES
from cashops.engine import upstream
from cashops.engine.tables import Column, Table, day, flag, integer, ratio, text, total

CASH_RECEIPTS = upstream.declaration("outlook", "cash_receipts")
MADE_ON = day("forecast_made_on", "The as-of date of the last forecast made before the month ended.")
ORIGIN = day("origin", "The first month of the forecast that it was part of.")
HORIZON = integer("horizon", "How many months ahead it was; the origin is 1.")
SOURCE = text(
    "source", "A forecast as it was published, or one made afterwards from earlier data.", "as_made", "backtest"
)
ACTUAL = total("actual", "What happened. A backtest leaves out the one-offs.")
MODEL_AMOUNT = total("model_amount", "The figure before any person's adjustment.")
BASELINE_AMOUNT = total("baseline_amount", "The same month last year, or else an average.")
INTERVAL = (
    total("low", "The lower end of the 80% interval; blank until there are errors to learn it from.").optional,
    total("high", "Its upper end.").optional,
)
_BESIDE = (MODEL_AMOUNT, BASELINE_AMOUNT, *INTERVAL)
_REASON = text("adjustment_reason", "Why a person replaced the model's figure.").optional


def _forecast(name: str, doc: str, *more: Column, published: bool = True, by: tuple[str, ...] = ()) -> Table:
    columns = (MONTH, PARAMETER, DIRECTION, AMOUNT, FORECAST_METHOD, *more)
    return table(name, doc, *columns, key=(*by, "month", *SERIES), published=published)


ONE_OFF_FLOWS = table(
    "one_off_flows",
    "What each marked one-off takes out of the history.",
    text("one_off_id", "Its name in the file."),
    day("cash_date", "The day."),
    PARAMETER,
    DIRECTION,
    AMOUNT,
    key=("one_off_id", "cash_date", *SERIES),
)
MISSING_MONTHS = table(
    "missing_months",
    "The months with no row at all in a ledger that is otherwise regular. Forecasts do not learn zeros from them.",
    MONTH,
    day("stand_in", "The month that is learned from in its place: the same one of another year, or else the nearest."),
    key=("month",),
)
IRREGULAR_FLOWS = table(
    "irregular_flows",
    "The financing and investing flows that follow no pattern, and so are not forecast again.",
    day("cash_date", "The day."),
    PARAMETER,
    DIRECTION,
    AMOUNT,
    key=("cash_date", *SERIES),
)
REGULAR_FLOWS = table(
    "regular_flows",
    "What forecasts learn from: each day's flows, less what is one-off, irregular or recurring, with gaps filled.",
    day("cash_date", "The day."),
    PARAMETER,
    DIRECTION,
    AMOUNT,
    key=("cash_date", *SERIES),
)
FORECAST_SCHEDULES = table(
    "forecast_schedules", "The schedules, and each payment of a loan as one more.", *SCHEDULES.columns, published=False
)
TOLD_SERIES = table(
    "told_series", "The series that have supplier bills or a budget.", PARAMETER, DIRECTION, key=SERIES, published=False
)
FORECAST_SERIES = table(
    "forecast_series",
    "Each series to be forecast, and which branches may do it.",
    PARAMETER,
    DIRECTION,
    text("branch", "As its parameter says.", *BRANCHES),
    day("first_month", "Where its history starts.").optional,
    flag("is_ensemble", "Whether it is fit for the ensemble."),
    integer("weekly_months", "How many months the weekly model covers; 0 if it is not fit for it."),
    flag("is_monthly", "Whether it is fit for the monthly model."),
    text("fallback", "Why the seasonal baseline would be used.").optional,
    key=SERIES,
)
FORECAST_CALENDARS = table(
    "forecast_calendars",
    "The days on which each series tends to move, as learned from its history.",
    PARAMETER,
    DIRECTION,
    text("days", "A kind of day, in words."),
    ratio("effect", "What such a day adds, where an average day is 1."),
    ratio("share", "How much of the money that accounts for."),
    key=(*SERIES, "days"),
)
CYCLE_PROPOSALS = table(
    "cycle_proposals",
    "Outflows that look like a check run or a payroll, and the settings that would fit them.",
    PARAMETER,
    text("forecast", "What to put in parameters.csv.", "ap", "payroll"),
    text("weekday", "The day of the run."),
    integer("every_weeks", "The weeks between two runs."),
    day("anchor", "A recent run day."),
    text("on_holiday", "Which business day a run moves to.", "previous", "next"),
    ratio("share_on_run_days", "How much of the last year's money moved on those days."),
    text("setting", "What to put under `forecast.cycles` in settings.yaml, after the parameter's name."),
    flag("is_in_use", "Whether the parameter is already forecast on those days."),
    key=("parameter",),
)
FORECAST_MODEL = table(
    "forecast_model",
    "One row: the training that the history calls for, and the one that this forecast used.",
    text("wanted", "The hash of the history and settings; blank if no series needs a model.").optional,
    text("used", "The hash of the training that was used.").optional,
    flag("is_current", "False while the forecast waits for training."),
    text("note", "What that training had to go without.").optional,
    text("question", "The settings that training reads, as JSON."),
)
FORECAST_ENSEMBLE = _forecast("forecast_ensemble", "The models combined, with the calendar put back.", published=False)
FORECAST_MEMBERS = table(
    "forecast_members",
    "What each model of the ensemble said.",
    MONTH,
    PARAMETER,
    DIRECTION,
    text("member", "The model."),
    AMOUNT,
    ratio("weight", "Its weight for this series, from the backtests."),
    key=("month", *SERIES, "member"),
)
FORECAST_WEEKLY = _forecast("forecast_weekly", "The weekly model, spread over months by days.", published=False)
FORECAST_MONTHLY = _forecast("forecast_monthly", "The monthly model.", published=False)
SHORT_PREDICTIONS = table(
    "short_predictions",
    "The quick ensemble's figures for series with a short history, its members' and its backtests'.",
    text("model", "`ensemble`, `backtest`, or a member."),
    PARAMETER,
    DIRECTION,
    ORIGIN,
    day("period", "The month."),
    ratio("amount", "Not rounded."),
    ratio("weight", "Of a member.").optional,
    ratio("actual", "In a backtest.").optional,
    ratio("baseline", "In a backtest, the same month last year.").optional,
    key=("model", *SERIES, "origin", "period"),
    published=False,
)
FORECAST_CYCLES = _forecast(
    "forecast_cycles",
    "A/P check runs and payrolls: the runs in each month, times the recent average for a run.",
    integer("runs", "The runs that fall in the month."),
    text("weekday", "The day that they are set to."),
    day("anchor", "One run day, before any holiday moved it."),
    ratio("share_on_run_days", "How much of the recent money moved on run days.").optional,
)
FORECAST_SCHEDULED = _forecast(
    "forecast_scheduled", "Fixed schedules, and planned moves to investments.", published=False
)
FORECAST_SEASONAL = _forecast("forecast_seasonal", "The baseline: the same month last year, or else an average.")

FORECAST_BACKTEST = _forecast(
    "forecast_backtest",
    "The forecast, made again from the history before each of several past months.",
    *(ORIGIN, HORIZON, BASELINE_AMOUNT, *INTERVAL, ACTUAL),
    published=False,
    by=("origin",),
)
PAST_FORECASTS = _forecast(
    "past_forecasts",
    "From each of the last 24 origins, the last figure published for each month before that month ended.",
    *(ORIGIN, MODEL_AMOUNT, BASELINE_AMOUNT.optional, *INTERVAL, MADE_ON),
    published=False,
    by=("origin",),
)
FORECASTS_AS_MADE = _forecast(
    "forecasts_as_made", "For each month that has ended, the last forecast made before it did.", MADE_ON
)
FORECAST_SCORES = _forecast(
    "forecast_scores",
    "Each past figure beside what happened.",
    *(SOURCE, ORIGIN, HORIZON, *_BESIDE, ACTUAL),
    total("scale", "The series' mean change over a year before the origin, or over a month if it was new.").optional,
    by=("source", "origin"),
)
FORECAST_ACCURACY = table(
    "forecast_accuracy",
    "The scores summed up, for each series and horizon. A blank series or horizon means all of them.",
    SOURCE,
    PARAMETER.optional,
    DIRECTION.optional,
    HORIZON.optional,
    integer("figures", "How many figures were scored."),
    ratio("weighted_error", "The sum of the errors' sizes over that of the actuals'.").optional,
    ratio("model_error", "The same, before people's adjustments.").optional,
    ratio("baseline_error", "The same, for the seasonal baseline.").optional,
    ratio("against_baseline", "The error over the baseline's; under 1 is better.").optional,
    ratio("mase", "The mean of each error's size over its `scale`.").optional,
    ratio("bias", "Forecast less actual, over the actuals' size; positive is more cash than came.").optional,
    ratio("coverage", "The share of actuals that fell within their 80% interval.").optional,
)
DEGRADED_SERIES = table(
    "degraded_series",
    "The series that fall back to the baseline, because their models did much worse than it over the last year.",
    PARAMETER,
    DIRECTION,
    integer("months", "How many months were scored."),
    ratio("against_baseline", "The models' error over the baseline's; blank if the baseline made none.").optional,
    key=SERIES,
)

FORECAST_CHOSEN = _forecast("forecast_chosen", "The branch that wins each month.", BASELINE_AMOUNT, published=False)
BILLING_RECEIPTS = table(
    "billing_receipts",
    "The outlook's expected receipts.",
    *CASH_RECEIPTS.columns,
    key=CASH_RECEIPTS.key,
    published=False,
)
FORECAST_BILLED = table(
    "forecast_billed",
    "Billing's line by day: the statistical forecast, less what open bills replace, plus what they bring.",
    day("cash_date", "The day."),
    PARAMETER,
    total("statistical", "The forecast from the ledger alone."),
    total("replaced", "The part of it that stands for bills already issued."),
    total("expected", "What those bills are expected to bring."),
    ratio("billed_share", "The share of the line that comes through billing."),
    key=("cash_date",),
)
SCHEDULED_PAYMENTS = table(
    "scheduled_payments",
    "What the schedules make due, from the last actual month on, and whether the ledger has it.",
    text("schedule_id", "Its schedule."),
    day("due_date", "After holidays have moved it."),
    PARAMETER,
    DIRECTION,
    AMOUNT,
    day("paid_on", "The date of the transaction that is taken to be it.").optional,
    day("expected_on", "If it is still to come: its due date, or the start of the forecast if that is later.").optional,
)
FORECAST_UNLOADED = table(
    "forecast_unloaded",
    "What is expected to have moved in the days of a provisional month that are not loaded yet, or of an entity.",
    PARAMETER,
    DIRECTION,
    AMOUNT,
    text("cash_code", "The account, if it is one of an entity whose ledger is behind.").optional,
    day("month", "For such an account, the month in which it is taken to have moved.").optional,
)
FORECAST_WHOLE_MONTHS = _forecast(
    "forecast_whole_months",
    "The forecast with open bills, adjustments and intervals, but not the open month's actuals. It is kept and scored.",
    *_BESIDE,
    _REASON,
)
_SO_FAR = total("actual_so_far", "The part of the amount that has already happened.")
FORECAST_BEFORE_BILLS = _forecast(
    "forecast_before_bills",
    "The forecast as it would be with no supplier bills.",
    *_BESIDE,
    _REASON,
    _SO_FAR,
    published=False,
)
CASHFLOW_FORECAST = _forecast(
    "cashflow_forecast",
    "Every series, for the twelve months after `last_actual`. The open month is its actuals so far, plus the rest.",
    *_BESIDE,
    _REASON,
    _SO_FAR,
)
