"""The cash chain: every table in the order in which it is made, and where its inputs come from."""

from collections.abc import Callable
from typing import Any

from cashops.cash import boundary, categorising, changes, feeds, patterns, rule_tables, sql, values
from cashops.cash.bank import matching, sequences
from cashops.cash.checks import CHECKS
from cashops.cash.forecast import (
    backtest,
    billed,
    calendars,
    cycles,
    intervals,
    risk,
    scheduled,
    seasonal,
    series,
    spreading,
    trained,
    unmodelled,
)
from cashops.cash.rules import SETTINGS_FILE
from cashops.cash.settings import CashSettings
from cashops.cash.tables import actuals, bank, closing, forecast, ledger, outlook, weeks
from cashops.cash.tables.common import DOMAIN
from cashops.intake import rule_files
from cashops.intake.feeds import FILE as FEEDS_FILE
from cashops.storage import borrowing, exchange
from cashops.storage.chain import Chain, Source, Step
from cashops.storage.tables import Table

MODELS = Source((DOMAIN, "trained_models"), "The models' forecasts and backtests, in `data/models/`.", "python")
_SETTINGS = rule_files.source(SETTINGS_FILE, "Currency, calendar, opening balance, cleaning and forecast settings.")
_FEEDS = rule_files.source(FEEDS_FILE, "How each folder's files are read.")
_FORECASTS = Source(("operations", "forecasts"), "Every forecast, as it was made.", "sqlite")
_DECISIONS = Source(("operations", "bank_decisions"), "People's matches and unmatches.", "sqlite")
_CLOSES = Source(("operations", "closes"), "Each closed month, as it was reported.", "sqlite")
_RULE_SOURCES = {each.table.name: rule_files.source(each.path, each.table.doc) for each in rule_tables.RULE_TABLES}
_ALL_FEEDS = (_FEEDS, *(feed.source for feed in feeds.FEEDS))

INPUTS: dict[str, tuple[Source, ...]] = {
    **dict.fromkeys(values.of_settings(CashSettings()), (_SETTINGS,)),
    **{f"{name}_rows": (source,) for name, source in _RULE_SOURCES.items()},
    "patterns": (_RULE_SOURCES["rules"],),
    **dict.fromkeys(("files_rows", "intake_notes", "rejected_files", "total_files"), _ALL_FEEDS),
    "transaction_files": (feeds.TRANSACTIONS.source, feeds.HISTORY.source),
    "leg_files": (feeds.LEGS.source,),
    **dict.fromkeys(("forecasts_as_made_rows", "past_forecasts_rows", "earlier_weeks", "earlier_days"), (_FORECASTS,)),
    **dict.fromkeys(("statement_files", "bank_line_files"), (feeds.BANK.source,)),
    **dict.fromkeys(("closed_months_rows", "snapshots"), (_CLOSES,)),
    "bank_decisions": (_DECISIONS,),
    "billing_receipts_rows": (borrowing.source(exchange.CASH_RECEIPTS),),
    "trainings": (MODELS,),
    "as_of": (),
}


def _pinned(table: Table) -> Step:
    return Step(table=table, sql=f"from pinned_{table.name}_rows")


def _sql(*tables: Table) -> list[Step]:
    return [Step(table=table, sql=sql.read(table.name)) for table in tables]


def _python(table: Table, function: Callable[..., Any], *queries: str) -> Step:
    return Step(table=table, function=function, sql="\n".join(map(sql.read, queries)))


CHAIN = Chain(
    domain=DOMAIN,
    inputs=INPUTS,
    macros=sql.read("macros"),
    checks=CHECKS,
    groups={
        "rules": tuple(_pinned(each.table) for each in rule_tables.RULE_TABLES),
        "ledger": (
            _pinned(ledger.FILES),
            *_sql(ledger.REJECTED_ROWS, ledger.CONTROL_TOTALS),
            *_sql(ledger.PARSED_TRANSACTIONS, ledger.PARSED_GL_DISTRIBUTIONS, ledger.REPLACED_ROWS),
            _python(bank.BANK_STATEMENTS, sequences.bank_statements, "bank_statements"),
            *_sql(bank.BANK_TRANSACTIONS, bank.BANK_BALANCES),
            *_sql(ledger.MERGED_TRANSACTIONS, ledger.MERGED_GL_DISTRIBUTIONS),
        ),
        "cleaning": (
            *_sql(actuals.GL_ACCOUNT_ROLES, actuals.TRANSACTION_LEGS, actuals.ORPHAN_LEGS),
            *_sql(actuals.CLEANED_TRANSACTIONS, actuals.ACCOUNTS),
        ),
        "categorisation": (
            _python(actuals.PATTERN_MATCHES, patterns.pattern_matches, "substring_matches", "regex_matches"),
            *_sql(actuals.RULE_MATCHES),
            categorising.STEP,
            *_sql(actuals.UNMATCHED_TRANSACTIONS),
            *_sql(actuals.EXCLUDED_TRANSACTIONS, actuals.MAPPING_QUEUE, actuals.RULE_REPORT),
        ),
        "actuals": (
            _python(actuals.BOUNDARY, boundary.boundary, "activity"),
            *_sql(actuals.EXCHANGE_EFFECTS, actuals.CASHFLOW_DAILY, actuals.CASHFLOW_MONTHLY),
        ),
        "forecast": (
            *_sql(forecast.ONE_OFF_FLOWS, forecast.REGULAR_FLOWS),
            _python(forecast.FORECAST_SERIES, series.forecast_series),
            _python(forecast.FORECAST_CALENDARS, calendars.forecast_calendars),
            _python(forecast.FORECAST_MODEL, trained.forecast_model),
            _python(forecast.FORECAST_ENSEMBLE, trained.forecast_ensemble),
            _python(forecast.FORECAST_MEMBERS, trained.forecast_members),
            _python(forecast.FORECAST_WEEKLY, trained.forecast_weekly),
            _python(forecast.FORECAST_MONTHLY, trained.forecast_monthly),
            _python(forecast.FORECAST_UNMODELLED, unmodelled.forecast_unmodelled),
            _python(forecast.FORECAST_CYCLES, cycles.forecast_cycles),
            _python(forecast.CYCLE_PROPOSALS, calendars.cycle_proposals),
            _python(forecast.FORECAST_SCHEDULED, scheduled.forecast_scheduled),
            _python(forecast.FORECAST_SEASONAL, seasonal.forecast_seasonal),
        ),
        "accuracy": (
            _python(forecast.FORECAST_BACKTEST, backtest.forecast_backtest),
            _pinned(forecast.PAST_FORECASTS),
            *_sql(forecast.FORECAST_SCORES, forecast.FORECAST_ACCURACY, forecast.DEGRADED_SERIES),
        ),
        "statement": (
            *_sql(forecast.FORECAST_CHOSEN),
            _pinned(forecast.BILLING_RECEIPTS),
            _python(forecast.FORECAST_BILLED, billed.forecast_billed),
            _python(forecast.FORECAST_WHOLE_MONTHS, intervals.forecast_whole_months),
            _python(weeks.FORECAST_TIMING, spreading.forecast_timing),
            _python(forecast.CASHFLOW_FORECAST, spreading.cashflow_forecast),
            _pinned(forecast.FORECASTS_AS_MADE),
            *_sql(outlook.CASHFLOW_MONTHLY_ENRICHED, outlook.CASH_POSITION_MONTHLY, outlook.INCOME_STATEMENT_METRICS),
            _python(outlook.CASH_POSITION_RISK, risk.cash_position_risk),
        ),
        "reconciliation": (
            *_sql(bank.RECONCILED_ACCOUNTS, bank.RECONCILIATION_ITEMS),
            _python(bank.BANK_MATCHES, matching.bank_matches, *matching.QUERIES),
            *_sql(bank.RECONCILIATION, bank.PROOF_OF_CASH),
        ),
        "thirteen_weeks": (
            _python(weeks.DAYS_AHEAD, spreading.days_ahead),
            _python(weeks.FORECAST_DAILY, spreading.forecast_daily),
            *_sql(weeks.CASH_POSITION_DAILY, weeks.CASH_POSITION_WEEKLY, weeks.FORECAST_BRIDGE, weeks.FORECAST_CHANGES),
        ),
        "close": (
            *_sql(closing.POSSIBLE_DUPLICATES),
            _pinned(closing.CLOSED_MONTHS),
            _python(closing.RESTATEMENTS, changes.restatements, *changes.QUERIES),
        ),
    },
)
