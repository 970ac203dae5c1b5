"""How the thirteen weeks are made and checked."""

from cashops.domains.cash import sql
from cashops.domains.cash.weeks import backtest, spreading, tables
from cashops.engine.pipeline import Topic

TOPIC = Topic(
    name="weeks",
    silver=(
        sql.computed(tables.FORECAST_TIMING, spreading.forecast_timing),
        sql.computed(tables.DAYS_AHEAD, spreading.days_ahead),
        sql.computed(tables.WEEKS_BACKTEST, backtest.weeks_backtest),
    ),
    gold=(
        sql.computed(tables.FORECAST_DAILY, spreading.forecast_daily),
        *sql.queried(
            tables.CASH_POSITION_DAILY, tables.CASH_POSITION_WEEKLY, tables.FORECAST_BRIDGE, tables.FORECAST_CHANGES
        ),
        sql.computed(tables.DAILY_CASH_RISK, backtest.daily_cash_risk),
    ),
    checks=(
        sql.must(
            tables.CASH_POSITION_DAILY,
            "days_agree_with_months",
            "The days add up to the monthly forecast and position.",
        ),
        sql.should(
            tables.CASH_POSITION_DAILY,
            "cash_stays_above_the_limits",
            "The minimum balance and DCOH are likely to hold.",
        ),
    ),
)
