"""The cash chain: every table in the order in which it is made, and where its inputs come from."""

from collections.abc import Callable
from typing import Any

from cashops.cash import boundary, changes, feeds, patterns, rule_tables, sql, values
from cashops.cash.bank import matching, sequences
from cashops.cash.checks import CHECKS
from cashops.cash.forecast import cycles, scheduled, seasonal, series, trained
from cashops.cash.rules import SETTINGS_FILE
from cashops.cash.settings import CashSettings
from cashops.cash.tables import actuals, bank, closing, ledger, outlook
from cashops.cash.tables.common import DOMAIN
from cashops.intake import rule_files
from cashops.intake.feeds import FILE as FEEDS_FILE
from cashops.storage.chain import Chain, Source, Step
from cashops.storage.tables import Table

MODELS = Source((DOMAIN, "trained_models"), "AutoGluon's weekly and monthly predictions, in `data/models/`.", "python")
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
    "forecasts_as_made_rows": (_FORECASTS,),
    **dict.fromkeys(("statement_files", "bank_line_files"), (feeds.BANK.source,)),
    **dict.fromkeys(("closed_months_rows", "snapshots"), (_CLOSES,)),
    "bank_decisions": (_DECISIONS,),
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
            *_sql(actuals.RULE_MATCHES, actuals.CATEGORIZED_TRANSACTIONS, actuals.UNMATCHED_TRANSACTIONS),
            *_sql(actuals.EXCLUDED_TRANSACTIONS, actuals.MAPPING_QUEUE, actuals.RULE_REPORT),
        ),
        "actuals": (
            _python(actuals.BOUNDARY, boundary.boundary, "activity"),
            *_sql(actuals.EXCHANGE_EFFECTS, actuals.CASHFLOW_DAILY, actuals.CASHFLOW_MONTHLY),
        ),
        "forecast": (
            _python(outlook.FORECAST_SERIES, series.forecast_series),
            _python(outlook.FORECAST_MODEL, trained.forecast_model),
            _python(outlook.FORECAST_WEEKLY, trained.forecast_weekly),
            _python(outlook.FORECAST_MONTHLY, trained.forecast_monthly),
            _python(outlook.FORECAST_CYCLES, cycles.forecast_cycles),
            _python(outlook.FORECAST_SCHEDULED, scheduled.forecast_scheduled),
            _python(outlook.FORECAST_SEASONAL, seasonal.forecast_seasonal),
            *_sql(outlook.CASHFLOW_FORECAST),
        ),
        "statement": (
            _pinned(outlook.FORECASTS_AS_MADE),
            *_sql(outlook.CASHFLOW_MONTHLY_ENRICHED, outlook.CASH_POSITION_MONTHLY, outlook.INCOME_STATEMENT_METRICS),
        ),
        "reconciliation": (
            *_sql(bank.RECONCILED_ACCOUNTS, bank.RECONCILIATION_ITEMS),
            _python(bank.BANK_MATCHES, matching.bank_matches, *matching.QUERIES),
            *_sql(bank.RECONCILIATION, bank.PROOF_OF_CASH),
        ),
        "close": (
            *_sql(closing.POSSIBLE_DUPLICATES),
            _pinned(closing.CLOSED_MONTHS),
            _python(closing.RESTATEMENTS, changes.restatements, *changes.QUERIES),
        ),
    },
)
