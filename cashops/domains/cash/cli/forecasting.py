"""`forecast`, `recurring` and `backtest`."""

from enum import StrEnum
from typing import Annotated

import typer
from duckdb import DuckDBPyConnection

from cashops.core.errors import Refused, did_you_mean
from cashops.domains.cash import sql
from cashops.domains.cash.cli import opening
from cashops.domains.cash.forecast import training
from cashops.terminal import launching, output, rows
from cashops.terminal.options import Format, FormatOption, VersionOption, project_of


class Period(StrEnum):
    DAY = "day"
    WEEK = "week"
    MONTH = "month"


class Breakdown(StrEnum):
    HORIZON = "horizon"
    SERIES = "series"
    WEEK = "week"


_PERIODS = {
    Period.DAY: "select cash_date, week, inflows, outflows, closing_cash from cash.cash_position_daily order by 1",
    Period.WEEK: "from cash.cash_position_weekly order by week",
    Period.MONTH: """
        select month, net_change, p.closing_cash, cash_low, cash_high, round(dcoh)::bigint as dcoh,
            chance_below_minimum_by, chance_below_dcoh_by
        from cash.cash_position_monthly p left join cash.cash_position_risk using (month)
        where not is_actual order by month""",
}
_DAYS_WITH_INTERVAL = f"""
select days.*, cash_low, cash_high from ({_PERIODS[Period.DAY]}) as days
left join cash.daily_cash_risk using (cash_date) order by cash_date
"""
_LINE = """
select month, direction, amount, low, high, nullif(actual_so_far, 0) as actual_so_far, baseline_amount,
    nullif(model_amount, amount) as model_amount, forecast_method, adjustment_reason
from cash.cashflow_forecast where lower(parameter) = lower($parameter) order by direction, month
"""
_DAYS = """
select direction, days, round(100 * share)::bigint as percent from cash.forecast_calendars
where lower(parameter) = lower($parameter) and abs(share) >= 0.05 order by direction, share desc
"""
_CHANGES = "select cause, parameter, earlier, now, change from cash.forecast_changes order by abs(change) desc, 1, 2"
_PROPOSALS = """
select parameter, forecast, setting, round(100 * share_on_run_days)::bigint as percent_on_those_days
from cash.cycle_proposals where not is_in_use order by parameter
"""
_SCORES = """figures, weighted_error, nullif(model_error, weighted_error) as before_adjustments, baseline_error,
    against_baseline, mase, bias, coverage"""
_ACCURACY = {
    Breakdown.HORIZON: f"""select source, coalesce(horizon::varchar, 'all') as months_ahead, {_SCORES}
        from cash.forecast_accuracy where parameter is null order by source, horizon""",
    Breakdown.SERIES: f"""select source, parameter, direction, {_SCORES}
        from cash.forecast_accuracy where parameter is not null and horizon is null order by all""",
    Breakdown.WEEK: sql.read("queries/weeks_accuracy"),
}


def _has(con: DuckDBPyConnection, table: str) -> bool:
    """A version from an earlier release lacks some."""
    return bool(con.execute("from information_schema.tables where table_name = ?", [table]).fetchall())


def _one_line(con: DuckDBPyConnection, parameter: str, form: Format) -> None:
    known = [name for (name,) in con.execute("select distinct parameter from cash.cashflow_forecast").fetchall()]
    if parameter.lower() not in map(str.lower, known):
        raise Refused(f"{parameter} is not a parameter that is forecast.{did_you_mean(parameter, known)}")
    rows.show_query(con, _LINE, {"parameter": parameter}, form, "Each month, with its 80% interval")
    if form is Format.TABLE:
        rows.show_query(
            con, _DAYS, {"parameter": parameter}, title="The days on which it moves. A day can be of several kinds"
        )


def _around_the_weeks(con: DuckDBPyConnection) -> None:
    lowest = f"select lowest_day, lowest_cash from ({sql.read('queries/summary')}) where lowest_day is not null"
    for day, cash in con.execute(lowest).fetchall():
        output.result(f"\nThe lowest day is {day:%A} {day}, with {rows.money(cash)}.")
    rows.show_query(con, "select line, amount from cash.forecast_bridge order by step", {}, title="It starts from")
    if not con.execute("from cash.cash_position_weekly where closing_cash is not null").fetchall():
        output.result("\nFor balances, set `opening_balance` in rules/cash/settings.yaml.")
    for made, day, change in con.execute(
        "select earlier_as_of, compared_on, sum(change) from cash.forecast_changes group by all"
    ).fetchall():
        title = f"Since the forecast of {made}, cash on {day} has moved by {rows.money(change)}"
        rows.show_query(con, f"from ({_CHANGES}) limit 8", {}, title=f"{title}. The largest causes:")
    rows.show_query(con, _PROPOSALS, {}, title="These look like cycles; see `forecast.cycles` in the settings")


def forecast(
    context: typer.Context,
    parameter: Annotated[str | None, typer.Argument(help="One line of the statement, month by month.")] = None,
    by: Annotated[Period, typer.Option(help="Thirteen weeks by day or week, or twelve months.")] = Period.WEEK,
    entity: opening.EntityOption = None,
    form: FormatOption = Format.TABLE,
    version: VersionOption = None,
) -> None:
    """Show the cash ahead: its lowest day, what it starts from, and what has changed since last week."""
    with opening.opened(project_of(context), version, entity) as con:
        ahead = _DAYS_WITH_INTERVAL if by is Period.DAY and _has(con, "daily_cash_risk") else _PERIODS[by]
        if parameter:
            _one_line(con, parameter, form)
        elif not rows.show_query(con, ahead, {}, form, "Book cash ahead"):
            output.note("No month with data has ended yet, so there is no forecast.")
        elif form is Format.TABLE and by is not Period.MONTH:
            _around_the_weeks(con)
        if form is Format.TABLE and not parameter and _has(con, "irregular_flows"):
            title = "These follow no pattern, and are not forecast again. If one will recur, put it in schedules.csv"
            rows.show_query(con, sql.read("queries/irregular"), {}, title=title, limit=5)


def recurring(context: typer.Context, form: FormatOption = Format.TABLE, version: VersionOption = None) -> None:
    """List the payments that recur, those that are missing or have changed first."""
    with opening.opened(project_of(context), version) as con:
        if not _has(con, "recurring_payments"):
            raise Refused("An earlier release made this version. Recurring payments are found by `cashops run`.")
        if not rows.show_query(con, sql.read("queries/recurring"), {}, form, "Recurring payments"):
            output.note("No payee has been paid like amounts at a steady interval.")
        elif form is Format.TABLE:
            output.result("\nTo confirm or end one, give its `payee` and a `status` in rules/cash/recurring.csv.")


def backtest(
    context: typer.Context,
    by: Annotated[Breakdown, typer.Option(help="What each row stands for.")] = Breakdown.HORIZON,
    retrain: Annotated[bool, typer.Option("--retrain", help="Train even if the history has not changed.")] = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Score the forecast, as it was made and over history, against the same month last year. Trains if need be."""
    project = project_of(context)
    as_of = opening.require(project).as_of
    if retrain:
        training.forget(project)
    if training.wanted(project):
        with output.progress("Training"):
            launching.launch(project, "cash_training", as_of)
            launching.launch(project, opening.CASH, as_of)
    with opening.opened(project) as con:
        if by is Breakdown.WEEK and not _has(con, "weeks_backtest"):
            raise Refused("An earlier release made this version. The weeks are scored by `cashops run`.")
        title = "Mean errors, in money" if by is Breakdown.WEEK else "Errors, as shares of what happened"
        if not rows.show_query(con, _ACCURACY[by], {}, form, title):
            output.note("There is nothing to score yet. A backtest needs four whole months of history.")
        elif form is Format.TABLE and by is not Breakdown.WEEK:
            output.result(
                "\nUnder 1 in against_baseline beats the same month last year, or with less history the average."
            )
            output.result("Coverage, once it can be scored, should be near 0.8. cash.forecast_scores has every figure.")
