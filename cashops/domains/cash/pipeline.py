"""The cash pipeline: its topics, and where each of its inputs comes from."""

from cashops.domains.cash import input_values, sql
from cashops.domains.cash.accounts import steps as accounts
from cashops.domains.cash.bank import steps as bank
from cashops.domains.cash.budget import steps as budget
from cashops.domains.cash.budget.reading import RULE_FILE as BUDGET_FILE
from cashops.domains.cash.categories import steps as categories
from cashops.domains.cash.cleaning import steps as cleaning
from cashops.domains.cash.close import steps as close
from cashops.domains.cash.columns import DOMAIN
from cashops.domains.cash.entities import steps as entities
from cashops.domains.cash.forecast import steps as forecast
from cashops.domains.cash.forecast.tables import CASH_RECEIPTS
from cashops.domains.cash.ledger import feeds
from cashops.domains.cash.ledger import steps as ledger
from cashops.domains.cash.liquidity import steps as liquidity
from cashops.domains.cash.payables import steps as payables
from cashops.domains.cash.rates import steps as rates
from cashops.domains.cash.recurring import steps as recurring
from cashops.domains.cash.rules import rule_tables
from cashops.domains.cash.rules import steps as rules
from cashops.domains.cash.rules.parsing import SETTINGS_FILE
from cashops.domains.cash.rules.settings import CashSettings
from cashops.domains.cash.statement import steps as statement
from cashops.domains.cash.weeks import steps as weeks
from cashops.engine import rule_files, upstream
from cashops.engine.feeds import FILE as FEEDS_FILE
from cashops.engine.pipeline import Pipeline
from cashops.engine.tables import Source

MODELS = Source(("models", DOMAIN), "The forecasts and backtests of the last trainings, in `data/models/`.", "parquet")
_SETTINGS = rule_files.source(SETTINGS_FILE, "Currency, calendar, opening balance, cleaning and forecast settings.")
_FEEDS = rule_files.source(FEEDS_FILE, "How each folder's files are read.")
_FORECASTS = Source(("operations", "forecasts"), "Every forecast, as it was made.", "sqlite")
_DECISIONS = Source(("operations", "bank_decisions"), "People's matches and unmatches.", "sqlite")
_PLANS = Source(("operations", "bill_plans"), "The bills that people have moved, split or held.", "sqlite")
_CLOSES = Source(("operations", "closes"), "Each closed month, as it was reported.", "sqlite")
_RULE_SOURCES = {each.table.name: rule_files.source(each.path, each.table.doc) for each in rule_tables.RULE_TABLES}
_LEDGERS = (feeds.TRANSACTIONS.source, feeds.HISTORY.source)
_ALL_FEEDS = (_FEEDS, *(feed.source for feed in feeds.FEEDS))

INPUTS: dict[str, tuple[Source, ...]] = {
    **dict.fromkeys(input_values.of_settings(CashSettings()), (_SETTINGS,)),
    **{f"{name}_rows": (source,) for name, source in _RULE_SOURCES.items()},
    "patterns": (_RULE_SOURCES["rules"],),
    **dict.fromkeys(("files_rows", "intake_notes", "rejected_files", "total_files"), _ALL_FEEDS),
    **dict.fromkeys(("transaction_files", "first_files", "journal_leg_files", "document_files"), _LEDGERS),
    "leg_files": (feeds.LEGS.source,),
    "fact_files": tuple(feed.source for feed in feeds.FEEDS),
    **dict.fromkeys(("forecasts_as_made_rows", "past_forecasts_rows", "earlier_weeks", "earlier_days"), (_FORECASTS,)),
    **dict.fromkeys(("statement_files", "bank_line_files"), (feeds.BANK.source,)),
    **dict.fromkeys(("closed_months_rows", "snapshots", "entity_closes_rows"), (_CLOSES,)),
    **dict.fromkeys(("bill_files", "bill_title_files"), (feeds.PAYABLES.source,)),
    "budget_files": (feeds.BUDGETS.source,),
    "budget_rows": (rule_files.source(BUDGET_FILE, "A budget that is kept with the rules."),),
    "rate_files": (feeds.RATES.source,),
    "bill_plans": (_PLANS,),
    "bank_decisions": (_DECISIONS,),
    "billing_receipts_rows": (upstream.source(CASH_RECEIPTS),),
    "trainings": (MODELS,),
    "as_of": (),
}


TOPICS = (
    rules.TOPIC,
    ledger.TOPIC,
    rates.TOPIC,
    cleaning.TOPIC,
    categories.TOPIC,
    statement.TOPIC,
    recurring.TOPIC,
    forecast.TOPIC,
    bank.TOPIC,
    weeks.TOPIC,
    payables.TOPIC,
    budget.TOPIC,
    accounts.TOPIC,
    entities.TOPIC,
    liquidity.TOPIC,
    close.TOPIC,
)
PIPELINE = Pipeline(DOMAIN, TOPICS, INPUTS, sql.read("macros"), is_stamped_by_content=True)
