"""How the accounts' tables are made and checked."""

from cashops.domains.cash import sql
from cashops.domains.cash.accounts import allocating, pairing, tables
from cashops.engine.pipeline import Topic

TOPIC = Topic(
    name="accounts",
    silver=(
        *sql.queried(tables.ACCOUNT_DAYS, tables.MAIN_ACCOUNTS, empty_without="accounts"),
        *sql.queried(tables.ACCOUNT_FLOWS, tables.ACCOUNT_SHARES),
        *sql.queried(tables.UNPAIRED_SIDES, empty_without="accounts"),
        sql.computed(tables.TRANSFER_SIDES, pairing.transfer_sides, *pairing.QUERIES, empty_without="unpaired_sides"),
        *sql.queried(tables.SWEPT_ACCOUNTS, empty_without="accounts"),
        sql.computed(tables.ACCOUNT_ALLOCATIONS, allocating.account_allocations, *allocating.QUERIES),
    ),
    gold=(
        *sql.queried(tables.ACCOUNT_FORECAST),
        *sql.queried(
            tables.ACCOUNT_POSITION_DAILY,
            tables.ACCOUNT_POSITION_MONTHLY,
            tables.CASH_BY_ACCOUNT,
            empty_without="accounts",
        ),
    ),
    checks=(
        sql.must(tables.ACCOUNT_DAYS, "accounts_in_rules_are_usable", "Each account that a rule names can serve it."),
        sql.must(
            tables.ACCOUNT_FORECAST, "accounts_add_up_to_the_weeks", "The accounts' forecasts add up to the whole."
        ),
        sql.should(tables.ACCOUNT_ALLOCATIONS, "forecast_has_its_accounts", "In a group, each line's entity is known."),
    ),
)
