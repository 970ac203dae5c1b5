"""How the tables of the close are made and checked."""

from cashops.domains.cash import sql
from cashops.domains.cash.close import changes, tables
from cashops.engine.pipeline import Topic
from cashops.engine.sql_files import given

TOPIC = Topic(
    name="close",
    gold=(
        sql.grouped(
            tables.POSSIBLE_DUPLICATES, "lower(payee)", merged_transactions="lower(coalesce(counterparty, description))"
        ),
        given(tables.CLOSED_MONTHS),
        sql.computed(tables.RESTATEMENTS, changes.restatements, *changes.QUERIES),
        given(tables.ENTITY_CLOSES),
        *sql.queried(tables.ENTITY_RESTATEMENTS, empty_without="entity_closes"),
    ),
    checks=(
        sql.should(
            tables.POSSIBLE_DUPLICATES, "no_payment_is_repeated", "No payment of the last 90 days looks like a repeat."
        ),
        sql.should(tables.RESTATEMENTS, "closed_months_are_unchanged", "Each closed month is as it was reported."),
        sql.should(
            tables.ENTITY_RESTATEMENTS,
            "entities_closed_months_are_unchanged",
            "Each month that an entity has closed is as it was reported.",
        ),
    ),
)
