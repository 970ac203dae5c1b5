"""The thirteen weeks, the forecast's intervals, and how good it has been."""

from typing import Literal

from cashops.access.arguments import Number
from cashops.domains.cash import sql
from cashops.web.endpoints import listing
from cashops.web.listings import Query, Source, listed
from cashops.web.site import RequestContext

Evidence = Literal["backtest", "as_made"]
_SCORES = """figures, weighted_error, baseline_error, against_baseline, model_error as unadjusted_error, mase, bias,
    coverage"""


@listing("/cash/forecast/days")
def days(context: RequestContext) -> Source:
    """Book cash on each day of the thirteen weeks."""
    return Query(context.cash, "from cash.cash_position_daily order by cash_date", sums=("inflows", "outflows"))


@listing("/cash/forecast/daily-risk")
def daily_risk(context: RequestContext) -> Source:
    """The 80% interval of each of those days' book cash."""
    if "daily_cash_risk" not in context.cash.version.tables:  # published by an earlier release
        return listed([], cash_date="date", cash_low="money", closing_cash="money", cash_high="money")
    return Query(context.cash, "from cash.daily_cash_risk order by cash_date")


@listing("/cash/forecast/recurring")
def recurring(context: RequestContext) -> Source:
    """The payments that recur, those that are missing or have changed first."""
    if "recurring_payments" not in context.cash.version.tables:
        return listed([], payee="text", pattern="text", state="text")
    return Query(context.cash, sql.read("queries/recurring"))


@listing("/cash/forecast/accuracy-by-week")
def by_week(context: RequestContext) -> Source:
    """The backtests' mean errors in each of the thirteen weeks, beside those of the same week last year."""
    if "weeks_backtest" not in context.cash.version.tables:
        return listed([], week="integer", flow_error="money", balance_error="money")
    return Query(context.cash, sql.read("queries/weeks_accuracy"))


@listing("/cash/forecast/weeks")
def weeks(context: RequestContext) -> Source:
    """The same by week."""
    return Query(context.cash, "from cash.cash_position_weekly order by week", sums=("inflows", "outflows"))


@listing("/cash/forecast/week")
def week(context: RequestContext, week: Number) -> Source:
    """What one week is made of, by day and line."""
    rows = """
        select cash_date, parameter, amount, forecast_method
        from cash.forecast_daily as daily
        join (select * exclude (amount) from cash.cashflow_forecast) using (parameter, direction)
        where week = $week and month = month_of(cash_date)
        order by cash_date, abs(amount) desc, parameter"""
    return Query(context.cash, rows, {"week": week}, ("amount",))


@listing("/cash/forecast/bridge")
def bridge(context: RequestContext) -> Source:
    """From the banks' latest balances to the book cash that the weeks start from, which is the last row."""
    return Query(context.cash, "select line, amount from cash.forecast_bridge order by step")


@listing("/cash/forecast/changes")
def changes(context: RequestContext) -> Source:
    """Why cash differs from last week's forecast of it, on the last day that both cover."""
    rows = "from cash.forecast_changes order by abs(change) desc, cause, parameter"
    return Query(context.cash, rows, sums=("change",))


@listing("/cash/forecast/risk")
def risk(context: RequestContext) -> Source:
    """Each month's closing cash with its 80% interval, and the chance of having breached a limit on any day by then."""
    rows = """
        select
            month, cash_low, position.closing_cash, cash_high, round(dcoh)::bigint as dcoh,
            chance_below_minimum_by as chance_below_minimum, chance_below_dcoh_by as chance_below_dcoh
        from cash.cash_position_monthly as position
        left join cash.cash_position_risk using (month)
        where not is_actual
        order by month"""
    return Query(context.cash, rows)


@listing("/cash/forecast/figures")
def figures(context: RequestContext, parameter: str | None = None) -> Source:
    """Each figure with its 80% interval, and the model's and the baseline's beside it."""
    rows = """
        select
            month, parameter, direction, low, amount, high, actual_so_far, model_amount, baseline_amount,
            forecast_method, adjustment_reason
        from cash.cashflow_forecast
        where coalesce(parameter = $parameter, true)
        order by parameter, direction, month"""
    return Query(context.cash, rows, {"parameter": parameter}, ("amount",))


@listing("/cash/forecast/irregular")
def irregular(context: RequestContext) -> Source:
    """The last year's financing and investing flows that follow no pattern, and so are not forecast again."""
    if "irregular_flows" not in context.cash.version.tables:  # published by an earlier release
        return listed([], cash_date="date", parameter="text", amount="money")
    return Query(context.cash, sql.read("queries/irregular"))


@listing("/cash/forecast/billed")
def billed(context: RequestContext, parameter: str) -> Source:
    """For billing's line, by month: the statistical forecast, the part that open bills replace, and what they bring."""
    rows = """
        select month_of(cash_date) as month, sum(columns('^(statistical|replaced|expected)$'))
        from cash.forecast_billed where parameter = $parameter group by month order by month"""
    return Query(context.cash, rows, {"parameter": parameter})


@listing("/cash/forecast/members")
def members(context: RequestContext, parameter: str) -> Source:
    """What each model of the ensemble said of a line's twelve months, and its weight."""
    rows = """
        select direction, member as model, any_value(weight) as weight, sum(amount) as twelve_months
        from cash.forecast_members where parameter = $parameter group by all order by direction, weight desc, model"""
    return Query(context.cash, rows, {"parameter": parameter})


@listing("/cash/forecast/calendar")
def calendar(context: RequestContext, parameter: str) -> Source:
    """The days on which a line tends to move."""
    rows = """
        select direction, days, share from cash.forecast_calendars
        where parameter = $parameter order by direction, share desc, days"""
    return Query(context.cash, rows, {"parameter": parameter})


@listing("/cash/forecast/cycles")
def cycles(context: RequestContext) -> Source:
    """Outflows that look like a check run or payroll and are not forecast as one, with the settings that fit."""
    rows = """
        select parameter, forecast, weekday, every_weeks, share_on_run_days as share, setting
        from cash.cycle_proposals where not is_in_use order by parameter"""
    return Query(context.cash, rows)


@listing("/cash/forecast/accuracy-by-horizon")
def by_horizon(context: RequestContext, source: Evidence = "backtest") -> Source:
    """The scores by months ahead. The last row, whose horizon is blank, is of all of them."""
    rows = f"""
        select horizon as months_ahead, {_SCORES} from cash.forecast_accuracy
        where source = $source and parameter is null order by horizon nulls last"""
    return Query(context.cash, rows, {"source": source})


@listing("/cash/forecast/accuracy-by-line")
def by_line(context: RequestContext, source: Evidence = "backtest") -> Source:
    """The scores by series."""
    rows = f"""
        select parameter, direction, {_SCORES} from cash.forecast_accuracy
        where source = $source and parameter is not null and horizon is null order by parameter, direction"""
    return Query(context.cash, rows, {"source": source})


@listing("/cash/forecast/scores")
def scores(context: RequestContext, parameter: str) -> Source:
    """Each past figure for a line, beside what happened."""
    rows = """
        select
            month, direction, source as kind, horizon as months_ahead, low, amount as forecast, high, actual,
            baseline_amount, forecast_method
        from cash.forecast_scores where parameter = $parameter order by month desc, direction, kind, horizon"""
    return Query(context.cash, rows, {"parameter": parameter})
