"""How the forecast is made, from its branches to the figure that wins, and how it is checked."""

from cashops.domains.cash import sql
from cashops.domains.cash.forecast import (
    backtest,
    billed,
    calendars,
    cycles,
    intervals,
    irregular,
    open_month,
    scheduled,
    seasonal,
    series,
    settling,
    short_history,
    tables,
    trained,
)
from cashops.domains.cash.payables import displacing
from cashops.engine.pipeline import Topic
from cashops.engine.sql_files import given

TOPIC = Topic(
    name="forecast",
    silver=(
        *sql.queried(tables.ONE_OFF_FLOWS, tables.MISSING_MONTHS),
        *sql.queried(tables.FORECAST_SCHEDULES, tables.TOLD_SERIES),
        sql.computed(tables.IRREGULAR_FLOWS, irregular.irregular_flows),
        *sql.queried(tables.REGULAR_FLOWS),
        sql.computed(tables.FORECAST_SERIES, series.forecast_series),
        sql.computed(tables.FORECAST_CALENDARS, calendars.forecast_calendars),
        sql.computed(tables.FORECAST_MODEL, trained.forecast_model),
        sql.computed(tables.FORECAST_ENSEMBLE, trained.forecast_ensemble),
        sql.computed(tables.SHORT_PREDICTIONS, short_history.short_predictions),
        sql.computed(tables.FORECAST_MEMBERS, trained.forecast_members),
        sql.computed(tables.FORECAST_WEEKLY, trained.forecast_weekly),
        sql.computed(tables.FORECAST_MONTHLY, trained.forecast_monthly),
        sql.computed(tables.FORECAST_CYCLES, cycles.forecast_cycles),
        sql.computed(tables.CYCLE_PROPOSALS, calendars.cycle_proposals),
        sql.computed(tables.FORECAST_SCHEDULED, scheduled.forecast_scheduled),
        sql.computed(tables.FORECAST_SEASONAL, seasonal.forecast_seasonal),
        sql.computed(tables.FORECAST_BACKTEST, backtest.forecast_backtest),
        given(tables.PAST_FORECASTS),
        *sql.queried(tables.FORECAST_SCORES, tables.FORECAST_ACCURACY, tables.DEGRADED_SERIES, tables.FORECAST_CHOSEN),
        given(tables.BILLING_RECEIPTS),
        sql.computed(tables.FORECAST_BILLED, billed.forecast_billed),
        sql.computed(tables.FORECAST_WHOLE_MONTHS, intervals.forecast_whole_months),
        sql.computed(tables.SCHEDULED_PAYMENTS, settling.scheduled_payments, "payments_on_schedules"),
        sql.computed(tables.FORECAST_BEFORE_BILLS, open_month.forecast_before_bills),
    ),
    gold=(
        sql.computed(tables.CASHFLOW_FORECAST, displacing.cashflow_forecast),
        sql.computed(tables.FORECAST_UNLOADED, open_month.forecast_unloaded, "late_flows"),
        given(tables.FORECASTS_AS_MADE),
    ),
    checks=(
        sql.should(tables.ONE_OFF_FLOWS, "one_offs_are_found", "Each marked one-off is in the statement."),
        sql.should(tables.FORECAST_SEASONAL, "forecast_has_a_month", "There is a month to forecast from."),
        sql.should(tables.FORECAST_MODEL, "forecast_is_trained", "The models were trained on the current history."),
        sql.should(tables.FORECAST_MODEL, "every_model_was_used", "The pretrained model could be loaded."),
        sql.should(
            tables.DEGRADED_SERIES,
            "models_beat_the_limit",
            "No series' error is past its limit against the baseline's.",
        ),
        sql.should(
            tables.BILLING_RECEIPTS, "billing_fits_the_forecast", "Open bills have a line, and a rate if need be."
        ),
        sql.should(tables.FORECAST_WHOLE_MONTHS, "adjustments_apply", "No adjustment lies beyond the forecast."),
        sql.should(
            tables.CASHFLOW_FORECAST, "adjustments_still_hold", "No adjustment is below what has already moved."
        ),
        sql.should(
            tables.CYCLE_PROPOSALS, "cycles_fit_the_ledger", "Most of a cycle's money moves on the days that are set."
        ),
        sql.must(
            tables.CASHFLOW_FORECAST, "one_forecast_per_key", "Each series has one figure for each of twelve months."
        ),
    ),
)
